#include "core/text/utf8.hpp"

#include <bit>

namespace unrest {

std::optional<char32_t> next_character(std::string_view text, std::size_t& at) {
  const auto lead = static_cast<unsigned char>(text[at++]);
  if (lead < 0x80) return lead;
  const auto more = static_cast<std::size_t>(std::countl_one(lead)) - 1;
  if (more < 1 || more > 3 || at + more > text.size()) return std::nullopt;
  char32_t character = lead & (0x3fU >> more);
  for (const char byte : text.substr(at, more)) {
    if ((byte & 0xc0) != 0x80) return std::nullopt;
    character = (character << 6) | static_cast<char32_t>(byte & 0x3f);
  }
  constexpr char32_t least[] = {0, 0x80, 0x800, 0x10000};
  const bool surrogate = character >= 0xd800 && character <= 0xdfff;
  if (character < least[more] || character > 0x10ffff || surrogate) return std::nullopt;
  at += more;
  return character;
}

void append_character(std::string& text, char32_t character) {
  constexpr char32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
  const int more = int{character >= 0x80} + int{character >= 0x800} + int{character >= 0x10000};
  text += static_cast<char>(leads[more] | (character >> (6 * more)));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((character >> (6 * i)) & 0x3f));
}

bool is_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (static_cast<unsigned char>(text[at]) < 0x80) {
      ++at;  // most text is ASCII, and this is several times quicker
    } else if (!next_character(text, at)) {
      return false;
    }
  }
  return true;
}

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); ++count) next_character(text, at);
  return count;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t at = 0;
  for (; count > 0 && at < text.size(); --count) next_character(text, at);
  return text.substr(0, at);
}

}  // namespace unrest
