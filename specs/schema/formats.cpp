#include "specs/schema/formats.hpp"

#include "specs/pattern/syntax.hpp"
#include "specs/schema/formats/checks.hpp"

namespace unrest {
namespace format_checks {
namespace {

Conformance uuid(std::string_view text) {
  constexpr std::string_view shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  constexpr std::string_view urn = "urn:uuid:";
  std::string_view bare = text.substr(text.starts_with(urn) ? urn.size() : 0);
  if (bare.starts_with('{') && bare.ends_with('}')) bare = bare.substr(1, bare.size() - 2);
  if (bare.size() == 32 && made_of(bare, is_hex)) return doubtful;
  const auto fits = [](char c, char wanted) { return wanted == 'x' ? is_hex(c) : c == wanted; };
  return worst({required(std::ranges::equal(bare, shape, fits)), expected(bare == text)});
}

Conformance json_pointer(std::string_view text) {
  if (!text.empty() && !text.starts_with('/')) return no;
  const auto bad_escape = [](char first, char second) { return first == '~' && !is_among(second, "01"); };
  return required(!text.ends_with('~') && std::ranges::adjacent_find(text, bad_escape) == text.end());
}

Conformance relative_json_pointer(std::string_view text) {
  const std::string_view levels = take_digits(text);
  if (levels.empty() || (levels.size() > 1 && levels.starts_with('0'))) return no;
  // Only later drafts can move along an array, as in "0+1/name".
  const bool moves = take_one_of(text, "+-");
  if (moves && take_digits(text).empty()) return no;
  return worst({expected(!moves), text == "#" ? yes : json_pointer(text)});
}

// Whether every group, class and escape is complete, as all dialects demand.
bool is_balanced_regex(std::string_view text) {
  std::size_t depth = 0;
  bool in_class = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') {
      if (++at == text.size()) return false;
    } else if (in_class || c == '[') {
      in_class = c != ']';
    } else if (c == '(') {
      ++depth;
    } else if (c == ')' && depth-- == 0) {
      return false;
    }
  }
  return depth == 0 && !in_class;
}

// An API speaks its own language's dialect, so what ECMA-262 alone refuses is only doubtful.
Conformance regular_expression(std::string_view text) {
  const Result<ecma::Syntax> syntax = ecma::parse(text);
  return syntax ? expected(syntax->standard) : worst({doubtful, required(is_balanced_regex(text))});
}

Conformance base64(std::string_view text) {
  std::string joined(text);
  std::erase_if(joined, [](char c) { return c == '\r' || c == '\n'; });
  const std::string_view digits = std::string_view(joined).substr(0, joined.find_last_not_of('=') + 1);
  const std::size_t padding = joined.size() - digits.size();
  const std::size_t due_padding = (4 - digits.size() % 4) % 4;
  const auto is_base64_digit = [](char c) { return is_alphanumeric(c) || is_among(c, "+/-_"); };
  if (!std::ranges::all_of(digits, is_base64_digit) || due_padding == 3) return no;
  if (padding != due_padding) return padding == 0 ? doubtful : no;
  return expected(joined == text && !contains_any(digits, {"-", "_"}));
}

// An international format shares its plain twin's check, which leaves all beyond ASCII in doubt.
constexpr StringFormat string_formats[] = {
    {"date", "an RFC 3339 date", date},
    {"date-time", "an RFC 3339 date and time", date_time},
    {"time", "an RFC 3339 time", time_of_day},
    {"duration", "an ISO 8601 duration", duration},
    {"email", "an e-mail address", email},
    {"idn-email", "an e-mail address", email},
    {"hostname", "a host name", hostname},
    {"idn-hostname", "a host name", hostname},
    {"ipv4", "an IPv4 address", ipv4},
    {"ipv6", "an IPv6 address", ipv6},
    {"uri", "an absolute URI", uri},
    {"url", "a URL", url},
    {"uri-reference", "a URI reference", uri_reference},
    {"iri", "an absolute IRI", uri},
    {"iri-reference", "an IRI reference", uri_reference},
    {"uri-template", "an RFC 6570 URI template", uri_template},
    {"uuid", "a UUID", uuid},
    {"json-pointer", "a JSON Pointer", json_pointer},
    {"relative-json-pointer", "a relative JSON Pointer", relative_json_pointer},
    {"regex", "a regular expression", regular_expression},
    {"byte", "base64 text", base64},
};

}  // namespace
}  // namespace format_checks

std::span<const StringFormat> all_formats() {
  return format_checks::string_formats;
}

const StringFormat* find_format(std::string_view name) {
  for (const StringFormat& format : all_formats()) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

}  // namespace unrest
