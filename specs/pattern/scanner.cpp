#include "specs/pattern/scanner.hpp"

#include <charconv>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace unrest::ecma {
namespace {

// Larger numbers are read as this one, which no text reaches.
constexpr std::size_t max_written_number = std::size_t{1} << 40;

std::optional<char32_t> only_member(const CharacterSet& set) {
  if (set.ranges.size() != 1 || set.ranges[0].first != set.ranges[0].last) return std::nullopt;
  return set.ranges[0].first;
}

bool has_end_within(const CharacterSet& set, Range range) {
  return std::ranges::any_of(set.ranges,
                             [&](Range own) { return range.holds(own.first) || range.holds(own.last); });
}

}  // namespace

bool Scanner::take(std::string_view text) {
  if (!sees(text)) return false;
  at_ += text.size();
  return true;
}

bool Scanner::take_foreign(std::string_view text) {
  if (sees(text)) note_foreign();
  return take(text);
}

std::string_view Scanner::take_until(std::string_view closer) {
  if (!contains(rest(), closer)) fail("a " + std::string(closer) + " is missing", "add it");
  const std::string_view text = cut(rest(), closer).first;
  at_ += text.size() + closer.size();
  return text;
}

char32_t Scanner::take_character() {
  if (done()) fail("the pattern ends too early", "complete its last escape or class");
  const std::optional<char32_t> character = next_character(source_, at_);
  if (!character) fail("the pattern is not UTF-8", "save the document as UTF-8");
  return *character;
}

void Scanner::fail(const std::string& message, const std::string& remedy) const {
  const std::size_t place = count_characters(source_.substr(0, at_));
  throw Fatal(
      {.message = message + " (near character " + std::to_string(std::max<std::size_t>(place, 1)) + ")",
       .remedy = remedy});
}

std::optional<std::size_t> Scanner::take_number(int base, std::size_t least_digits, std::size_t most_digits) {
  const std::string_view digits = rest().substr(0, most_digits);
  std::size_t number = max_written_number;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), number, base).ptr;
  const auto length = static_cast<std::size_t>(end - digits.data());
  if (length < least_digits) return std::nullopt;
  at_ += length;
  return std::min(number, max_written_number);
}

std::optional<Extent> Scanner::take_quantifier() {
  if (take("*")) return Extent{0, unbounded};
  if (take("+")) return Extent{1, unbounded};
  if (take("?")) return Extent{0, 1};
  return take_counts();
}

// A brace that opens no count is an ordinary character. "{,3}" is "{0,3}", as in Python and Ruby.
std::optional<Extent> Scanner::take_counts() {
  const std::size_t start = at_;
  if (!take("{")) return std::nullopt;
  const std::optional<std::size_t> min = take_number(10, 1, unbounded);
  const std::optional<std::size_t> max = take(",") ? take_number(10, 1, unbounded) : min;
  if ((!min && !max) || !take("}")) {
    at_ = start;
    return std::nullopt;
  }
  if (!min) note_foreign();
  const Extent count{min.value_or(0), max.value_or(unbounded)};
  if (count.min > count.max) fail("a repeat's counts are out of order", "put the smaller one first");
  return count;
}

std::optional<std::size_t> Scanner::take_group_number(std::size_t most) {
  const std::size_t start = at_;
  const std::optional<std::size_t> number = sees("0") ? std::nullopt : take_number(10, 1, unbounded);
  if (number && *number <= most) return number;
  at_ = start;
  return std::nullopt;
}

CharacterSet Scanner::take_escape() {
  const bool plain_null = sees("0") && (rest().size() == 1 || !is_digit(rest()[1]));
  if (const auto octal = take_number(8, 1, rest() < "4" ? 3 : 2)) {
    if (!plain_null) note_foreign();
    return CharacterSet::of(static_cast<char32_t>(*octal));
  }
  const char32_t letter = take_character();
  if (letter == 'p' || letter == 'P') return take_property(letter == 'P');
  if (std::u32string_view(U"ahHe").find(letter) != std::u32string_view::npos) note_foreign();
  if (auto set = shorthand_class(letter)) return *std::move(set);
  if (const auto code = take_code(letter)) return CharacterSet::of(*code);
  if (letter < 0x80 && is_alphanumeric(static_cast<char>(letter))) note_foreign();
  return CharacterSet::of(letter);
}

std::optional<char32_t> Scanner::take_code(char32_t letter) {
  switch (letter) {
    case 'a': return U'\a';
    case 'b': return U'\b';
    case 'e': return U'\x1b';
    case 'f': return U'\f';
    case 'n': return U'\n';
    case 'r': return U'\r';
    case 't': return U'\t';
    case 'v': return U'\v';
    case 'u': return take_unicode_code();
    case 'x':
      if (const auto code = take_number(16, 2, 2)) return static_cast<char32_t>(*code);
      note_foreign();
      return take_braced_code();
    case 'c':
      if (done() || !is_letter(rest()[0]))
        fail("\\c is not followed by a letter", "write the character as \\xHH");
      return take_character() % 32;
    default: return std::nullopt;
  }
}

std::optional<char32_t> Scanner::take_braced_code() {
  if (!take("{")) return std::nullopt;
  const std::optional<std::size_t> code = take_number(16, 1, unbounded);
  if (!code || *code > last_character || !take("}")) {
    fail("an escape names no character", "write a hexadecimal code up to 10FFFF between the braces");
  }
  return static_cast<char32_t>(*code);
}

std::optional<char32_t> Scanner::take_unicode_code() {
  const std::optional<std::size_t> number = take_number(16, 4, 4);
  if (!number) return take_braced_code();
  const auto code = static_cast<char32_t>(*number);
  const std::size_t end = at_;
  if (joins_surrogates_ && high_surrogates.holds(code) && take("\\u")) {
    const auto low = static_cast<char32_t>(take_number(16, 4, 4).value_or(0));
    if (low_surrogates.holds(low)) return join_surrogates(code, low);
  }
  at_ = end;
  return code;
}

CharacterSet Scanner::take_property(bool negated) {
  std::string name;
  if (take("{")) {
    if (take_foreign("^")) negated = !negated;
    name = take_until("}");
  } else {
    note_foreign();
    append_character(name, take_character());
  }
  std::optional<CharacterSet> set = property_class(name, negated);
  if (!set)
    fail("the property " + printable(shorten(name, 40)) + " is unknown", "name a Unicode category or script");
  return *std::move(set);
}

CharacterSet Scanner::take_class() {
  CharacterSet set = take_class_members();
  // Java's intersection: [a-z&&[^aeiou]].
  while (take_foreign("&&[")) {
    const CharacterSet other = take_class_members();
    if (!set.properties.empty() || !other.properties.empty() || !take("]")) {
      fail("this intersection of classes is not supported", "use a look-ahead in its place");
    }
    set = {.ranges = intersection(set.listed_members(), other.listed_members())};
  }
  if (!take("]")) fail("a ] is missing", "add it");
  return set;
}

CharacterSet Scanner::take_class_members() {
  CharacterSet set;
  const bool negated = take("^");
  while (!done() && !sees("]") && !sees("&&[")) set.add(take_class_range());
  // Whoever lists both halves of surrogate pairs thinks in UTF-16, and means the characters they make.
  if (has_end_within(set, high_surrogates) && has_end_within(set, low_surrogates)) {
    set.ranges.push_back({0x10000, last_character});
  }
  set.ranges = merged(std::move(set.ranges));
  set.negated = negated;
  return set;
}

CharacterSet Scanner::take_class_range() {
  CharacterSet set = take_class_atom();
  if (sees("-]") || !take("-")) return set;
  // In [\uD800-\uDBFF\uDC00-\uDFFF], the two in the middle are no pair.
  joins_surrogates_ = !set.lies_within(surrogates);
  const CharacterSet end = take_class_atom();
  joins_surrogates_ = true;

  const std::optional<char32_t> first = only_member(set);
  const std::optional<char32_t> last = only_member(end);
  if (first && last) {
    if (*first > *last) fail("a range is out of order", "swap its ends, or escape the hyphen");
    return {.ranges = {{*first, *last}}};
  }
  // As in [\w-.], where the hyphen can only be itself.
  note_foreign();
  set.add(CharacterSet::of('-'));
  set.add(end);
  return set;
}

CharacterSet Scanner::take_class_atom() {
  if (take("\\")) return take_escape();
  if (sees("[:")) {
    const std::string_view name = cut(rest().substr(2, std::size("^xdigit:]")), ":]").first;
    const bool negated = name.starts_with('^');
    std::optional<CharacterSet> set = posix_class(name.substr(negated ? 1 : 0), negated);
    if (set && take_foreign("[:" + std::string(name) + ":]")) return *std::move(set);
  }
  return CharacterSet::of(take_character());
}

}  // namespace unrest::ecma
