#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Letter case and character classes are ASCII only, whatever the locale.
namespace unrest {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool is_letter(char c) {
  return is_upper(c) || (c >= 'a' && c <= 'z');
}
constexpr bool is_alphanumeric(char c) {
  return is_letter(c) || is_digit(c);
}
constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
constexpr bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}
bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);

template <class Items, class Item>
constexpr bool has(const Items& items, const Item& item) {
  return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

template <class Item>
void add_once(std::vector<Item>& items, const std::type_identity_t<Item>& item) {
  if (!has(items, item)) items.push_back(item);
}

std::string lower(std::string_view text);
std::string upper(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);
std::string_view trim(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// What stands before and after the first separator; without one, the text and nothing.
std::pair<std::string_view, std::string_view> cut(std::string_view text, std::string_view separator);
// Keeps empty pieces, so an empty text gives one.
std::vector<std::string> split(std::string_view text, std::string_view separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

// The whole text must be the number.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

// At most `limit` characters, ending in an ellipsis where it was cut.
std::string shorten(std::string_view text, std::size_t limit);
// One line that is safe for a terminal: control characters and broken UTF-8 become escapes.
std::string printable(std::string_view text);
// "1 fault", "1,200 faults".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace unrest
