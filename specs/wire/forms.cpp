#include "specs/wire/forms.hpp"

#include <fmt/format.h>

#include "core/http/media_type.hpp"
#include "core/http/url.hpp"
#include "core/random.hpp"
#include "core/text/text.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

bool holds_files(const Shape& field) {
  return field.is_binary() || field.item(0).is_binary();
}

// Unless the document gives a style, an object is sent as JSON and an array as one field an item.
Serialization field_form(const Content& content, std::string_view name, const Shape& field) {
  const auto declared = content.fields.find(name);
  Serialization form = declared != content.fields.end() ? declared->second : Serialization{};
  const bool styled = declared != content.fields.end() && form.media_type.empty();
  const Types types = field.alternatives().front().likely_types();
  const bool json = syntax_of(form.media_type) == Syntax::json && (types & type::string) == 0;
  const bool object = types != type::any && (types & type::object) != 0;
  form.media_type = !styled && (json || object) ? "application/json" : "";
  form.explode = form.explode || holds_files(field);
  return form;
}

// The fields of one alternative, and those that only the others have.
std::map<std::string, Shape> fields_of(const Shape& chosen, const std::vector<Shape>& alternatives) {
  std::map<std::string, Shape> fields;
  const auto add = [&](const Shape& alternative) {
    for (const std::string& name : alternative.property_names()) {
      if (!fields.contains(name)) fields.emplace(name, alternative.property(name));
    }
  };
  add(chosen);
  std::ranges::for_each(alternatives, add);
  return fields;
}

std::map<std::string, Shape> fields_to_write(const Content& content, const Json& value) {
  const std::vector<Shape> alternatives = Shape::of(content.schema).alternatives();
  const Shape& chosen = *std::ranges::min_element(
      alternatives, {}, [&](const Shape& shape) { return fit_of(shape.roots, value, Role::request); });
  std::map<std::string, Shape> fields = fields_of(chosen, alternatives);
  for (const auto& [name, item] : members_of(value)) {
    if (!fields.contains(name)) fields.emplace(name, chosen.property(name));
  }
  return fields;
}

Decoded read_fields(const Content& content, const Shape& chosen, const std::map<std::string, Shape>& fields,
                    NamedValues pairs, Escaping escaping) {
  std::set<std::string> names;
  for (const auto& [name, shape] : fields) names.insert(name);
  Decoded body{Json::object()};
  const auto take = [&](const std::string& name, const Shape& shape) {
    const Serialization form = field_form(content, name, shape);
    Decoded field = decode_pairs({name, form, escaping}, shape, pairs, names);
    if (field.value) (*body.value)[name] = std::move(*field.value);
    if (!field.doubt.empty()) body.doubt = "has a field, " + name + ", that " + field.doubt;
  };
  for (const auto& [name, shape] : fields) take(name, shape);
  for (const auto& [name, text] : NamedValues(pairs)) {
    const std::string plain = escaping == Escaping::none ? name : decode_query_text(name);
    take(plain, chosen.property(plain));
  }
  if (!pairs.empty()) body.doubt = "has a field that is not in its declared style";
  return body;
}

// Keeps the reading that does the sender most justice.
Decoded decode_fields(const Content& content, const NamedValues& pairs, Escaping escaping) {
  const std::vector<Shape> alternatives = Shape::of(content.schema).alternatives();
  Decoded best;
  Fit best_fit = Fit::no;
  for (const Shape& chosen : alternatives) {
    Decoded body = read_fields(content, chosen, fields_of(chosen, alternatives), pairs, escaping);
    const Fit fit = body.doubt.empty() ? fit_of({content.schema}, body.value.value_or(nullptr), Role::request)
                                       : Fit::maybe;
    if (fit == Fit::yes) return body;
    if (!best.value || fit < best_fit) std::tie(best, best_fit) = std::pair(std::move(body), fit);
  }
  return best;
}

std::string part_name(std::string_view head) {
  for (const std::string& line : split(head, "\r\n")) {
    if (equal_ignoring_case(cut(line, ":").first, "Content-Disposition"))
      return header_parameter(line, "name");
  }
  return "";
}

std::string part_head(const std::string& name, const std::string& type, const std::string& file_name) {
  const std::string quoted =
      replace_all(replace_all(replace_all(name, "\"", "%22"), "\r", "%0D"), "\n", "%0A");
  return "Content-Disposition: form-data; name=\"" + quoted + "\"" +
         (file_name.empty() ? "" : "; filename=\"" + file_name + "\"") +
         (type.empty() ? "" : "\r\nContent-Type: " + type) + "\r\n\r\n";
}

// The first that the field's encoding lists, if any.
std::string declared_part_type(const Content& content, const std::string& name) {
  const auto declared = content.fields.find(name);
  if (declared == content.fields.end()) return "";
  return std::string(trim(cut(declared->second.media_type, ",").first));
}

// The declared type, where it is true of what we write.
std::string field_part_type(const std::string& declared, bool json) {
  const Syntax syntax = syntax_of(declared);
  const bool suits = json ? syntax == Syntax::json : syntax == Syntax::text || syntax == Syntax::xml;
  if (suits && !has(declared, '*') && is_header_value(declared)) return declared;
  return json ? "application/json" : "";
}

std::string file_part(const Content& content, const std::string& name, const Shape& field,
                      const std::string& bytes) {
  std::string type = declared_part_type(content, name);
  for (const Schema* part : field.parts) {
    if (type.empty()) type = part->content_media_type;
  }
  const FileType recognised = file_type_of(bytes);
  if (has(type, '*')) type = recognised.media_type;
  if (type.empty() || !is_header_value(type)) type = "application/octet-stream";
  return part_head(name, type, "sample." + recognised.extension) + bytes;
}

}  // namespace

FileType file_type_of(std::string_view bytes) {
  constexpr std::string_view signatures[][3] = {
      {"\x89PNG", "image/png", "png"},      {"\xff\xd8\xff", "image/jpeg", "jpg"},
      {"GIF8", "image/gif", "gif"},         {"%PDF", "application/pdf", "pdf"},
      {"PK\x03", "application/zip", "zip"}, {"<svg", "image/svg+xml", "svg"}};
  for (const auto& [start, type, extension] : signatures) {
    if (bytes.starts_with(start)) return {std::string(type), std::string(extension)};
  }
  return {"application/octet-stream", has(bytes, '\0') ? "bin" : "txt"};
}

std::string encode_form(const Content& content, const Json& value) {
  if (!value.is_object()) return scalar_text(value);
  std::map<std::string, Shape> fields = fields_to_write(content, value);
  std::vector<std::string> assignments;
  for (const auto& [name, item] : members_of(value)) {
    const Serialization form = field_form(content, name, fields[name]);
    for (const auto& [key, text] : encode_pairs({name, form, Escaping::query}, item))
      assignments.push_back(key + "=" + text);
  }
  return join(assignments, "&");
}

Decoded decode_form(const Content& content, std::string_view bytes) {
  if ((Shape::of(content.schema).likely_types() & type::object) == 0)
    return {std::string(bytes), "is a form, but its schema is no object"};
  return decode_fields(content, split_query(bytes), Escaping::query);
}

EncodedBody encode_multipart(const Content& content, const std::string& media_type, const Json& value) {
  std::map<std::string, Shape> fields = fields_to_write(content, value);
  std::vector<std::string> parts;
  for (const auto& [name, item] : members_of(value)) {
    const Shape& field = fields[name];
    const Serialization form = field_form(content, name, field);
    const std::string declared = declared_part_type(content, name);
    // From 3.1 on, the type in its encoding may be all that marks a file.
    const bool typed_as_file = !declared.empty() && syntax_of(declared) == Syntax::binary;
    for (const auto& [key, text] : encode_pairs({name, form, Escaping::none}, item)) {
      const bool json =
          !form.media_type.empty() || (item.is_array() && !item.empty() && item[0].is_structured());
      parts.push_back(holds_files(field) || (typed_as_file && !json)
                          ? file_part(content, key, field, text)
                          : part_head(key, field_part_type(declared, json), "") + text);
    }
  }
  // Made from the content, which therefore cannot hold it.
  const std::string boundary = fmt::format("unrest{:016x}", stable_hash(join(parts, "")));
  std::string bytes;
  for (const std::string& part : parts) bytes += fmt::format("--{}\r\n{}\r\n", boundary, part);
  return {media_type + "; boundary=" + boundary, bytes + "--" + boundary + "--\r\n"};
}

Decoded decode_multipart(const Content& content, const std::string& boundary, std::string_view bytes) {
  const std::vector<std::string> sections = split("\r\n" + std::string(bytes), "\r\n--" + boundary);
  if (boundary.empty() || sections.size() < 2) return {};
  if (!sections.back().starts_with("--"))
    return {std::nullopt, "lacks its closing delimiter, which some servers forgive"};
  NamedValues pairs;
  for (std::size_t i = 1; i + 1 < sections.size(); ++i) {
    const auto [head, text] = cut(sections[i], "\r\n\r\n");
    pairs.emplace_back(part_name(head), text);
  }
  Decoded body = decode_fields(content, pairs, Escaping::none);
  if (pairs.empty()) body.doubt = "has no parts";
  if (std::ranges::any_of(pairs,
                          [](const NamedValue& part) { return contains_any(part.first, {"%", "\\"}); }))
    body.doubt = "has a part whose name servers unescape in different ways";
  if ((Shape::of(content.schema).likely_types() & type::object) == 0)
    body.doubt = "is a form, but its schema is no object";
  return body;
}

}  // namespace unrest
