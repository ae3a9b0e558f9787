#include "specs/schema/formats/checks.hpp"

namespace unrest::format_checks {
namespace {

bool has_sound_escapes(std::string_view text) {
  for (std::size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%', at + 1)) {
    if (at + 2 >= text.size() || !made_of(text.substr(at + 1, 2), is_hex)) return false;
  }
  return true;
}

// Browsers and most libraries leave some characters unescaped that RFC 3986 forbids.
Conformance uri_part(std::string_view text, std::string_view delimiters) {
  Conformance result = required(has_sound_escapes(text));
  for (const char c : text) {
    if (is_alphanumeric(c) || is_among(c, "-._~!$&'()*+,;=%") || is_among(c, delimiters)) continue;
    if (is_ascii(c) && !is_among(c, "[]{}|^`#@")) return no;
    result = worst({result, doubtful});
  }
  return result;
}

Conformance uri_host(std::string_view text) {
  if (!text.starts_with('[')) return worst({uri_part(text, ""), required(!contains_any(text, {"[", "]"}))});
  if (!text.ends_with(']')) return no;
  const std::string_view address = text.substr(1, text.size() - 2);
  const bool future_version = address.starts_with('v') || address.starts_with('V');
  return future_version ? worst({doubtful, uri_part(address, ":")}) : ipv6(address);
}

Conformance uri_authority(std::string_view text) {
  const std::size_t host_start = text.rfind('@') + 1;
  const std::string_view user = text.substr(0, host_start == 0 ? 0 : host_start - 1);
  const std::string_view place = text.substr(host_start);
  const std::size_t colon = place.ends_with(']') ? std::string_view::npos : place.rfind(':');
  const std::string_view port = colon == std::string_view::npos ? "" : place.substr(colon + 1);
  return worst(
      {uri_part(user, ":"), uri_host(place.substr(0, colon)), required(std::ranges::all_of(port, is_digit))});
}

bool has_scheme(std::string_view text) {
  const std::size_t end = text.find_first_of(":/?#");
  return end != std::string_view::npos && text[end] == ':';
}

bool is_scheme(std::string_view text) {
  return made_of(text, [](char c) { return is_alphanumeric(c) || is_among(c, "+-."); }) && is_letter(text[0]);
}

// "name", "name*" or "name:12". RFC 6570 has no hyphen in a name, but many templates do.
Conformance template_variable(std::string_view text) {
  const bool has_prefix = contains(text, ":");
  const auto [name, prefix] = has_prefix ? cut(text, ":") : cut(text, "*");
  const bool sound_modifier =
      has_prefix ? made_of(prefix, is_digit) && prefix.size() <= 4 && prefix[0] != '0' : prefix.empty();
  const bool sound_name = made_of(name, [](char c) { return is_alphanumeric(c) || is_among(c, "_%.-$"); }) &&
                          !name.starts_with('.') && !name.ends_with('.') && !contains(name, "..");
  return worst({required(sound_modifier && sound_name), expected(!contains_any(name, {"-", "$"}))});
}

Conformance template_expression(std::string_view text) {
  take_one_of(text, "+#./;?&");
  Conformance result = yes;
  for (const std::string& variable : split(text, ",")) result = worst({result, template_variable(variable)});
  return result;
}

}  // namespace

Conformance uri_reference(std::string_view text) {
  if (has_scheme(text)) {
    const auto [scheme, rest] = cut(text, ":");
    if (!is_scheme(scheme)) return no;
    text = rest;
  }
  Conformance authority = yes;
  if (text.starts_with("//")) {
    const std::size_t end = std::min(text.find_first_of("/?#", 2), text.size());
    authority = uri_authority(text.substr(2, end - 2));
    text.remove_prefix(end);
  }
  const auto [target, fragment] = cut(text, "#");
  return worst({authority, uri_part(target, ":@/?"), uri_part(fragment, ":@/?")});
}

Conformance uri(std::string_view text) {
  return worst({uri_reference(text), required(has_scheme(text))});
}

// No standard defines this format, and documents use it for paths too.
Conformance url(std::string_view text) {
  return worst({uri_reference(text), expected(has_scheme(text))});
}

Conformance uri_template(std::string_view text) {
  Conformance result = required(has_sound_escapes(text));
  while (!text.empty() && result != no) {
    const auto [literal, rest] = cut(text, "{");
    if (contains(literal, "}") || (literal.size() < text.size() && !contains(rest, "}"))) return no;
    result = worst({result, uri_part(literal, ":@/?#[]")});
    if (rest.empty()) break;
    const auto [expression, after] = cut(rest, "}");
    result = worst({result, template_expression(expression)});
    text = after;
  }
  return result;
}

}  // namespace unrest::format_checks
