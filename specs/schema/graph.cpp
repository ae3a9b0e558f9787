#include "specs/schema/graph.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "specs/schema/assertions.hpp"
#include "specs/schema/keywords.hpp"

namespace unrest {
namespace {

std::string definition_name(const Node& node) {
  if (node.pointer.empty()) {
    const std::string_view file = node.source->name;
    return std::string(cut(file.substr(file.rfind('/') + 1), ".").first);
  }
  const std::string_view parent = pointer_parent(node.pointer);
  const bool named =
      parent == "/components/schemas" || parent.ends_with("/definitions") || parent.ends_with("/$defs");
  return named ? pointer_steps(node.pointer).back() : "";
}

// The one definition that a broken reference names, whatever its letter case and the path before it.
std::optional<Node> namesake_in(const Node& definitions, std::string_view reference) {
  const auto [file, fragment] = cut(reference, "#");
  const std::vector<std::string> steps = pointer_steps(fragment);
  if (steps.size() > 1 && !is_one_of(lower(steps[steps.size() - 2]), {"definitions", "schemas", "$defs"}))
    return std::nullopt;
  const std::string_view name =
      steps.empty() ? cut(file.substr(file.rfind('/') + 1), ".").first : std::string_view(steps.back());
  std::vector<std::string> names;
  for (const auto& [defined, schema] : members_of(*definitions.value)) {
    if (equal_ignoring_case(defined, name)) names.push_back(defined);
  }
  return names.size() == 1 ? std::optional(definitions[names.front()]) : std::nullopt;
}

}  // namespace

const Schema* SchemaGraph::compile(const Node& node) {
  if (!compiled_.contains(node.value)) scopes_.index(node);
  const Schema* schema = schedule(node);
  while (!unread_.empty()) {
    const auto [next, target] = std::move(unread_.back());
    unread_.pop_back();
    read(next, *target);
    for (const auto& anchor : scopes_.take_dynamic_anchors()) {
      anchor.scope->dynamic_anchors.emplace(anchor.name, schedule(anchor.schema));
    }
  }
  return schema;
}

const Schema* SchemaGraph::schedule(const Node& node) {
  const auto [entry, fresh] = compiled_.try_emplace(node.value);
  if (fresh) entry->second = unread_.emplace_back(node, &invent()).second;
  return entry->second;
}

const Schema* SchemaGraph::schedule_member(const Node& node, std::string_view keyword) {
  const Json& value = member(*node.value, keyword);
  return value.is_object() || value.is_boolean() ? schedule(node[keyword]) : nullptr;
}

Schemas SchemaGraph::schedule_list(const Node& node, std::string_view keyword) {
  Schemas list;
  if (!node.value->contains(keyword)) return list;
  for (const Node& element : node[keyword].elements()) list.push_back(schedule(element));
  return list;
}

const Schema* SchemaGraph::schedule_reference(const Node& node, std::string_view keyword, Schema& schema) {
  const std::string reference = text_member(*node.value, keyword);
  if (reference.empty()) return nullptr;
  if (const auto dialect = dialect_of_uri(reference)) {
    Schema& meta = invent();
    meta.unknown = !cut(reference, "#").second.empty();
    if (!meta.unknown) meta.describes = dialect;
    return &meta;
  }
  // Swagger 1 named a definition without the path to it, and converted documents still do.
  if (const Node bare = definitions()[reference]) return schedule(bare);
  const auto target = scopes_.resolve(node, reference);
  if (target) return schedule(*target);
  // A missing file may hold anything. But bundlers move its schemas in, and forget a discriminator's mapping.
  const bool lies_here = node.source == library_.root().source &&
                         (reference.starts_with('#') || node.pointer.ends_with("/discriminator/mapping"));
  if (const auto namesake = lies_here ? namesake_in(definitions(), reference) : std::nullopt) {
    library_.report(node[keyword],
                    "cannot resolve " + reference + ", so it is taken for #" + namesake->pointer,
                    "correct the reference");
    return schedule(*namesake);
  }
  library_.report(node[keyword], "cannot resolve " + reference + ": " + target.problem().text());
  schema.unknown = true;
  return nullptr;
}

void SchemaGraph::read(const Node& node, Schema& schema) {
  const bool elsewhere = node.source != library_.root().source;
  schema.location = (elsewhere ? definition_name({node.source, node.value, ""}) : "") + "#" + node.pointer;
  schema.name = definition_name(node);
  schema.scope = &scopes_.scope_of(node);
  if (!node.value->is_object()) {
    if (*node.value == false) schema.types = 0;
    schema.unknown = !node.value->is_boolean() && !node.value->is_null();
    if (schema.unknown) library_.report(node, "a schema must be an object, so this one is not checked");
    return;
  }
  read_annotations(node, schema);
  if (const Schema* target = schedule_reference(node, "$ref", schema)) schema.all_of.push_back(target);
  if (schema.scope->dialect < Dialect::draft2019 && member(*node.value, "$ref").is_string()) return;
  if (schema.scope->validates) read_assertions(node, schema, library_);
  read_array_parts(node, schema);
  read_object_parts(node, schema);
  read_compositions(node, schema);
  read_discriminator(node, schema);
}

void SchemaGraph::read_array_parts(const Node& node, Schema& schema) {
  const bool tuple = member(*node.value, "items").is_array();
  if (tuple && schema.scope->dialect <= Dialect::openapi30) {
    // OpenAPI has no tuples before 3.1, and authors who write a list mean any of its schemas.
    Schema& item = invent();
    item.location = schema.location;
    item.any_of = schedule_list(node, "items");
    schema.items = &item;
    return;
  }
  schema.prefix_items = schedule_list(node, tuple ? "items" : "prefixItems");
  schema.items = schedule_member(node, tuple ? "additionalItems" : "items");
  schema.unevaluated_items = schedule_member(node, "unevaluatedItems");
  schema.contains = schedule_member(node, "contains");

  // An array whose enum lists plain values means that its items are among them.
  const bool misplaced = schema.types == type::array && schema.choices &&
                         schema.scope->dialect <= Dialect::openapi30 &&
                         std::ranges::none_of(*schema.choices, &Json::is_array);
  if (!misplaced) return;
  Schema& item = invent();
  item.location = schema.location;
  item.choices = std::exchange(schema.choices, std::nullopt);
  if (schema.items != nullptr) item.all_of.push_back(schema.items);
  schema.items = &item;
}

void SchemaGraph::read_object_parts(const Node& node, Schema& schema) {
  for (const auto& [name, part] : node["properties"].members())
    schema.properties.emplace(name, schedule(part));
  for (const auto& [source, part] : node["patternProperties"].members()) {
    if (auto pattern = read_pattern(source, part, schema, library_)) {
      schema.pattern_properties.emplace_back(std::move(*pattern), schedule(part));
    }
  }
  for (const std::string_view keyword : {"dependentSchemas", "dependencies"}) {
    for (const auto& [name, part] : node[keyword].members()) {
      if (!part.value->is_array()) schema.dependent_schemas.emplace(name, schedule(part));
    }
  }
  // With a pattern unread, there is no telling which properties are additional.
  if (!schema.unknown) schema.additional_properties = schedule_member(node, "additionalProperties");
  schema.unevaluated_properties = schedule_member(node, "unevaluatedProperties");
  schema.property_names = schedule_member(node, "propertyNames");
}

void SchemaGraph::read_compositions(const Node& node, Schema& schema) {
  for (const Schema* part : schedule_list(node, "allOf")) schema.all_of.push_back(part);
  schema.any_of = schedule_list(node, "anyOf");
  schema.one_of = schedule_list(node, "oneOf");
  schema.negated = schedule_member(node, "not");
  schema.condition = schedule_member(node, "if");
  schema.then = schedule_member(node, "then");
  schema.otherwise = schedule_member(node, "else");

  for (const std::string_view keyword : {"$dynamicRef", "$recursiveRef"}) {
    const Schema* target = schedule_reference(node, keyword, schema);
    if (target == nullptr) continue;
    schema.dynamic_target = target;
    const std::string reference = text_member(*node.value, keyword);
    const auto found = scopes_.resolve(node, reference);
    const std::string anchor(cut(reference, "#").second);
    const bool overridable = found && (anchor.empty() ? member(*found->value, "$recursiveAnchor") == true
                                                      : member(*found->value, "$dynamicAnchor") == anchor);
    if (overridable) schema.dynamic_anchor = anchor;
  }
}

Node SchemaGraph::definitions() const {
  const Node root = library_.root();
  return root.value->contains("swagger") ? root["definitions"] : root["components"]["schemas"];
}

const std::vector<Node>& SchemaGraph::heirs_of(const Node& parent) {
  if (!heirs_) {
    heirs_.emplace();
    for (const auto& [name, heir] : definitions().members()) {
      for (const Node& part : heir["allOf"].elements()) {
        if (const auto base = library_.follow(part)) (*heirs_)[base->value].push_back(heir);
      }
    }
  }
  return (*heirs_)[parent.value];
}

void SchemaGraph::read_discriminator(const Node& node, Schema& schema) {
  if (!node.value->contains("discriminator")) return;
  const Node declared = node["discriminator"];
  Discriminator discriminator{.property =
                                  (declared.value->is_object() ? declared["propertyName"] : declared).text()};
  if (discriminator.property.empty()) return;

  Schemas mapped;
  for (const auto& [value, target] : declared["mapping"].members()) {
    const Schema* variant = schedule_reference(declared["mapping"], value, schema);
    if (variant != nullptr) discriminator.variants.emplace(value, mapped.emplace_back(variant));
  }
  std::vector<Node> implied = node[node["oneOf"] ? "oneOf" : "anyOf"].elements();
  if (implied.empty()) implied = heirs_of(node);
  for (const Node& candidate : implied) {
    const std::string reference = text_member(*candidate.value, "$ref");
    const auto target = reference.empty() ? candidate : scopes_.resolve(candidate, reference);
    if (!target || definition_name(*target).empty() || has(mapped, schedule(*target))) continue;
    const std::string spelled =
        (*target)["x-discriminator-value"].text() + (*target)["x-ms-discriminator-value"].text();
    discriminator.variants.emplace(spelled.empty() ? definition_name(*target) : spelled, schedule(*target));
  }
  if (!discriminator.variants.empty())
    schema.discriminator = std::make_unique<Discriminator>(std::move(discriminator));
}

}  // namespace unrest
