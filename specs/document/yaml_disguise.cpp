#include "specs/document/yaml_disguise.hpp"

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "specs/document/code_units.hpp"

namespace unrest {
namespace {

constexpr std::string_view undisguised = "?{}\\";
constexpr std::string_view disguises = "\xf8\xf9\xfa\xfb";

void disguise(char& c) {
  c = disguises[undisguised.find(c)];
}

bool starts_surrogate_escape(std::string_view text) {
  return text.size() > 3 && text[1] == 'u' && has(std::string_view("dD"), text[2]) &&
         has(std::string_view("89abcdefABCDEF"), text[3]);
}

}  // namespace

std::string disguise_for_yaml(std::string_view text) {
  std::string result(text);
  for (std::size_t at = 1; at < text.size(); ++at) {
    const char before = text[at - 1];
    if (text[at] == '?') {
      if (!has(std::string_view(" \t\n[{,"), before)) disguise(result[at]);
    } else if (text[at] == '{' && (before == '$' || before == '/')) {
      const std::size_t end = text.find_first_of("{}[], \n\"'\\", at + 1);
      if (end == std::string_view::npos || text[end] != '}') continue;
      disguise(result[at]);
      disguise(result[end]);
    } else if (text[at] == '\\') {
      if (starts_surrogate_escape(text.substr(at))) disguise(result[at]);
      ++at;
    }
  }
  return result;
}

std::string undisguise_scalar(std::string_view scalar, bool double_quoted) {
  if (is_utf8(scalar)) return std::string(scalar);
  std::string text;
  for (std::size_t at = 0; at < scalar.size();) {
    const std::size_t start = at;
    if (const auto character = next_character(scalar, at)) {
      append_character(text, *character);
    } else if (const std::size_t kind = disguises.find(scalar[start]); kind == std::string_view::npos) {
      append_character(text, static_cast<unsigned char>(scalar[start]));
    } else {
      const bool is_escape = double_quoted && undisguised[kind] == '\\';
      const std::size_t length = is_escape ? append_unicode_escape(text, scalar.substr(start)) : 0;
      if (length == 0) text += undisguised[kind];
      at = std::max(at, start + length);
    }
  }
  return text;
}

}  // namespace unrest
