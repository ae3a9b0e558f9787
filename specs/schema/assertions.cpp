#include "specs/schema/assertions.hpp"

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// What documents write in place of JSON Schema's type names.
struct TypeAlias {
  std::string_view name;
  Types types;
  std::string_view format;
};

constexpr TypeAlias type_aliases[] = {
    {"file", type::string, "binary"},
    {"int", type::integer},
    {"long", type::integer},
    {"int32", type::integer},
    {"int64", type::integer},
    {"float", type::number},
    {"double", type::number},
    {"decimal", type::number},
    {"bool", type::boolean},
    {"str", type::string},
    {"text", type::string},
    {"date", type::string, "date"},
    {"datetime", type::string, "date-time"},
    {"uuid", type::string, "uuid"},
    {"list", type::array},
    {"any", type::any},
};

Types read_type_name(const Node& node, Schema& schema, Library& library) {
  if (node.value->is_null()) return type::null;  // YAML's bare null, in a list of types
  const std::string name = plain_name(node.text());
  if (const Types types = type_named(name)) return types;
  if (const auto* alias = std::ranges::find(type_aliases, name, &TypeAlias::name);
      alias != std::end(type_aliases)) {
    if (!alias->format.empty()) schema.format = alias->format;
    return alias->types;
  }
  library.report(node, "unknown type " + shorten(json_text(*node.value), 40) + ", so any type is accepted",
                 suggest_name(name, {"string", "integer", "number", "boolean", "array", "object", "null"}));
  return type::any;
}

void read_types(const Node& node, Schema& schema, Library& library) {
  if (!node || (node.value->is_array() && node.value->empty())) return;
  schema.types = 0;
  for (const Node& name : node.value->is_array() ? node.elements() : std::vector{node}) {
    schema.types |= read_type_name(name, schema, library);
  }
}

std::optional<long double> read_number(const Node& node, std::string_view keyword, Library& library) {
  const Json& value = member(*node.value, keyword);
  if (value.is_number()) return exact_number(value);
  if (value.is_null() || value.is_boolean()) return std::nullopt;
  if (const auto quoted = parse_number(trim(node[keyword].text()))) return *quoted;
  library.report(node[keyword], std::string(keyword) + " is not a number, and is ignored");
  return std::nullopt;
}

void read_size(const Node& node, std::string_view least, std::string_view most, SizeRange& range,
               Library& library) {
  constexpr long double largest = 1e18L;
  if (const auto size = read_number(node, least, library); size && *size >= 0) {
    range.least = static_cast<std::size_t>(std::min(*size, largest));
  }
  if (const auto size = read_number(node, most, library); size && *size >= 0 && *size < largest) {
    range.most = static_cast<std::size_t>(*size);
  }
}

// Draft 4 writes exclusiveness as a flag, and later drafts as a bound of its own. Documents mix them.
std::optional<Bound> read_bound(const Node& node, std::string_view plain, std::string_view strict, int sign,
                                Library& library) {
  const auto inclusive = read_number(node, plain, library);
  const auto exclusive = read_number(node, strict, library);
  if (exclusive && (!inclusive || sign * *exclusive >= sign * *inclusive)) return Bound{*exclusive, true};
  if (inclusive) return Bound{*inclusive, member(*node.value, strict) == true};
  return std::nullopt;
}

// `type: string, enum: [1, 2]` admits nothing as it stands, but its meaning is clear.
void conform_choices(std::vector<Json>& choices, Types types) {
  if (std::ranges::any_of(choices, [&](const Json& choice) { return (type_of(choice) & types) != 0; }))
    return;
  for (Json& choice : choices) {
    if (choice.is_structured() || choice.is_null()) continue;
    const Json other = choice.is_string() ? parse_json(lower(string_of(choice))).value.value_or(choice)
                                          : Json(json_text(choice));
    if ((type_of(other) & types) != 0) choice = other;
  }
}

void read_choices(const Json& keywords, Schema& schema) {
  const bool strict = schema.scope->dialect > Dialect::openapi30;
  if (const Json& list = member(keywords, "enum"); list.is_array() && (strict || !list.empty())) {
    schema.choices = elements_of(list);
    if (!strict) conform_choices(*schema.choices, schema.types);
  }
  if (const Json* constant = find_member(keywords, "const")) {
    if (!schema.choices) schema.choices = std::vector<Json>(1, *constant);
    std::erase_if(*schema.choices, [&](const Json& choice) { return !json_equal(choice, *constant); });
  }
}

void read_required(const Json& keywords, Schema& schema) {
  for (const Json& name : elements_of(member(keywords, "required"))) {
    if (name.is_primitive()) add_once(schema.required, plain_text(name));
  }
  for (const std::string_view keyword : {"dependentRequired", "dependencies"}) {
    for (const auto& [name, needs] : members_of(member(keywords, keyword))) {
      for (const Json& needed : elements_of(needs))
        schema.dependent_required.emplace_back(name, plain_text(needed));
    }
  }
}

std::unique_ptr<XmlForm> read_xml_form(const Node& xml) {
  const std::string kind = xml["nodeType"].text();
  return std::make_unique<XmlForm>(XmlForm{.name = xml["name"].text(),
                                           .prefix = xml["prefix"].text(),
                                           .name_space = xml["namespace"].text(),
                                           .attribute = xml["attribute"].is_true() || kind == "attribute",
                                           .text = kind == "text" || kind == "cdata",
                                           .wrapped = xml["wrapped"].is_true() || kind == "element"});
}

}  // namespace

std::optional<Pattern> read_pattern(const std::string& source, const Node& at, Schema& schema,
                                    Library& library) {
  auto pattern = Pattern::compile(source);
  if (pattern) return std::move(*pattern);
  library.report(at, "this pattern is not checked: " + pattern.problem().message, pattern.problem().remedy);
  schema.unknown = true;
  return std::nullopt;
}

void read_annotations(const Node& node, Schema& schema) {
  const Json& keywords = *node.value;
  const auto flag = [&](std::string_view name) { return keywords.contains(name) && node[name].is_true(); };
  schema.nullable = flag("nullable") || flag("x-nullable");
  schema.read_only = flag("readOnly");
  schema.write_only = flag("writeOnly") || flag("x-writeOnly");
  if (const Json& prose = member(keywords, "description"); prose.is_string())
    schema.description = string_of(prose);
  schema.default_value = find_member(keywords, "default");
  for (const std::string_view keyword : {"example", "x-example"}) {
    if (const Json* example = find_member(keywords, keyword)) schema.examples.push_back(example);
  }
  for (const Json& example : elements_of(member(keywords, "examples"))) schema.examples.push_back(&example);
  if (member(keywords, "xml").is_object()) schema.xml = read_xml_form(node["xml"]);
}

void read_assertions(const Node& node, Schema& schema, Library& library) {
  const Json& keywords = *node.value;
  schema.content_media_type = text_member(keywords, "contentMediaType");
  schema.format = text_member(keywords, "format");
  if (schema.format.empty() && text_member(keywords, "contentEncoding") == "base64") schema.format = "byte";
  if (schema.format.empty() && !schema.content_media_type.empty()) schema.format = "binary";
  read_types(node["type"], schema, library);
  read_choices(keywords, schema);
  schema.minimum = read_bound(node, "minimum", "exclusiveMinimum", 1, library);
  schema.maximum = read_bound(node, "maximum", "exclusiveMaximum", -1, library);
  if (const auto step = read_number(node, "multipleOf", library); step && *step > 0) {
    schema.multiple_of = static_cast<double>(*step);
  }
  read_size(node, "minLength", "maxLength", schema.length, library);
  read_size(node, "minItems", "maxItems", schema.item_count, library);
  read_size(node, "minContains", "maxContains", schema.contains_count, library);
  read_size(node, "minProperties", "maxProperties", schema.property_count, library);
  schema.unique_items = member(keywords, "uniqueItems") == true;
  if (const std::string source = text_member(keywords, "pattern"); !source.empty()) {
    schema.pattern = read_pattern(source, node["pattern"], schema, library);
  }
  read_required(keywords, schema);
}

}  // namespace unrest
