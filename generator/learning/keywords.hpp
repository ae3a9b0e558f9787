#pragma once

#include <string>
#include <vector>

#include "specs/schema/shape.hpp"

namespace unrest {

// The words that a text input with no enum may really be limited to: those that its description lists, or,
// for one that is named like a selector, those that its neighbours are named after. `type` beside
// `cardNumber` and `cardExpiry` is likely to take "card". Empty for ordinary text.
std::vector<std::string> likely_keywords(std::string_view name, const Shape& text,
                                         const std::vector<std::string>& neighbours);

}  // namespace unrest
