#include "generator/strategies/unfinished.hpp"

#include "generator/learning/learner.hpp"

namespace unrest::unfinished {
namespace {

// A boundary not yet tried is worth trying whatever the others gave, and most of all one that is documented.
constexpr double unwalked_value = 0.12;
constexpr double opening_value = 0.3;
// So are a write's first flows: their checks find nothing new until they find a fault.
constexpr std::uint64_t least_flows = 8;
constexpr double unlived_value = 0.15;
// Only a flow can reach an operation that needs its resource in another state.
constexpr std::uint64_t most_unlocking_flows = 20;
constexpr double unlocking_value = 6;
// Until its rules are known, most of an operation's other requests are wasted.
constexpr double curious_value = 4;
// Each declared rule is to be broken a few times, and a rule that holds earns nothing.
constexpr std::uint64_t turns_a_declared_rule = 8;
constexpr double untested_rule_value = 1;
// Nor does a challenge that an oracle survives find anything new, but trust takes some dozens.
constexpr std::uint64_t most_doubting_turns = 60;
constexpr double doubting_value = 0.08;

}  // namespace

double boundaries(const Headway& so_far) {
  const BoundaryWalk& walk = so_far.memory.walk;
  if (so_far.standing.successes == 0 || walk.unwalked() == 0) return 0;
  return walk.is_opening() ? opening_value : unwalked_value;
}

double declared_rules(const Headway& so_far) {
  const std::uint64_t due = turns_a_declared_rule * so_far.memory.operation().dependencies.size();
  return so_far.standing.successes > 0 && so_far.turns < due ? untested_rule_value : 0;
}

double hidden_rules(const Headway& so_far) {
  const Learner* learner = so_far.memory.learner();
  return learner != nullptr && learner->is_curious() ? curious_value : 0;
}

double flows(const Headway& so_far) {
  if (so_far.standing.awaits_state()) return so_far.turns < most_unlocking_flows ? unlocking_value : 0;
  const bool writes = so_far.standing.successes > 0 && !is_read_method(so_far.memory.operation().method);
  return writes && so_far.turns < least_flows ? unlived_value : 0;
}

double doubts(const Headway& so_far) {
  const bool open = so_far.standing.successes > 0 && so_far.memory.doubts.is_open();
  return open && so_far.turns < most_doubting_turns ? doubting_value : 0;
}

}  // namespace unrest::unfinished
