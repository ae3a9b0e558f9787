#include "specs/schema/keywords.hpp"

#include "core/text/text.hpp"

namespace unrest {
namespace {

enum class Holds { schemas, schema_map, count, number, text, list, names, types };

const std::map<std::string_view, Holds>& keyword_table() {
  using enum Holds;
  static const std::map<std::string_view, Holds> table = {
      {"allOf", schemas},
      {"anyOf", schemas},
      {"oneOf", schemas},
      {"not", schemas},
      {"if", schemas},
      {"then", schemas},
      {"else", schemas},
      {"items", schemas},
      {"prefixItems", schemas},
      {"additionalItems", schemas},
      {"unevaluatedItems", schemas},
      {"contains", schemas},
      {"additionalProperties", schemas},
      {"unevaluatedProperties", schemas},
      {"propertyNames", schemas},
      {"contentSchema", schemas},
      {"properties", schema_map},
      {"patternProperties", schema_map},
      {"definitions", schema_map},
      {"$defs", schema_map},
      {"dependentSchemas", schema_map},
      {"dependencies", schema_map},
      {"minLength", count},
      {"maxLength", count},
      {"minItems", count},
      {"maxItems", count},
      {"minProperties", count},
      {"maxProperties", count},
      {"minContains", count},
      {"maxContains", count},
      {"minimum", number},
      {"maximum", number},
      {"multipleOf", number},
      {"pattern", text},
      {"format", text},
      {"title", text},
      {"description", text},
      {"$ref", text},
      {"$id", text},
      {"$schema", text},
      {"$anchor", text},
      {"enum", list},
      {"required", names},
      {"type", types},
  };
  return table;
}

bool is_well_formed_keyword(std::string_view keyword, Holds holds, const Json& value, Dialect dialect) {
  const auto is_schema = [&](const Json& part) {
    const bool flag = part.is_boolean() && keyword.starts_with("additional");
    return flag || (part.is_array() && keyword == "dependencies") || is_well_formed_schema(part, dialect);
  };
  const auto is_type = [](const Json& name) { return name.is_string() && type_named(string_of(name)) != 0; };
  switch (holds) {
    case Holds::schemas: return value.is_array() ? std::ranges::all_of(value, is_schema) : is_schema(value);
    case Holds::schema_map: return value.is_object() && std::ranges::all_of(value, is_schema);
    case Holds::count: return is_whole_number(value) && exact_number(value) >= 0;
    case Holds::number: return value.is_number();
    case Holds::text: return value.is_string();
    case Holds::list: return value.is_array();
    case Holds::names: return value.is_array() && std::ranges::all_of(value, &Json::is_string);
    case Holds::types: return value.is_array() ? std::ranges::all_of(value, is_type) : is_type(value);
  }
  return true;
}

}  // namespace

std::optional<Dialect> dialect_of_uri(std::string_view uri) {
  const std::string_view address = cut(cut(uri, "://").second, "#").first;
  if (address.starts_with("spec.openapis.org/oas/3.") && contains(address, "/dialect/"))
    return Dialect::draft2020;
  if (address == "json-schema.org/draft-04/schema") return Dialect::draft4;
  if (is_one_of(address, {"json-schema.org/draft-06/schema", "json-schema.org/draft-07/schema"}))
    return Dialect::draft7;
  if (address.starts_with("json-schema.org/draft/2019-09/")) return Dialect::draft2019;
  if (address.starts_with("json-schema.org/draft/2020-12/")) return Dialect::draft2020;
  return std::nullopt;
}

void for_each_subschema(const Node& schema, const std::function<void(const Node&)>& visit) {
  for (const auto& [keyword, value] : members_of(*schema.value)) {
    const auto row = keyword_table().find(keyword);
    if (row == keyword_table().end()) continue;
    if (row->second == Holds::schema_map) {
      for (const auto& [name, part] : schema[keyword].members()) visit(part);
    } else if (row->second == Holds::schemas) {
      for (const Node& part : value.is_array() ? schema[keyword].elements() : std::vector{schema[keyword]})
        visit(part);
    }
  }
}

bool is_well_formed_schema(const Json& schema, Dialect dialect) {
  if (!schema.is_object()) return schema.is_boolean() && dialect >= Dialect::draft7;
  return std::ranges::all_of(members_of(schema), [&](const auto& entry) {
    const auto row = keyword_table().find(entry.first);
    return row == keyword_table().end() ||
           is_well_formed_keyword(row->first, row->second, entry.second, dialect);
  });
}

}  // namespace unrest
