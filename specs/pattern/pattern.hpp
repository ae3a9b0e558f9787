#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/problem.hpp"
#include "core/random.hpp"

namespace unrest {

// An ECMA-262 regular expression, unanchored as JSON Schema uses it. Cheap to copy.
class Pattern {
 public:
  static Result<Pattern> compile(std::string_view source);

  const std::string& source() const;
  // Nothing when the match ran into the cost limit, or the text is not UTF-8.
  std::optional<bool> matches(std::string_view text) const;
  // A matching text of so many characters, short and plain where the pattern lets it be.
  std::optional<std::string> generate(Random& random, std::size_t min_length, std::size_t max_length) const;

 private:
  struct Compiled;
  explicit Pattern(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace unrest
