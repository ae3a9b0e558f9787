#pragma once

#include <string_view>

#include "oracle/expression/predicate.hpp"
#include "oracle/expression/syntax.hpp"

namespace unrest::expression {

// Finds the smallest part of a false expression that is to blame, and says what was expected of which value.
// Throws TooCostly.
Violation explain(std::string_view text, const Node& tree, const Roots& roots);

}  // namespace unrest::expression
