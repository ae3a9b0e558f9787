#include "generator/cases/value_rules.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "generator/cases/slots.hpp"
#include "specs/wire/typing.hpp"

namespace unrest {
namespace {

// The rest of the time the generator's own values keep the inputs varied.
constexpr double dictionary_share = 0.85;

bool selects(const ValueRule& rule, const Slot& slot) {
  const bool named = rule.name == slot.name ||
                     (slot.pointer.starts_with("/header/") && equal_ignoring_case(rule.name, slot.name));
  const Types types = slot.shape.likely_types();
  const bool typed_so =
      rule.type == slot.shape.format || (types != type::any && (types & type_named(rule.type)) != 0);
  return (rule.in.empty() || slot.pointer.starts_with("/" + rule.in + "/")) &&
         (named || (rule.name.empty() && !slot.shape.choices)) && (rule.type.empty() || typed_so);
}

// The slots of optional inputs that a fixed value must add.
std::vector<Slot> absent_slots(const Operation& operation, const Inputs& inputs, const std::string& name) {
  std::vector<Slot> slots;
  for (const Parameter& parameter : operation.parameters) {
    if (inputs.find(parameter) == nullptr)
      slots.push_back({parameter.pointer(), parameter.name, "", Shape::of(parameter.schema)});
  }
  if (const Json* body = inputs.body(); body != nullptr && body->is_object() && !body->contains(name)) {
    const Shape shape = Shape::of(operation.bodies.at(inputs.content).schema);
    if (has(shape.property_names(), name))
      slots.push_back({pointer_to("/body", name), name, "", shape.property(name)});
  }
  return slots;
}

Json as_slot_type(const Json& value, const Shape& shape) {
  if (value.is_structured() || value.is_null()) return value;
  return typed(plain_text(value), shape);
}

}  // namespace

SuppliedValues apply_value_rules(const std::vector<ValueRule>& rules, const Operation& operation,
                                 Inputs& inputs, const std::string& varied, Random& random) {
  SuppliedValues supplied;
  for (const ValueRule& rule : rules) {
    if (!rule.operation.empty() && rule.operation != operation.name && rule.operation != operation.id)
      continue;
    std::vector<Slot> slots = slots_of(operation, inputs);
    if (rule.fixed && !rule.name.empty())
      std::ranges::move(absent_slots(operation, inputs, rule.name), std::back_inserter(slots));
    std::string done = "none";
    for (const Slot& slot : slots) {
      if (!selects(rule, slot) || slot.pointer.starts_with(done + "/") || has(supplied.fixed, slot.pointer))
        continue;
      if (!rule.fixed && (slot.pointer == varied || !random.chance(dictionary_share))) continue;
      const Json& value = random.pick(rule.values);
      // A plain value for an array is a value for its items.
      const bool for_items = (slot.shape.likely_types() & ~type::null) == type::array && !value.is_array();
      if (for_items && !rule.fixed) continue;
      apply_edit(inputs.values,
                 {slot.pointer, for_items ? Json::array({as_slot_type(value, slot.shape.item(0))})
                                          : as_slot_type(value, slot.shape)},
                 nullptr);
      done = slot.pointer;
      (rule.fixed ? supplied.fixed : supplied.drawn).push_back(slot.pointer);
    }
  }
  return supplied;
}

}  // namespace unrest
