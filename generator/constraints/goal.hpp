#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generator/values/maker.hpp"

namespace unrest {

// What a request is to become, and what it starts from.
struct RuleGoal {
  const Operation& operation;
  const Inputs& start;
  const std::vector<std::string>& pinned;
  const Dependency* to_break = nullptr;  // all the others are to hold

  bool is_met(const Dependency& rule, const Json& values) const {
    return holds(rule, values) != (&rule == to_break);
  }
  // Also that pinned inputs are as they were, and that nothing fits its schema worse than it did.
  bool is_reached(const Json& values) const;
  // It is pinned, or holds something pinned, or is inside something that is.
  bool touches_pin(const std::string& pointer) const;
};

// Puts a value in, with whatever must hold it.
void put_input(const RuleGoal& goal, Json& values, const std::string& pointer, Json value, ValueMaker& maker);

// Both give the new values. The walk is quick, and mends one broken rule at a time by the choice of the dice.
std::optional<Json> walk_to_goal(const RuleGoal& goal, ValueMaker& maker);
std::optional<Json> solve_for_goal(const RuleGoal& goal, ValueMaker& maker);

}  // namespace unrest
