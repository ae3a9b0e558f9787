#include "specs/pattern/character_set.hpp"

#include <algorithm>

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest::ecma {
namespace {

using namespace std::string_view_literals;

// Each range is written as its two ends.
constexpr std::pair<std::string_view, std::u32string_view> posix_classes[] = {
    {"alnum", U"09AZaz"},
    {"alpha", U"AZaz"},
    {"ascii", U"\0\x7f"sv},
    {"blank", U"\t\t  "},
    {"cntrl", U"\0\x1f\x7f\x7f"sv},
    {"digit", U"09"},
    {"graph", U"!~"},
    {"lower", U"az"},
    {"print", U" ~"},
    {"punct", U"!/:@[`{~"},
    {"space", U"\t\r  "},
    {"upper", U"AZ"},
    {"word", U"09AZ__az"},
    {"xdigit", U"09AFaf"},
};

constexpr std::pair<char32_t, std::u32string_view> shorthand_classes[] = {
    {'d', U"09"},
    {'w', U"09AZ__az"},
    {'s',
     U"\t\r  \xa0\xa0\x1680\x1680\x2000\x200a\x2028\x2029\x202f\x202f\x205f\x205f\x3000\x3000\xfeff\xfeff"},
    {'h', U"\t\t  \xa0\xa0\x1680\x1680\x180e\x180e\x2000\x200a\x202f\x202f\x205f\x205f\x3000\x3000"},
};

// PCRE2 knows general categories by their short names only.
constexpr std::pair<std::string_view, std::string_view> general_categories[] = {
    {"letter", "L"},
    {"casedletter", "L&"},
    {"lc", "L&"},
    {"uppercaseletter", "Lu"},
    {"lowercaseletter", "Ll"},
    {"titlecaseletter", "Lt"},
    {"modifierletter", "Lm"},
    {"otherletter", "Lo"},
    {"mark", "M"},
    {"combiningmark", "M"},
    {"nonspacingmark", "Mn"},
    {"spacingmark", "Mc"},
    {"enclosingmark", "Me"},
    {"number", "N"},
    {"decimalnumber", "Nd"},
    {"digit", "Nd"},
    {"letternumber", "Nl"},
    {"othernumber", "No"},
    {"punctuation", "P"},
    {"punct", "P"},
    {"connectorpunctuation", "Pc"},
    {"dashpunctuation", "Pd"},
    {"openpunctuation", "Ps"},
    {"closepunctuation", "Pe"},
    {"initialpunctuation", "Pi"},
    {"finalpunctuation", "Pf"},
    {"otherpunctuation", "Po"},
    {"symbol", "S"},
    {"mathsymbol", "Sm"},
    {"currencysymbol", "Sc"},
    {"modifiersymbol", "Sk"},
    {"othersymbol", "So"},
    {"separator", "Z"},
    {"spaceseparator", "Zs"},
    {"lineseparator", "Zl"},
    {"paragraphseparator", "Zp"},
    {"other", "C"},
    {"control", "Cc"},
    {"cntrl", "Cc"},
    {"format", "Cf"},
    {"surrogate", "Cs"},
    {"privateuse", "Co"},
    {"unassigned", "Cn"},
};

CharacterSet set_between(std::u32string_view ends, bool negated) {
  Ranges ranges;
  for (std::size_t at = 0; at < ends.size(); at += 2) ranges.push_back({ends[at], ends[at + 1]});
  return {.ranges = negated ? complement(ranges) : ranges};
}

CharacterSet set_with_property(const std::string& name, bool negated) {
  return {.properties = (negated ? "\\P{" : "\\p{") + name + "}"};
}

}  // namespace

Ranges merged(Ranges ranges) {
  std::ranges::sort(ranges);
  Ranges result;
  for (const Range range : ranges) {
    if (result.empty() || range.first > result.back().last + 1) result.push_back(range);
    result.back().last = std::max(result.back().last, range.last);
  }
  return result;
}

Ranges complement(const Ranges& ranges) {
  Ranges gaps;
  char32_t next = 0;
  for (const Range range : merged(ranges)) {
    if (range.first > next) gaps.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= last_character) gaps.push_back({next, last_character});
  return gaps;
}

Ranges intersection(const Ranges& left, const Ranges& right) {
  Ranges outside = complement(left);
  for (const Range range : complement(right)) outside.push_back(range);
  return complement(outside);
}

void CharacterSet::add(const CharacterSet& other) {
  ranges.insert(ranges.end(), other.ranges.begin(), other.ranges.end());
  properties += other.properties;
}

bool CharacterSet::lies_within(Range range) const {
  return !negated && properties.empty() && !ranges.empty() && std::ranges::all_of(ranges, [&](Range own) {
    return range.holds(own.first) && range.holds(own.last);
  });
}

Ranges CharacterSet::listed_members() const {
  Ranges outside = negated ? ranges : complement(ranges);
  outside.push_back(surrogates);
  return complement(outside);
}

Ranges line_ends() {
  return {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}};
}

std::optional<CharacterSet> shorthand_class(char32_t letter) {
  for (const auto& [name, ends] : shorthand_classes) {
    if (letter == name || letter == name - 'a' + 'A') return set_between(ends, letter != name);
  }
  return std::nullopt;
}

std::optional<CharacterSet> posix_class(std::string_view name, bool negated) {
  for (const auto& [known, ends] : posix_classes) {
    if (name == known) return set_between(ends, negated);
  }
  return std::nullopt;
}

std::optional<CharacterSet> property_class(std::string_view name, bool negated) {
  // Java's names for ASCII classes. Alpha, Lower and Upper are ECMA-262's too, and keep its wider meaning.
  if (is_one_of(name, {"Alnum", "ASCII", "Blank", "Cntrl", "Digit", "Graph", "Print", "Punct", "Space",
                       "Word", "XDigit"})) {
    return posix_class(lower(name), negated);
  }
  if (is_one_of(name, {"InBasicLatin", "IsBasicLatin"})) return posix_class("ascii", negated);
  if (name == "Assigned") return set_with_property("Cn", !negated);
  if (name == "L&") return set_with_property("L&", negated);
  if (name.starts_with("Is")) name.remove_prefix(2);

  const auto [key, value] = contains(name, "=") ? cut(name, "=") : std::pair("gc"sv, name);
  const std::string kind = plain_name(key);
  const std::string plain = plain_name(value);
  if (plain.empty()) return std::nullopt;
  if (is_one_of(kind, {"sc", "script"})) return set_with_property("sc:" + plain, negated);
  if (is_one_of(kind, {"scx", "scriptextensions"})) return set_with_property("scx:" + plain, negated);
  if (!is_one_of(kind, {"gc", "generalcategory"})) return std::nullopt;
  for (const auto& [long_name, short_name] : general_categories) {
    if (plain == long_name) return set_with_property(std::string(short_name), negated);
  }
  return set_with_property(plain, negated);
}

}  // namespace unrest::ecma
