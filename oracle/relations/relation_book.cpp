#include "oracle/relations/relation_book.hpp"

#include <fmt/format.h>

#include "oracle/invariants/oracle_set.hpp"

namespace unrest {
namespace {

// Fields are named by the API's answers, so there is no other bound on their number.
constexpr std::size_t most_relations = 50'000;
// A relation that has held this often in one run is still judged, but no requests are spent on it.
constexpr std::size_t most_relation_trials = 24;

}  // namespace

RelationBook::RelationBook(const std::vector<Oracle>& known) {
  for (const Oracle& oracle : known) {
    if (!is_relation_expression(oracle.expression)) continue;
    const Result<std::string> expression = read_relation(oracle.expression);
    const Entry* earlier = expression ? find(oracle.operation, *expression) : nullptr;
    // One relation can be spelt in several ways, and a verdict on any of them stands.
    if (expression && (earlier == nullptr || !is_verdict(earlier->oracle.state)))
      entries_[{oracle.operation, *expression}] = {.oracle = oracle};
  }
}

const RelationBook::Entry* RelationBook::find(const std::string& operation,
                                              const std::string& expression) const {
  const auto found = entries_.find({operation, expression});
  return found != entries_.end() ? &found->second : nullptr;
}

RelationBook::Entry* RelationBook::enter(const std::string& operation, const std::string& expression) {
  if (!is_open(operation, expression)) return nullptr;
  if (entries_.size() >= most_relations && find(operation, expression) == nullptr) return nullptr;
  const Entry fresh{
      .oracle = {.operation = operation, .expression = expression, .kind = std::string(relation_kind)}};
  return &entries_.try_emplace({operation, expression}, fresh).first->second;
}

bool RelationBook::is_open(const std::string& operation, const std::string& expression) const {
  const Entry* entry = find(operation, expression);
  return entry == nullptr || (!entry->broken && entry->oracle.state != OracleState::rejected);
}

bool RelationBook::is_enforced(const std::string& operation, const RelationTrial& trial) const {
  const Entry* entry = find(operation, trial.expression);
  return is_open(operation, trial.expression) &&
         (trial.promised || (entry != nullptr && entry->oracle.state != OracleState::candidate));
}

bool RelationBook::support(const std::string& operation, const RelationTrial& trial) {
  Entry* entry = enter(operation, trial.expression);
  if (entry == nullptr || entry->trials.size() >= most_relation_trials ||
      !entry->trials.insert(trial.key).second)
    return false;
  Oracle& oracle = entry->oracle;
  if (oracle.state == OracleState::candidate && entry->trials.size() >= trials_for_trust)
    oracle.state = OracleState::trusted;
  return true;
}

std::optional<Failure> RelationBook::convict(const std::string& operation, const RelationTrial& trial) {
  const bool enforced = is_enforced(operation, trial);
  Entry* entry = enter(operation, trial.expression);
  if (entry == nullptr) return std::nullopt;
  entry->broken = true;
  const std::string message = fmt::format("{} does not hold: {}", trial.expression, trial.breach);
  if (!enforced) {
    notes_.push_back({"relation_not_held", operation, message});
    return std::nullopt;
  }
  Failure failure = failure_of(entry->oracle, message);
  if (!trial.reader.empty()) failure.operations.push_back(trial.reader);
  return failure;
}

std::vector<Oracle> RelationBook::earned() const {
  std::vector<Oracle> oracles;
  for (const auto& [name, entry] : entries_) {
    if (entry.trials.size() < trials_for_trust) continue;
    Oracle& oracle = oracles.emplace_back(entry.oracle);
    oracle.state = OracleState::trusted;
    oracle.kind = relation_kind;
    oracle.support = oracle.challenges = entry.trials.size();
  }
  return oracles;
}

std::vector<Note> RelationBook::notes() const {
  std::vector<Note> notes = notes_;
  for (const auto& [name, entry] : entries_) {
    if (entry.oracle.state != OracleState::confirmed || entry.broken || !entry.trials.empty()) continue;
    notes.push_back({"relation_not_tried", entry.oracle.operation,
                     entry.oracle.expression + " was never tried: check its names, or allow more requests"});
  }
  return notes;
}

}  // namespace unrest
