#include "generator/constraints/analysis.hpp"

#include "core/text/text.hpp"
#include "generator/constraints/solver.hpp"

namespace unrest {
namespace {

// One undecided question means that many will be, and each takes all of the solver's steps.
constexpr int most_undecided_questions = 5;

std::vector<InputDomain> domains_for_proof(const Operation& operation) {
  std::vector<InputDomain> domains = domains_of(operation);
  for (InputDomain& domain : domains) {
    if (domain.range_is_guessed) domain.range = InputDomain::Range::text;
  }
  return domains;
}

class RuleAnalyst {
 public:
  explicit RuleAnalyst(const Operation& operation) : operation_(operation) {
    for (const Dependency& rule : operation.dependencies) {
      rule_claims_.push_back(solver_.claim_rule(rule, true));
      for (const std::string& pointer : rule.expression.inputs()) add_once(named_, pointer);
    }
  }

  RuleAnalysis analyse() {
    RuleAnalysis analysis{.conflict = rules_against({})};
    if (!analysis.is_consistent()) {
      for (const Parameter& parameter : operation_.parameters) add_once(named_, parameter.pointer());
      for (const std::string& pointer : named_) analysis.dead.push_back({pointer, analysis.conflict});
    }
    for (std::size_t input = 0; input < domains_.size() && analysis.is_consistent(); ++input) {
      if (!has(named_, domains_[input].pointer)) continue;
      add_if_impossible(analysis.dead, input, true);
      if (!domains_[input].required) add_if_impossible(analysis.false_optional, input, false);
    }
    analysis.complete = undecided_ == 0;
    return analysis;
  }

 private:
  using Claims = std::vector<RuleSolver::Claim>;

  bool is_impossible(Claims rules, const Claims& given) {
    if (undecided_ >= most_undecided_questions) return false;
    rules.insert(rules.end(), given.begin(), given.end());
    const RuleSolver::Answer answer = solver_.check(rules);
    undecided_ += answer == RuleSolver::Answer::unknown ? 1 : 0;
    return answer == RuleSolver::Answer::impossible;
  }

  // A set of rules that makes `given` impossible, with none to spare. Empty if there is none.
  std::vector<const Dependency*> rules_against(const Claims& given) {
    if (!is_impossible(rule_claims_, given)) return {};
    Claims needed = solver_.culprits();
    std::erase_if(needed, [&](RuleSolver::Claim claim) { return has(given, claim); });
    for (const RuleSolver::Claim claim : Claims(needed)) {
      Claims others = needed;
      std::erase(others, claim);
      if (is_impossible(others, given)) needed = std::move(others);
    }
    std::vector<const Dependency*> rules;
    for (std::size_t i = 0; i < rule_claims_.size(); ++i) {
      if (has(needed, rule_claims_[i])) rules.push_back(&operation_.dependencies[i]);
    }
    return rules;
  }

  void add_if_impossible(std::vector<InputFinding>& findings, std::size_t input, bool present) {
    std::vector<const Dependency*> rules = rules_against({solver_.claim_presence(input, present)});
    if (!rules.empty()) findings.push_back({domains_[input].pointer, std::move(rules)});
  }

  const Operation& operation_;
  std::vector<InputDomain> domains_ = domains_for_proof(operation_);
  RuleSolver solver_{domains_};
  Claims rule_claims_;
  std::vector<std::string> named_;
  int undecided_ = 0;
};

}  // namespace

RuleAnalysis analyse_dependencies(const Operation& operation) {
  return operation.dependencies.empty() ? RuleAnalysis() : RuleAnalyst(operation).analyse();
}

}  // namespace unrest
