#pragma once

#include <optional>
#include <string>
#include <string_view>

// UTF-16 code units, as files and \u escapes hold them.
namespace unrest {

std::optional<char32_t> join_surrogates(char32_t high, char32_t low);
// What is no character, such as half a surrogate pair, becomes U+FFFD.
void append_code_unit(std::string& text, char32_t unit);

// Appends the character of the \uXXXX escape, or pair of them, that `escape` starts with. Returns the
// length that was read, which is 0 if it is malformed. Its first byte stands for the backslash.
std::size_t append_unicode_escape(std::string& text, std::string_view escape);

}  // namespace unrest
