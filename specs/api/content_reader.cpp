#include "specs/api/content_reader.hpp"

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// OpenAPI 3's styles, and 2.0's collection formats.
struct StyleName {
  std::string_view name;
  std::optional<Style> style;  // nothing keeps the location's own
  char delimiter = ',';
  bool explode = false;
};

constexpr StyleName style_names[] = {
    {"form", Style::form, ',', true},
    {"cookie", Style::form, ',', true},
    {"simple", Style::simple},
    {"label", Style::label},
    {"matrix", Style::matrix},
    {"deepobject", Style::deep_object, ',', true},
    {"spacedelimited", {}, ' '},
    {"pipedelimited", {}, '|'},
    {"csv", {}},
    {"ssv", {}, ' '},
    {"tsv", {}, '\t'},
    {"pipes", {}, '|'},
    {"multi", {}, ',', true},
};

Serialization read_serialization(ReadContext context, const Node& node, Location in) {
  const bool keyed = in != Location::path && in != Location::header;
  Serialization form{.style = keyed ? Style::form : Style::simple,
                     .explode = keyed && context.version >= 30,
                     .allow_reserved = node["allowReserved"].is_true()};
  if (const Node style = node[context.version == 20 ? "collectionFormat" : "style"]) {
    const auto* row = std::ranges::find(style_names, plain_name(style.text()), &StyleName::name);
    if (row == std::end(style_names)) {
      context.library.report(style, "unknown style \"" + style.text() + "\", so the default is used");
    } else {
      const Style named = row->style.value_or(form.style);
      const bool suits = keyed ? named >= Style::form
                               : named == Style::simple || (in == Location::path && named < Style::form);
      if (suits) form.style = named;
      form.delimiter = row->delimiter;
      form.explode = row->explode && keyed;
      // It is the form style, but escapes nothing that a cookie can hold.
      if (row->name == "cookie") form.allow_reserved = true;
    }
  }
  if (node["explode"]) form.explode = node["explode"].is_true();
  return form;
}

}  // namespace

const Schema* read_described_schema(ReadContext context, const Node& schema, const Node& holder) {
  std::vector<const Json*> examples;
  for (const std::string_view keyword : {"example", "x-example"}) {
    if (const Json* example = find_member(*holder.value, keyword)) examples.push_back(example);
  }
  for (const auto& [name, declared] : holder[context.version == 20 ? "x-examples" : "examples"].members()) {
    const auto example = context.library.follow(declared);
    for (const std::string_view keyword : {"value", "dataValue"}) {
      if (const Json* value = example ? find_member(*example->value, keyword) : nullptr)
        examples.push_back(value);
    }
  }
  const Json& prose = member(*holder.value, "description");
  const Schema* compiled = context.graph.compile(schema);
  if (examples.empty() && !prose.is_string()) return compiled;
  Schema& described = context.graph.invent();
  described.all_of = {compiled};
  described.examples = std::move(examples);
  if (prose.is_string()) described.description = string_of(prose);
  return &described;
}

Parameter read_parameter(ReadContext context, const Node& node, std::string name, Location in) {
  Parameter parameter{.name = std::move(name),
                      .in = in,
                      .required = in == Location::path || node["required"].is_true(),
                      .serialization = read_serialization(context, node, in)};
  if (const std::vector<Content> contents = read_contents(context, node["content"]); !contents.empty()) {
    parameter.serialization.media_type = contents.front().media_type;
    parameter.schema = contents.front().schema;
  } else {
    // In 2.0 a parameter is its own schema, and documents of both versions mix the two ways.
    parameter.schema = read_described_schema(context, node["schema"] ? node["schema"] : node, node);
  }
  return parameter;
}

std::vector<Content> read_contents(ReadContext context, const Node& content) {
  std::vector<Content> contents;
  for (const auto& [media_type, declared] : content.members()) {
    const auto referred = context.library.follow(declared);
    if (!referred) context.library.report(referred.problem());
    const Node& media = referred ? *referred : declared;
    Content& entry =
        contents.emplace_back(Content{media_type, read_described_schema(context, media["schema"], media)});
    for (const auto& [field, encoding] : media["encoding"].members()) {
      // One that only lists headers leaves the field as it would be without.
      if (!encoding["style"] && !encoding["explode"] && !encoding["allowReserved"] &&
          !encoding["contentType"])
        continue;
      Serialization& form = entry.fields[field] = read_serialization(context, encoding, Location::query);
      if (!encoding["style"] && !encoding["explode"]) form.media_type = encoding["contentType"].text();
    }
  }
  return contents;
}

}  // namespace unrest
