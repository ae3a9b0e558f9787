#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace unrest {

// Reads the character at `at` and moves past it. A byte that starts none is skipped and gives nothing.
std::optional<char32_t> next_character(std::string_view text, std::size_t& at);
void append_character(std::string& text, char32_t character);

bool is_utf8(std::string_view text);
// A stray byte counts as one character.
std::size_t count_characters(std::string_view text);
std::string_view first_characters(std::string_view text, std::size_t count);

}  // namespace unrest
