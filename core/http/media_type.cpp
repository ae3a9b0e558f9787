#include "core/http/media_type.hpp"

#include "core/text/text.hpp"

namespace unrest {

std::string media_essence(std::string_view content_type) {
  return lower(trim(cut(content_type, ";").first));
}

std::string header_parameter(std::string_view header, std::string_view name) {
  for (std::string_view rest = cut(header, ";").second; !rest.empty();) {
    const auto [key, tail] = cut(rest, "=");
    const bool quoted = tail.starts_with('"');
    const auto [value, after] = quoted ? cut(tail.substr(1), "\"") : cut(tail, ";");
    if (equal_ignoring_case(trim(key), name)) return std::string(quoted ? value : trim(value));
    rest = quoted ? cut(after, ";").second : after;
  }
  return "";
}

Syntax syntax_of(std::string_view content_type) {
  const std::string type = media_essence(content_type);
  if (type.ends_with("/json") || type.ends_with("+json")) return Syntax::json;
  if (type.ends_with("/xml") || type.ends_with("+xml")) return Syntax::xml;
  if (type == "application/x-www-form-urlencoded") return Syntax::form;
  if (type.starts_with("multipart/")) return Syntax::multipart;
  return type.starts_with("text/") ? Syntax::text : Syntax::binary;
}

int media_fit(std::string_view declared, std::string_view actual) {
  const std::string range = media_essence(declared);
  const std::string type = media_essence(actual);
  if (range == type) return 3;
  if (range == "*/*" || range == "*") return 1;
  const auto [before, after] = cut(range, "*");
  return has(range, '*') && type.starts_with(before) && type.ends_with(after) ? 2 : 0;
}

}  // namespace unrest
