#include "generator/constraints/satisfy.hpp"

#include "core/json/pointer.hpp"
#include "generator/constraints/domain.hpp"
#include "generator/constraints/goal.hpp"
#include "specs/dependencies/operands.hpp"

namespace unrest {
namespace {

// Servers disagree on whether a blank input is there, so rules about one could not be judged.
std::optional<Inputs> without_blanks(const RuleGoal& goal, ValueMaker& maker) {
  std::optional<Inputs> filled;
  for (const Dependency& rule : goal.operation.dependencies) {
    rule.expression.walk([&](const Expression& part) {
      const Json* value =
          part.input.empty() ? nullptr : find_at((filled ? *filled : goal.start).values, part.input);
      if (value == nullptr || !is_blank(*value) || goal.touches_pin(part.input)) return;
      if (!filled) filled = goal.start;
      set_at(filled->values, part.input,
             InputDomain::of(goal.operation, part.input, goal.start.content).sample(maker));
    });
  }
  return filled;
}

bool reach_goal(const RuleGoal& asked, Inputs& inputs, ValueMaker& maker) {
  std::optional<Inputs> filled = without_blanks(asked, maker);
  const RuleGoal goal{asked.operation, filled ? *filled : inputs, asked.pinned, asked.to_break};
  const auto is_met = [&](const Dependency& rule) { return goal.is_met(rule, goal.start.values); };
  if (std::ranges::all_of(goal.operation.dependencies, is_met)) {
    if (filled) inputs = std::move(*filled);
    return true;
  }
  std::optional<Json> values = walk_to_goal(goal, maker);
  if (!values) values = solve_for_goal(goal, maker);
  if (values) inputs.values = std::move(*values);
  return values.has_value();
}

}  // namespace

bool satisfy_dependencies(const Operation& operation, Inputs& inputs, ValueMaker& maker,
                          const std::vector<std::string>& pinned) {
  return reach_goal({operation, inputs, pinned}, inputs, maker);
}

bool break_dependency(const Operation& operation, std::size_t index, Inputs& inputs, ValueMaker& maker) {
  return reach_goal({operation, inputs, {}, &operation.dependencies.at(index)}, inputs, maker);
}

}  // namespace unrest
