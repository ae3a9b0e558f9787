#pragma once

#include <string_view>

#include "oracle/expression/syntax.hpp"

namespace unrest::expression {

// Throws Mistake.
Node parse(std::string_view text);

}  // namespace unrest::expression
