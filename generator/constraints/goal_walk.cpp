#include <cmath>
#include <map>

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "generator/constraints/domain.hpp"
#include "generator/constraints/goal.hpp"
#include "specs/dependencies/operands.hpp"

namespace unrest {
namespace {

constexpr int most_walks = 8;
constexpr int walks_compared = 2;  // that arrive; the one that changes least is kept
constexpr std::size_t spare_walk_steps = 12;
constexpr int samples_before_aiming = 4;
constexpr int aims_at_a_comparison = 6;

class GoalWalk {
 public:
  GoalWalk(const RuleGoal& goal, ValueMaker& maker) : goal_(goal), maker_(maker), random_(maker.random()) {}

  std::optional<Json> best_of_several() {
    std::optional<Json> best;
    std::size_t fewest = unlimited;
    for (int walk = 0, arrivals = 0; walk < most_walks && arrivals < walks_compared && fewest > 1; ++walk) {
      if (!walk_once()) continue;
      ++arrivals;
      const std::size_t changes = undo_needless_changes();
      if (changes < fewest) std::tie(best, fewest) = std::pair(std::move(values_), changes);
    }
    return best;
  }

 private:
  using Kind = Expression::Kind;

  bool walk_once() {
    values_ = goal_.start.values;
    touched_.clear();
    std::vector<const Dependency*> rules;
    for (const Dependency& rule : goal_.operation.dependencies) rules.push_back(&rule);
    std::size_t steps = 2 * rules.size() + spare_walk_steps;
    for (bool settled = false; !settled;) {
      settled = true;
      random_.shuffle(rules);
      for (const Dependency* rule : rules) {
        if (goal_.is_met(*rule, values_)) continue;
        if (steps-- == 0) return false;
        settled = false;
        force(rule->expression, rule != goal_.to_break);
      }
    }
    return goal_.is_reached(values_);
  }

  // Returns how many are left.
  std::size_t undo_needless_changes() {
    std::size_t needed = 0;
    for (const std::string& pointer : touched_) {
      if (touched_.size() == 1) return 1;
      Json undone = values_;
      if (const Json* before = find_at(goal_.start.values, pointer)) {
        set_at(undone, pointer, *before);
      } else {
        erase_with_empty_holders(undone, pointer);
      }
      if (goal_.is_reached(undone)) {
        values_ = std::move(undone);
      } else {
        ++needed;
      }
    }
    return needed;
  }

  // Tries to make the expression true or false, and says whether it now is.
  bool force(const Expression& expression, bool wanted) {
    if (holds(expression, values_) == wanted) return true;
    const std::vector<Expression>& parts = expression.parts;
    switch (expression.kind) {
      case Kind::present: return wanted ? add(expression.input) : remove(expression.input);
      case Kind::like:
      case Kind::compare: return force_test(expression, wanted);
      case Kind::negation: return force(parts[0], !wanted);
      case Kind::implication: {
        if (!wanted) return force(parts[0], true) && force(parts[1], false);
        const bool by_consequence = random_.chance(0.6);
        return force(parts[by_consequence ? 1 : 0], by_consequence) ||
               force(parts[by_consequence ? 0 : 1], !by_consequence);
      }
      default: return force_group(expression, wanted);
    }
  }

  // How many of a group's parts to make true, for it to be as wanted.
  std::ptrdiff_t count_to_aim_at(const Expression& group, bool wanted, std::ptrdiff_t count) {
    const std::ptrdiff_t size = std::ssize(group.parts);
    switch (group.kind) {
      case Kind::any: return wanted ? 1 : 0;
      case Kind::only_one: return wanted ? 1 : random_.chance(0.5) ? 0 : 2;
      case Kind::zero_or_one: return wanted ? 1 : 2;
      case Kind::all_or_none:
        if (wanted) return random_.between(1, size) <= count ? size : 0;
        return count == 0 ? 1 : size - 1;
      default: return wanted ? size : size - 1;
    }
  }

  bool force_group(const Expression& group, bool wanted) {
    std::vector<const Expression*> parts;
    for (const Expression& part : group.parts) parts.push_back(&part);
    random_.shuffle(parts);
    std::ptrdiff_t count =
        std::ranges::count_if(parts, [&](const Expression* part) { return holds(*part, values_); });
    const std::ptrdiff_t aim = count_to_aim_at(group, wanted, count);
    for (const Expression* part : parts) {
      const bool more = count < aim;
      if (count != aim && holds(*part, values_) != more && force(*part, more)) count += more ? 1 : -1;
    }
    return holds(group, values_) == wanted;
  }

  // Of a comparison or a LIKE.
  bool force_test(const Expression& test, bool wanted) {
    std::vector<std::string> inputs = test.inputs();
    random_.shuffle(inputs);
    const auto by_removal = [&] {
      return !wanted && std::ranges::any_of(inputs, [&](const std::string& input) { return remove(input); });
    };
    if (random_.chance(0.3) && by_removal()) return true;
    if (wanted && !std::ranges::all_of(inputs, [&](const std::string& input) { return add(input); }))
      return false;
    if (holds(test, values_) == wanted) return true;
    return std::ranges::any_of(inputs,
                               [&](const std::string& input) { return change(input, test, wanted); }) ||
           by_removal();
  }

  // Gives an input that is present a value with which the test is as wanted.
  bool change(const std::string& pointer, const Expression& test, bool wanted) {
    if (goal_.touches_pin(pointer)) return false;
    const InputDomain& domain = domain_at(pointer);
    Json& value = *find_at(values_, pointer);
    const Json before = value;
    const auto suits = [&](std::optional<Json> candidate) {
      if (!candidate || candidate->is_null()) return false;
      value = std::move(*candidate);
      return holds(test, values_) == wanted && domain.admits(value);
    };
    bool found = std::ranges::any_of(other_sides(test, pointer),
                                     [&](const Json& side) { return suits(domain.fitted(side)); });
    for (int i = 0; i < samples_before_aiming && !found; ++i) found = suits(domain.sample(maker_));
    for (int i = 0; i < aims_at_a_comparison && !found; ++i) {
      found =
          test.kind == Kind::like
              ? suits(domain.like(string_of(test.literal), i % 2 == 0 ? operand_text(before) : "", random_))
              : suits(aim(domain, test, i >= aims_at_a_comparison - 1));
    }
    for (std::size_t i = 0; i < domain.choices.size() && !found; ++i) found = suits(domain.choices[i]);
    if (!found) value = before;
    if (found) add_once(touched_, pointer);
    return found;
  }

  // The values that an input is tested for being equal to.
  std::vector<Json> other_sides(const Expression& test, const std::string& pointer) const {
    std::vector<Json> sides;
    for (const Expression& side : test.parts) {
      if (test.compares_order() || side.is_arithmetic() || side.input == pointer) continue;
      sides.push_back(side.kind == Kind::literal ? side.literal : *find_at(values_, side.input));
    }
    return sides;
  }

  // At or around the value that makes the two sides equal, were they linear in this input. Changes the input.
  std::optional<Json> aim(const InputDomain& domain, const Expression& test, bool exactly) {
    if (!domain.is_measured()) return std::nullopt;
    const auto gap_at = [&](int magnitude) -> std::optional<long double> {
      set_at(values_, domain.pointer, magnitude);
      const auto left = magnitude_in(test.parts[0], values_);
      const auto right = magnitude_in(test.parts[1], values_);
      return left && right ? std::optional(*left - *right) : std::nullopt;
    };
    const auto first = gap_at(1);
    const auto second = gap_at(2);
    if (!first || !second || *first == *second) return std::nullopt;
    const long double root = 1 - *first / (*second - *first);
    if (exactly || !test.compares_order()) return domain.nearest(root);
    // A share of the number itself, so that its sign stays.
    const long double reach = domain.range >= InputDomain::Range::date ? 30 : std::max(std::fabs(root), 1.0L);
    return domain.nearest(root + reach * static_cast<long double>(random_.between(-90, 90)) / 100);
  }

  bool add(const std::string& pointer) {
    if (find_at(values_, pointer) != nullptr) return true;
    if (goal_.touches_pin(pointer) || domain_at(pointer).shapes.empty()) return false;
    put_input(goal_, values_, pointer, domain_at(pointer).sample(maker_), maker_);
    add_once(touched_, pointer);
    return find_at(values_, pointer) != nullptr;
  }

  // A required field goes with what holds it.
  bool remove(const std::string& pointer) {
    if (pointer.empty() || goal_.touches_pin(pointer)) return false;
    if (domain_at(pointer).required) return remove(holder_of(pointer));
    erase_with_empty_holders(values_, pointer);
    add_once(touched_, pointer);
    return true;
  }

  // Outside JSON, an empty object leaves nothing on the wire.
  void erase_with_empty_holders(Json& values, const std::string& pointer) {
    const std::string holder = holder_of(pointer);
    if (!erase_at(values, pointer) || holder.empty() || holder == "/body") return;
    if (find_at(values, holder)->empty() && !domain_at(holder).required)
      erase_with_empty_holders(values, holder);
  }

  const InputDomain& domain_at(const std::string& pointer) {
    const auto known = domains_.find(pointer);
    if (known != domains_.end()) return known->second;
    return domains_.emplace(pointer, InputDomain::of(goal_.operation, pointer, goal_.start.content))
        .first->second;
  }

  const RuleGoal& goal_;
  ValueMaker& maker_;
  Random& random_;
  std::map<std::string, InputDomain> domains_;  // made as they are needed
  Json values_;
  std::vector<std::string> touched_;
};

}  // namespace

std::optional<Json> walk_to_goal(const RuleGoal& goal, ValueMaker& maker) {
  return GoalWalk(goal, maker).best_of_several();
}

}  // namespace unrest
