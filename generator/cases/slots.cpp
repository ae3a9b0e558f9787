#include "generator/cases/slots.hpp"

#include "core/json/pointer.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

Shape alternative_for(Shape shape, const Json& value) {
  const bool has_choices = std::ranges::any_of(shape.parts, [](const Schema* part) {
    return !part->one_of.empty() || !part->any_of.empty() || part->discriminator;
  });
  if (!has_choices) return shape;
  std::vector<Shape> alternatives = shape.alternatives();
  const auto distance = [&](const Shape& alternative) {
    if ((alternative.types & type_of(value)) == 0) return 2;
    return fit_of({alternative.roots.back()}, value, Role::plain) == Fit::no ? 1 : 0;
  };
  return std::move(*std::ranges::min_element(alternatives, {}, distance));
}

void add_slots(std::vector<Slot>& slots, Slot slot, const Json& value) {
  slot.declared = slot.shape.roots;
  slot.shape = alternative_for(std::move(slot.shape), value);
  slots.push_back(slot);
  for (std::size_t i = 0; value.is_array() && i < value.size(); ++i) {
    add_slots(slots,
              {pointer_to(slot.pointer, i),
               slot.name,
               slot.owner,
               slot.shape.item(i),
               {},
               i < slot.shape.item_count.least},
              value[i]);
  }
  for (const auto& [name, field] : members_of(value)) {
    add_slots(slots,
              {pointer_to(slot.pointer, name),
               name,
               slot.name,
               slot.shape.property(name),
               {},
               slot.shape.requires_property(name)},
              field);
  }
}

}  // namespace

std::vector<Slot> slots_of(const Operation& operation, const Inputs& inputs) {
  std::vector<Slot> slots;
  for (const Parameter& parameter : operation.parameters) {
    if (const Json* value = inputs.find(parameter)) {
      add_slots(
          slots,
          {parameter.pointer(), parameter.name, "", Shape::of(parameter.schema), {}, parameter.required},
          *value);
    }
  }
  if (inputs.body() != nullptr && inputs.content < operation.bodies.size()) {
    add_slots(
        slots,
        {"/body", "", "", Shape::of(operation.bodies[inputs.content].schema), {}, operation.body_required},
        *inputs.body());
  }
  return slots;
}

bool may_have_to_be_unique(const Shape& shape, std::string_view name) {
  return !shape.choices && (!shape.patterns.empty() || shape.format == "uuid" || is_handle_name(name));
}

bool apply_edit(Json& values, const Edit& edit, const Json& donor) {
  std::string way;
  for (const std::string& step : pointer_steps(pointer_parent(edit.pointer))) {
    way = pointer_to(way, step);
    const Json* present = find_at(values, way);
    if (present != nullptr && present->is_structured() && !(present->is_array() && present->empty()))
      continue;
    const bool location = pointer_parent(way).empty() && step != "body";
    const Json* graft = find_at(donor, way);
    if (!location && graft == nullptr) return false;
    set_at(values, way, location ? Json::object() : *graft);
  }
  return edit.value ? set_at(values, edit.pointer, *edit.value) : erase_at(values, edit.pointer);
}

}  // namespace unrest
