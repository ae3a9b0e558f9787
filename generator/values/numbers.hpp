#pragma once

#include <optional>

#include "core/random.hpp"
#include "specs/schema/shape.hpp"

namespace unrest {

// The number nearest to `wish` that the shape's bounds, format and step allow.
Json nearest_number(const Shape& shape, bool whole, long double wish);
// A whole number so large and random that it is no existing resource's id, if the shape has room for one.
std::optional<Json> far_out_number(const Shape& shape, Random& random);
// An integer where it is one and fits 64 bits, and otherwise a double.
Json json_number(long double number);

}  // namespace unrest
