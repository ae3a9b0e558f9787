#include "examples/demo/input.hpp"

#include <span>

#include "core/http/media_type.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"

namespace unrest::demo {
namespace {

// Every value that the request gives for the parameter.
std::vector<std::string> parameter_texts(const Request& request, const Route& route, const Json& parameter) {
  const std::string name = text_member(parameter, "name");
  const std::string place = text_member(parameter, "in");
  if (place == "path") return {route.values.at(name)};
  std::vector<std::string> texts;
  if (place == "header") {
    for (const auto& [key, value] : request.headers) {
      if (equal_ignoring_case(key, name)) texts.emplace_back(trim(value));
    }
  } else {
    for (const auto& [key, value] : split_query(cut(request.url, "?").second)) {
      if (decode_query_text(key) == name) texts.push_back(decode_query_text(value));
    }
  }
  return texts;
}

// Numbers and booleans are written as in JSON. Any other text stays text, which such a schema refuses.
Json typed_parameter(const std::string& text, const Json& schema) {
  const auto in_scalar = [](char c) { return is_alphanumeric(c) || c == '-' || c == '+' || c == '.'; };
  if (member(schema, "type") == "string" || !std::ranges::all_of(text, in_scalar)) return text;
  return parse_json(text).value.value_or(Json(text));
}

std::optional<Json> read_parameter(const Json& parameter, const std::vector<std::string>& texts,
                                   Violations& violations) {
  const std::string name = text_member(parameter, "name");
  const Json& schema = resolved(member(parameter, "schema"));
  if (texts.size() == 1) return validated(typed_parameter(texts.front(), schema), schema, name, violations);
  if (texts.size() > 1) violations.push_back({name, "must be given only once"});
  if (const Json* fallback = find_member(schema, "default")) return *fallback;
  return std::nullopt;
}

std::optional<std::string> form_part_name(std::string_view head) {
  for (const std::string& line : split(head, "\r\n")) {
    const auto [name, value] = cut(line, ":");
    if (equal_ignoring_case(name, "Content-Disposition")) return header_parameter(value, "name");
  }
  return std::nullopt;
}

Result<Json> parse_form_parts(std::string_view body, const std::string& boundary) {
  if (boundary.empty()) return Problem{.message = "its Content-Type has no boundary"};
  const std::vector<std::string> pieces = split("\r\n" + std::string(body), "\r\n--" + boundary);
  Json fields = Json::object();
  for (const std::string& piece : std::span(pieces).subspan(1)) {
    if (piece.starts_with("--")) return fields;
    const auto [head, content] = cut(piece, "\r\n\r\n");
    const std::optional<std::string> name = form_part_name(head);
    if (!name) return Problem{.message = "a part has no Content-Disposition"};
    // Several parts of one name are a list, and no field of the shop's may be one.
    fields[*name] = fields.contains(*name) ? Json::array() : Json(content);
  }
  return Problem{.message = "the closing boundary is missing"};
}

}  // namespace

Json read_parameters(const Request& request, const Route& route, const Json& operation,
                     Violations& violations) {
  Json values = Json::object();
  for (const Json* owner : {route.item, &operation}) {
    for (const Json& entry : elements_of(member(*owner, "parameters"))) {
      const Json& parameter = resolved(entry);
      auto value = read_parameter(parameter, parameter_texts(request, route, parameter), violations);
      if (value) values[text_member(parameter, "name")] = std::move(*value);
    }
  }
  return values;
}

Result<Json> parse_body(std::string_view body, std::string_view content_type) {
  if (syntax_of(content_type) == Syntax::multipart) {
    return parse_form_parts(body, header_parameter(content_type, "boundary"));
  }
  ParsedJson parsed = parse_json(body);
  if (parsed.value) return std::move(*parsed.value);
  return Problem{.message = parsed.beyond_limits ? "it is beyond the parser's limits" : "it is not JSON"};
}

}  // namespace unrest::demo
