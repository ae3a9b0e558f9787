#include "oracle/invariants/enforcer.hpp"

#include <set>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/invariants/oracle_set.hpp"

namespace unrest {
namespace {

// An answer that is wrong all over would break every mined oracle, and a few say as much.
constexpr std::size_t most_warnings_a_call = 5;
constexpr std::size_t longest_oracle_quoted = 160;

struct Breach {
  const Oracle* oracle;
  Violation violation;
};

std::string breach_message(const Breach& breach, int status, std::size_t unreported) {
  const Oracle& oracle = *breach.oracle;
  return fmt::format("in a {}, {}; this breaks the {} oracle {}{}", status, breach.violation.message,
                     is_hand_written(oracle) ? "written" : name_of(oracle.state),
                     shorten(oracle.expression, longest_oracle_quoted),
                     unreported == 0 ? "" : fmt::format(" (and {} more)", unreported));
}

}  // namespace

Enforcer::Enforcer(const std::vector<Oracle>& oracles) {
  for (const Oracle& oracle : oracles) {
    if (!is_enforced_on_one_answer(oracle)) continue;
    const Result<Predicate> predicate = Predicate::parse(oracle.expression);
    if (!predicate) {
      throw Fatal({"oracle " + oracle_id(oracle), predicate.problem().message,
                   "upgrade Unrest, or run unrest oracles reject " + oracle_id(oracle)});
    }
    by_operation_[oracle.operation].push_back({oracle, *predicate,
                                               predicate->uses("input") || predicate->uses("request"),
                                               predicate->uses("headers"), predicate->uses("response")});
  }
}

std::vector<const Enforcer::Rule*> Enforcer::broken_rules(const Roots& roots) {
  const Call& call = *roots.call;
  std::vector<const Rule*> broken;
  const auto rules = by_operation_.find(call.operation->name);
  if (rules == by_operation_.end()) return broken;
  for (Rule& rule : rules->second) {
    const bool fits = rule.oracle.status == 0 ? call.status / 100 == 2 : call.status == rule.oracle.status;
    if (!fits || (rule.needs_inputs && call.input.is_null()) ||
        (rule.needs_headers && call.headers.is_null()) || (rule.needs_body && roots.response->is_null()))
      continue;
    const Truth truth = rule.predicate.judge(roots);
    rule.tried = true;
    rule.applied = rule.applied || truth != Truth::unknown;
    rule.given_up = rule.given_up || truth == Truth::too_costly;
    if (truth == Truth::broken) broken.push_back(&rule);
  }
  return broken;
}

std::vector<const Oracle*> Enforcer::broken_by(const Roots& roots) {
  std::vector<const Oracle*> oracles;
  for (const Rule* rule : broken_rules(roots)) oracles.push_back(&rule->oracle);
  return oracles;
}

std::vector<Failure> Enforcer::judge(const Roots& roots) {
  std::vector<Breach> breaches;
  for (const Rule* rule : broken_rules(roots))
    breaches.push_back({&rule->oracle, rule->predicate.explain(roots)});
  // The oracle that rests on the fewest values points most nearly at the wrong one.
  std::ranges::stable_sort(breaches, {}, [](const Breach& breach) {
    return std::pair(breach.oracle->state != OracleState::confirmed, breach.violation.suspects.size());
  });
  std::set<const Json*> blamed;
  std::vector<const Breach*> reported;
  for (const Breach& breach : breaches) {
    const std::vector<const Json*>& suspects = breach.violation.suspects;
    const bool known =
        std::ranges::any_of(suspects, [&](const Json* value) { return blamed.contains(value); });
    if (breach.oracle->state != OracleState::confirmed && (known || reported.size() >= most_warnings_a_call))
      continue;
    blamed.insert(suspects.begin(), suspects.end());
    reported.push_back(&breach);
  }
  std::vector<Failure> failures;
  for (const Breach* breach : reported) {
    const std::size_t unreported = failures.empty() ? breaches.size() - reported.size() : 0;
    failures.push_back(failure_of(*breach->oracle, breach_message(*breach, roots.call->status, unreported)));
  }
  return failures;
}

std::vector<Note> Enforcer::notes() const {
  std::vector<Note> notes;
  for (const auto& [operation, rules] : by_operation_) {
    for (const Rule& rule : rules) {
      const std::string text = shorten(rule.oracle.expression, longest_oracle_quoted);
      if (rule.given_up)
        notes.push_back({"idle_oracle", operation, text + " was too costly to judge some answers"});
      if (is_hand_written(rule.oracle) && rule.tried && !rule.applied)
        notes.push_back(
            {"idle_oracle", operation,
             text + " applied to no answer: what it names was never there, or is of another type"});
    }
  }
  return notes;
}

}  // namespace unrest
