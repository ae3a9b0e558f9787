#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace unrest::ecma {

constexpr char32_t last_character = 0x10ffff;

struct Range {
  char32_t first = 0;
  char32_t last = 0;

  bool holds(char32_t character) const { return first <= character && character <= last; }
  auto operator<=>(const Range&) const = default;
};

constexpr Range high_surrogates{0xd800, 0xdbff};
constexpr Range low_surrogates{0xdc00, 0xdfff};
constexpr Range surrogates{0xd800, 0xdfff};

using Ranges = std::vector<Range>;

// These return ranges that are in order and apart.
Ranges merged(Ranges ranges);
Ranges complement(const Ranges& ranges);
Ranges intersection(const Ranges& left, const Ranges& right);

constexpr char32_t join_surrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high - high_surrogates.first) << 10) + (low - low_surrogates.first);
}

// What one character of the text may be.
struct CharacterSet {
  Ranges ranges;
  std::string properties;  // as PCRE2 spells them, since it has the Unicode tables: "\p{L}\P{Nd}"
  bool negated = false;    // of ranges and properties together

  static CharacterSet of(char32_t character) { return {.ranges = {{character, character}}}; }

  void add(const CharacterSet& other);  // neither is negated
  bool lies_within(Range range) const;
  // The members, leaving properties aside, and surrogates, which UTF-8 cannot hold.
  Ranges listed_members() const;
};

Ranges line_ends();
// For the letter of \d, \s, \w and \h, and their upper-case opposites.
std::optional<CharacterSet> shorthand_class(char32_t letter);
// For the name in [:alpha:].
std::optional<CharacterSet> posix_class(std::string_view name, bool negated);
// For the name in \p{…}. Whether a script or binary property exists is left to PCRE2.
std::optional<CharacterSet> property_class(std::string_view name, bool negated);

}  // namespace unrest::ecma
