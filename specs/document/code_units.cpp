#include "specs/document/code_units.hpp"

#include <charconv>
#include <cstdint>

#include "core/text/utf8.hpp"

namespace unrest {
namespace {

constexpr std::size_t unicode_escape_length = 6;

std::optional<char32_t> escaped_unit(std::string_view escape) {
  if (escape.size() < unicode_escape_length || escape[1] != 'u') return std::nullopt;
  std::uint16_t unit = 0;
  const char* end = escape.data() + unicode_escape_length;
  if (std::from_chars(escape.data() + 2, end, unit, 16).ptr != end) return std::nullopt;
  return unit;
}

}  // namespace

std::optional<char32_t> join_surrogates(char32_t high, char32_t low) {
  if (high < 0xd800 || high > 0xdbff || low < 0xdc00 || low > 0xdfff) return std::nullopt;
  return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
}

void append_code_unit(std::string& text, char32_t unit) {
  const bool is_character = unit < 0xd800 || (unit > 0xdfff && unit <= 0x10ffff);
  append_character(text, is_character ? unit : U'\ufffd');
}

std::size_t append_unicode_escape(std::string& text, std::string_view escape) {
  const auto first = escaped_unit(escape);
  if (!first) return 0;
  const std::string_view rest = escape.substr(unicode_escape_length);
  const auto second = rest.starts_with(escape[0]) ? escaped_unit(rest) : std::nullopt;
  const auto joined = join_surrogates(*first, second.value_or(0));
  append_code_unit(text, joined.value_or(*first));
  return joined ? 2 * unicode_escape_length : unicode_escape_length;
}

}  // namespace unrest
