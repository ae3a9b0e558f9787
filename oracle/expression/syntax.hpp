#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "core/json/json.hpp"
#include "specs/pattern/pattern.hpp"
#include "specs/schema/formats.hpp"

namespace unrest::expression {

constexpr std::size_t longest_expression = 64 << 10;  // bytes
constexpr std::size_t deepest_expression = 200;       // each operator of a chain counts as a level

enum class Root { input, request, response, headers, status };
constexpr std::array<std::string_view, 5> root_names = {"input", "request", "response", "headers", "status"};

enum class Macro { all, exists, exists_one, map, filter };
constexpr std::array<std::string_view, 5> macro_names = {"all", "exists", "exists_one", "map", "filter"};

enum class Form {
  literal,
  list,
  root,
  variable,
  access,  // x.name, x["name"] and x[0]
  both,
  either,
  choice,
  macro,  // of a collection and a body
  call,   // a function or an operator; a method's receiver is its first operand
};

struct Function;

struct Node {
  Form form = Form::literal;
  std::size_t begin = 0;  // in the text, with any parentheses around it
  std::size_t end = 0;
  std::size_t height = 1;
  std::vector<Node> operands;

  Json literal;
  Root root = Root::input;
  Macro macro = Macro::all;
  std::size_t slot = 0;  // of a variable and of the macro that binds it: how many macros are around that one
  const Function* function = nullptr;
  std::optional<Pattern> pattern;        // of `matches`
  const StringFormat* format = nullptr;  // of `isFormat`
};

// Visits from left to right, until the test passes.
bool any_node(const Node& node, const auto& test) {
  return test(node) ||
         std::ranges::any_of(node.operands, [&](const Node& operand) { return any_node(operand, test); });
}

}  // namespace unrest::expression
