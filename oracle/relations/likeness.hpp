#pragma once

#include <string_view>

#include "core/json/json.hpp"

// When two showings of one field differ in earnest.
namespace unrest {

// What a server may change on every write or read.
bool is_volatile(std::string_view name);
// "status", "visibility": what sorts resources into classes, and may move on by itself.
bool is_state_name(std::string_view name);

// Null, false, zero or empty: what stands for a value that was left out.
bool is_unset(const Json& value);
// Text that starts as 2031-04-09 does.
bool looks_dated(const Json& value);
// A scalar, or an array of scalars.
bool is_flat(const Json& value);

// Whether a server could make one of the other by trimming, changing case, escaping, abbreviating,
// rounding, reordering, signing a URL or changing a time zone. Values of different types are not compared.
bool are_alike(const Json& left, const Json& right);

}  // namespace unrest
