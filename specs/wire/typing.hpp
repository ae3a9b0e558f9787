#pragma once

#include "specs/schema/shape.hpp"

// On the wire a parameter is text. These give it the types that its schema expects.
namespace unrest {

// `texts` is a string, or arrays and objects of strings. Each becomes the reading that suits its schema.
Json typed(const Json& texts, const Shape& shape);

// Whether a forgiving server could take each text for a value that fits: "yes" for true, "+5", "", "ASC".
bool could_be_forgiven(const Json& texts, const Shape& shape);

}  // namespace unrest
