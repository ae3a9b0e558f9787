#include "oracle/miner/model/field_tree.hpp"

#include "core/http/media_type.hpp"
#include "core/json/pointer.hpp"
#include "core/marker.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/miner/model/provenance.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

// The widest public APIs answer with under a thousand.
constexpr std::size_t max_fields = 4000;
constexpr std::size_t max_scopes = 200;
// Deeper down, a recursive schema only repeats itself.
constexpr std::size_t max_field_depth = 10;
constexpr std::size_t max_undeclared_members = 300;
constexpr std::size_t max_name_length = 64;

Shape json_shape(const std::vector<Content>& contents) {
  const auto found = std::ranges::find_if(
      contents, [](const Content& content) { return syntax_of(content.media_type) == Syntax::json; });
  return contents.empty() ? Shape() : Shape::of((found != contents.end() ? *found : contents.front()).schema);
}

// An id, a date, an address or a token, as the keys of a map are.
bool is_data(std::string_view name) {
  const auto fits_a_name = [](char c) { return is_alphanumeric(c) || contains("_-$@:", {&c, 1}); };
  return name.empty() || name.size() > max_name_length || !std::ranges::all_of(name, fits_a_name) ||
         std::ranges::count_if(name, is_digit) > 3 || is_digit(name[0]) || has_token(name) ||
         shows_any_marker(name);
}

bool is_map(const Field& object) {
  return object.declared_members.empty() && std::ranges::any_of(object.shape.parts, [](const Schema* part) {
           return !part->pattern_properties.empty() ||
                  (part->additional_properties != nullptr &&
                   Shape::of(part->additional_properties).likely_types() != type::any);
         });
}

// Where only some variants of the object declare it, none of their demands is certain, but an enum of theirs
// still says that the values seen may not be all.
Shape member_shape(const Shape& object, std::string_view name) {
  Shape shape = object.property(name);
  if (!shape.roots.empty()) return shape;
  for (const Shape& variant : object.alternatives()) {
    if (Shape own = variant.property(name); !own.roots.empty()) return own;
  }
  return shape;
}

}  // namespace

FieldTree::FieldTree(const Operation& operation, int status) : operation_(operation), scopes_(1) {
  const ResponseSpec* response = operation.response_for(status);
  const auto add_root = [&](const char* name, Source source, Shape shape) {
    add({.source = source, .expression = name, .path = name, .scope = &scopes_.front()}, std::move(shape));
  };
  add_root("input", Source::input, json_shape(operation.bodies));
  add_root("headers", Source::header, {});
  add_root("response", Source::body, response != nullptr ? json_shape(response->contents) : Shape());
  inputs().types = headers().types = type::object;
  for (const Parameter& parameter : operation.parameters) inputs().declared_members.push_back(parameter.name);
  std::ranges::sort(inputs().declared_members);
}

Field& FieldTree::add(Field field, Shape shape) {
  field.index = fields_.size();
  field.words = words_of(field.name);
  field.roles = roles_of(field.name);
  field.shape = std::move(shape);
  for (const Shape& variant : field.shape.alternatives()) {
    for (std::string& name : variant.property_names()) field.declared_members.push_back(std::move(name));
  }
  std::ranges::sort(field.declared_members);
  const auto repeats = std::ranges::unique(field.declared_members);
  field.declared_members.erase(repeats.begin(), repeats.end());
  return fields_.emplace_back(std::move(field));
}

bool FieldTree::has_room(const Field& container) const {
  return fields_.size() < max_fields && container.depth < max_field_depth;
}

Field* FieldTree::member(Field& object, std::string_view name) {
  if (const auto found = object.members.find(name); found != object.members.end()) return found->second;
  const bool declared = std::ranges::binary_search(object.declared_members, name);
  if (!declared && (object.crowded || is_data(name) || is_map(object))) return nullptr;
  // A declared input that is not there must be one that was not sent.
  if (!has_room(object) && !(declared && &object == &inputs())) return nullptr;
  Field& field = add({.name = std::string(name),
                      .source = object.source,
                      .expression = member_of(object.expression, name),
                      .path = member_of(object.path, name),
                      .pointer = pointer_to(object.pointer, name),
                      .scope = object.scope,
                      .holder = &object,
                      .depth = object.depth + 1,
                      .declared = declared},
                     member_shape(object.shape, name));
  object.members.emplace(name, &field);
  object.crowded = object.members.size() > object.declared_members.size() + max_undeclared_members;
  return &field;
}

Field* FieldTree::input(std::string_view name, std::string_view place) {
  const std::size_t before = fields_.size();
  Field* field = member(inputs(), name);
  if (fields_.size() == before) return field;
  field->pointer = pointer_to(pointer_to("", place), name);
  for (const Parameter& parameter : operation_.parameters) {
    if (parameter.pointer() == field->pointer) field->shape = Shape::of(parameter.schema);
  }
  return field;
}

Scope* FieldTree::elements(Field& container) {
  if (container.elements != nullptr) return container.elements;
  const bool is_list = container.cell.reading == Reading::list;
  if (!has_room(container) || scopes_.size() >= max_scopes || (!is_list && !is_map(container)))
    return nullptr;
  Scope& scope = scopes_.emplace_back(
      Scope{container.scope, &container, nullptr, scopes_.size(), variable_for(container)});
  scope.element = &add({.name = container.name,
                        .expression = scope.variable,
                        .path = container.path + "[]",
                        .scope = &scope,
                        .depth = container.depth + 1},
                       is_list ? container.shape.item(unlimited) : container.shape.property(""));
  return container.elements = &scope;
}

}  // namespace unrest::mining
