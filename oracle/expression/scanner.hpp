#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/json.hpp"

namespace unrest::expression {

// Ends the reading of an expression. `Predicate::parse` makes a Problem of it.
struct Mistake : std::runtime_error {
  Mistake(std::size_t at, const std::string& message, std::string advice)
      : std::runtime_error(message), offset(at), remedy(std::move(advice)) {}

  std::size_t offset;
  std::string remedy;
};

struct Token {
  enum class Kind { name, symbol, literal, end };

  Kind kind = Kind::end;
  std::size_t begin = 0;
  std::string_view text;
  Json value;  // of a string or a number
};

// The last token is the end. Throws Mistake.
std::vector<Token> scan(std::string_view text);

bool is_name(std::string_view text);

}  // namespace unrest::expression
