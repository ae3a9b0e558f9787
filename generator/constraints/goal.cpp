#include "generator/constraints/goal.hpp"

#include "core/json/pointer.hpp"
#include "generator/cases/slots.hpp"
#include "generator/constraints/domain.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

bool is_unchanged(const Json* before, const Json* after) {
  return before == nullptr || after == nullptr ? before == after : *before == *after;
}

bool fits_no_worse(const Schema* schema, const Json* before, const Json* after) {
  if (after == nullptr || is_unchanged(before, after)) return true;
  return fit_of({schema}, *after, Role::request) != Fit::no ||
         (before != nullptr && fit_of({schema}, *before, Role::request) == Fit::no);
}

}  // namespace

bool RuleGoal::is_reached(const Json& values) const {
  const auto keeps_rule = [&](const Dependency& rule) { return is_met(rule, values); };
  const auto keeps_pin = [&](const std::string& pin) {
    return is_unchanged(find_at(start.values, pin), find_at(values, pin));
  };
  const auto keeps_schema = [&](const Parameter& parameter) {
    return fits_no_worse(parameter.schema, start.find(parameter),
                         find_member(member(values, name_of(parameter.in)), parameter.name));
  };
  return std::ranges::all_of(operation.dependencies, keeps_rule) && std::ranges::all_of(pinned, keeps_pin) &&
         std::ranges::all_of(operation.parameters, keeps_schema) &&
         (start.content >= operation.bodies.size() ||
          fits_no_worse(operation.bodies[start.content].schema, start.body(), find_member(values, "body")));
}

bool RuleGoal::touches_pin(const std::string& pointer) const {
  return std::ranges::any_of(pinned, [&](const std::string& pin) {
    return pin == pointer || pin.starts_with(pointer + "/") || pointer.starts_with(pin + "/");
  });
}

void put_input(const RuleGoal& goal, Json& values, const std::string& pointer, Json value,
               ValueMaker& maker) {
  const std::string holder = holder_of(pointer);
  const Json* held_by = find_at(values, holder);
  if (!holder.empty() && (held_by == nullptr || !held_by->is_object())) {
    put_input(goal, values, holder,
              InputDomain::of(goal.operation, holder, goal.start.content).sample(maker, true), maker);
  }
  apply_edit(values, {pointer, std::move(value)}, nullptr);
}

}  // namespace unrest
