#include <cmath>
#include <map>

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "generator/constraints/goal.hpp"
#include "generator/constraints/solver.hpp"
#include "specs/dependencies/operands.hpp"

namespace unrest {
namespace {

constexpr int samples_for_solver = 3;
constexpr int witnesses_a_pattern = 2;
// A model may still break a part of a schema that the solver was not told.
constexpr int most_models_tried = 2;

// Z3 gives the same answer each time, so it is asked to stay near the request, which is random.
class GoalSolution {
 public:
  GoalSolution(const RuleGoal& goal, ValueMaker& maker) : goal_(goal), maker_(maker) {}

  // `hopeless` is set if other values would not help.
  std::optional<Json> find(bool& hopeless) {
    for (InputDomain& domain : domains_) choose_values(domain);
    for (const Dependency& rule : goal_.operation.dependencies)
      rule.expression.walk([&](const Expression& part) { add_choices_for(part); });
    RuleSolver solver(domains_);
    for (const Dependency& rule : goal_.operation.dependencies)
      claims_.push_back(solver.claim_rule(rule, &rule != goal_.to_break));
    for (std::size_t input = 0; input < domains_.size(); ++input) claim_start(solver, input);
    hopeless = !relax_until_possible(solver);
    if (hopeless) return std::nullopt;
    Json values = goal_.start.values;
    for (std::size_t input = 0; input < domains_.size(); ++input) adopt(solver, input, values);
    return goal_.is_reached(values) ? std::optional(std::move(values)) : std::nullopt;
  }

 private:
  // In the order in which they are given up.
  enum class Wish { value, nearness, presence };

  bool is_fixed(const std::string& pointer) const {
    return std::ranges::any_of(goal_.pinned, [&](const std::string& pin) {
      return pin == pointer || pointer.starts_with(pin + "/");
    });
  }

  InputDomain& domain_at(const std::string& pointer) {
    return *std::ranges::find(domains_, pointer, &InputDomain::pointer);
  }

  // Leaves the domain a range or a list, which has the value that the input would like to have.
  void choose_values(InputDomain& domain) {
    const Json* present = find_at(goal_.start.values, domain.pointer);
    wished_.push_back(present != nullptr ? *present : domain.sample(maker_));
    if (present != nullptr && is_fixed(domain.pointer)) {
      domain.range = InputDomain::Range::none;
      domain.choices.clear();
    }
    for (int i = 0; domain.range == InputDomain::Range::text && i < samples_for_solver; ++i)
      domain.choices.push_back(domain.sample(maker_));
    if (!domain.is_measured()) domain.range = InputDomain::Range::none;
    // Of two choices that a rule takes for the same, the first is used.
    if (!domain.shapes.empty()) domain.choices.insert(domain.choices.begin(), wished_.back());
  }

  void add_choices_for(const Expression& test) {
    if (test.kind == Expression::Kind::like && !is_fixed(test.input)) {
      InputDomain& domain = domain_at(test.input);
      for (int i = 0; i < witnesses_a_pattern && !domain.choices.empty(); ++i) {
        // Around the last choice, which may be LIKE another pattern; and at the end, bare.
        const std::string filler = i + 1 < witnesses_a_pattern ? operand_text(domain.choices.back()) : "";
        if (auto value = domain.like(string_of(test.literal), filler, maker_.random()))
          domain.choices.push_back(std::move(*value));
      }
    }
    if (test.kind != Expression::Kind::compare || test.compares_order()) return;
    const std::vector<std::string> inputs = test.inputs();
    for (const std::string& to : inputs) {
      for (const std::string& from : inputs) {
        if (from != to && !is_fixed(to)) share_choices(domain_at(from), domain_at(to));
      }
    }
  }

  static void share_choices(const InputDomain& from, InputDomain& to) {
    for (const Json& choice : from.choices) {
      if (const auto value = to.is_measured() ? std::nullopt : to.fitted(choice))
        add_once(to.choices, *value);
    }
  }

  void claim_start(RuleSolver& solver, std::size_t input) {
    const InputDomain& domain = domains_[input];
    const auto wish = [&](RuleSolver::Claim claim, Wish kind) {
      claims_.push_back(claim);
      if (!is_fixed(domain.pointer)) wishes_.emplace(claim, kind);
    };
    wish(solver.claim_presence(input, find_at(goal_.start.values, domain.pointer) != nullptr),
         Wish::presence);
    wish(solver.claim_value(input, wished_[input]), Wish::value);
    if (const auto magnitude = magnitude_of(wished_[input]); magnitude && domain.is_measured()) {
      const long double reach =
          domain.range >= InputDomain::Range::date ? 365 : std::max(std::fabs(*magnitude), 100.0L);
      claims_.push_back(solver.claim_near(input, *magnitude, reach));
      wishes_.emplace(claims_.back(), Wish::nearness);
    }
  }

  bool relax_until_possible(RuleSolver& solver) {
    std::vector<RuleSolver::Claim> musts = claims_;
    std::erase_if(musts, [&](RuleSolver::Claim claim) { return wishes_.contains(claim); });
    if (solver.check(musts) != RuleSolver::Answer::possible) return false;
    for (;;) {
      const RuleSolver::Answer answer = solver.check(claims_);
      if (answer != RuleSolver::Answer::impossible) return answer == RuleSolver::Answer::possible;
      std::vector<RuleSolver::Claim> culprits = solver.culprits();
      std::erase_if(culprits, [&](RuleSolver::Claim claim) { return !wishes_.contains(claim); });
      if (culprits.empty()) return false;
      maker_.random().shuffle(culprits);
      std::erase(claims_, *std::ranges::min_element(
                              culprits, {}, [&](RuleSolver::Claim claim) { return wishes_.at(claim); }));
    }
  }

  void adopt(const RuleSolver& solver, std::size_t input, Json& values) {
    const std::string& pointer = domains_[input].pointer;
    if (!solver.is_present(input)) {
      erase_at(values, pointer);
      return;
    }
    Json value = solver.value_of(input);
    const Json* before = find_at(values, pointer);
    if (before == nullptr || !same_operand(*before, value))
      put_input(goal_, values, pointer, std::move(value), maker_);
  }

  const RuleGoal& goal_;
  ValueMaker& maker_;
  std::vector<InputDomain> domains_ = domains_of(goal_.operation, goal_.start.content);
  std::vector<Json> wished_;  // for each domain
  std::vector<RuleSolver::Claim> claims_;
  std::map<RuleSolver::Claim, Wish> wishes_;  // those of the claims that may be given up
};

}  // namespace

std::optional<Json> solve_for_goal(const RuleGoal& goal, ValueMaker& maker) {
  bool hopeless = false;
  for (int attempt = 0; attempt < most_models_tried && !hopeless; ++attempt) {
    if (auto values = GoalSolution(goal, maker).find(hopeless)) return values;
  }
  return std::nullopt;
}

}  // namespace unrest
