#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "oracle/expression/syntax.hpp"
#include "oracle/expression/value.hpp"

namespace unrest::expression {

constexpr std::size_t most_arguments = 3;
constexpr double usual_tolerance = 0.011;  // of `near`: a cent, and some room for binary fractions

struct Arguments {
  const Value& operator[](std::size_t index) const { return values.at(index); }

  std::array<Value, most_arguments> values;
  const Node& node;
  Workspace& workspace;
};

// A function, a method or an operator.
struct Function {
  std::string_view name;  // exported assertions call it by this too
  std::string_view usage;
  // A letter for each argument: Number, String, List, Map, Boolean, any Known value, or `?` for anything.
  // Given something else, the function is not called and its result is unknown.
  std::string_view takes;
  Value (*apply)(const Arguments&);
  bool decides = false;  // it may give true or false
  std::size_t fewest = takes.size();
  std::size_t most = takes.size();
};

std::span<const Function> all_functions();  // without the operators
const Function* find_function(std::string_view name);
// For a node that has its operands. An operator's `usage` is its symbol.
const Function* find_operator(std::string_view symbol, const Node& node);

Value apply(const Arguments& arguments);

// The indexes of the first two items that are equal, or that are out of order. Unknown items are skipped.
using ItemPair = std::optional<std::pair<std::size_t, std::size_t>>;
ItemPair find_repeat(const Value& list, Workspace& workspace);
ItemPair find_disorder(const Value& list, bool descending, Workspace& workspace);

// Of a date, or a date and time. One without a zone is taken for UTC.
std::optional<double> seconds_in(std::string_view text);

}  // namespace unrest::expression
