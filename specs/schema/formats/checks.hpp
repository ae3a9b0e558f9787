#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "core/text/text.hpp"
#include "specs/schema/formats.hpp"

// The checks behind the table of formats. Each takes time in proportion to its text.
namespace unrest::format_checks {

using enum Conformance;

// A text conforms only as well as its worst part.
constexpr Conformance worst(std::initializer_list<Conformance> parts) {
  if (has(parts, no)) return no;
  return has(parts, doubtful) ? doubtful : yes;
}
constexpr Conformance required(bool holds) {
  return holds ? yes : no;
}
// For a rule of the standard that practice often ignores.
constexpr Conformance expected(bool holds) {
  return holds ? yes : doubtful;
}

constexpr bool is_hex(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}
constexpr bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}
constexpr bool is_among(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}
// At least one character, and all of that kind.
constexpr bool made_of(std::string_view text, bool (*kind)(char)) {
  return !text.empty() && std::ranges::all_of(text, kind);
}

// These take a piece off the front of `text`.
constexpr bool take_one_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || !is_among(text.front(), characters)) return false;
  text.remove_prefix(1);
  return true;
}
constexpr std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

Conformance date(std::string_view text);
Conformance time_of_day(std::string_view text);
Conformance date_time(std::string_view text);
Conformance duration(std::string_view text);

Conformance ipv4(std::string_view text);
Conformance ipv6(std::string_view text);
Conformance hostname(std::string_view text);
Conformance email(std::string_view text);

Conformance uri(std::string_view text);
Conformance uri_reference(std::string_view text);
Conformance url(std::string_view text);
Conformance uri_template(std::string_view text);

}  // namespace unrest::format_checks
