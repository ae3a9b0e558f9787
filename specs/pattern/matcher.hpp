#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/problem.hpp"
#include "specs/pattern/syntax.hpp"

namespace unrest::ecma {

// A compiled pattern that matches under limits on time and memory. The only home of PCRE2.
class Matcher {
 public:
  static Result<Matcher> compile(const Syntax& syntax);
  // Matches one character of the set.
  static Result<Matcher> compile(const CharacterSet& set);

  // Nothing when a limit was reached, or the text is not UTF-8.
  std::optional<bool> matches(std::string_view text) const;

 private:
  struct Code;
  static Result<Matcher> compile_pcre(const std::string& text, std::size_t exact_up_to);

  std::shared_ptr<const Code> code_;
  std::size_t exact_up_to_ = unbounded;
};

}  // namespace unrest::ecma
