#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "specs/pattern/syntax.hpp"

namespace unrest::ecma {

// Reads the flat pieces of a pattern: characters, escapes, classes and counts. It throws Fatal, which
// `parse` turns into its result.
class Scanner {
 public:
  explicit Scanner(std::string_view source) : source_(source) {}

  bool done() const { return at_ == source_.size(); }
  std::string_view rest() const { return source_.substr(at_); }
  bool sees(std::string_view text) const { return rest().starts_with(text); }
  bool take(std::string_view text);
  // As `take`, for syntax that ECMA-262 lacks.
  bool take_foreign(std::string_view text);
  std::string_view take_until(std::string_view closer);
  char32_t take_character();

  std::optional<Extent> take_quantifier();
  // A number from 1 to `most`, or else nothing is taken.
  std::optional<std::size_t> take_group_number(std::size_t most);
  CharacterSet take_escape();  // after its backslash
  CharacterSet take_class();   // after its opening bracket

  void note_foreign() { standard_ = false; }
  bool standard() const { return standard_; }
  [[noreturn]] void fail(const std::string& message, const std::string& remedy) const;

 private:
  std::optional<std::size_t> take_number(int base, std::size_t least_digits, std::size_t most_digits);
  std::optional<Extent> take_counts();
  std::optional<char32_t> take_code(char32_t letter);
  std::optional<char32_t> take_braced_code();
  std::optional<char32_t> take_unicode_code();
  CharacterSet take_property(bool negated);
  CharacterSet take_class_members();
  CharacterSet take_class_range();
  CharacterSet take_class_atom();

  std::string_view source_;
  std::size_t at_ = 0;
  bool standard_ = true;
  bool joins_surrogates_ = true;
};

}  // namespace unrest::ecma
