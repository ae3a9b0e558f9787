#pragma once

#include <optional>
#include <string_view>

#include "core/json/json.hpp"

namespace unrest {

// Reads ordinary JSON some times faster than the library does, to the same value. It gives nothing for what
// is malformed or merely rare, and leaves it to the library to read that or to say what is wrong.
std::optional<Json> parse_ordinary_json(std::string_view text);

}  // namespace unrest
