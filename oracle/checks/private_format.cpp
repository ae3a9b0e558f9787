#include "oracle/checks/private_format.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "specs/schema/formats.hpp"
#include "specs/schema/shape.hpp"

namespace unrest {
namespace {

// These only say how to show or store any text.
bool allows_any_text(const std::string& format) {
  return is_one_of(lower(format),
                   {"", "string", "text", "textarea", "password", "binary", "html", "markdown"});
}

bool holds_private_format(const Json& value, const Shape& shape) {
  if (value.is_string()) {
    const bool is_vouched_for =
        shape.choices || !shape.patterns.empty() ||
        std::ranges::any_of(shape.examples, [&](const Json* one) { return *one == value; });
    return !is_vouched_for && !allows_any_text(shape.format) && find_format(shape.format) == nullptr;
  }
  std::size_t index = 0;
  for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item) {
    if (holds_private_format(*item, value.is_array() ? shape.item(index++) : shape.property(item.key())))
      return true;
  }
  return false;
}

}  // namespace

bool has_private_format(const Operation& operation, const Json& values) {
  const auto holds = [&](const std::string& pointer, const Schema* schema) {
    const Json* value = find_at(values, pointer);
    return value != nullptr && holds_private_format(*value, Shape::of(schema));
  };
  return std::ranges::any_of(operation.parameters,
                             [&](const Parameter& one) { return holds(one.pointer(), one.schema); }) ||
         std::ranges::any_of(operation.bodies,
                             [&](const Content& one) { return holds("/body", one.schema); });
}

}  // namespace unrest
