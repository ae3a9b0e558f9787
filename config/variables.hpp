#pragma once

#include <string>
#include <string_view>

#include "config/config.hpp"

namespace unrest {

// Replaces ${NAME} and ${NAME:-default}, and "$${" with "${". A variable's value is never looked into.
// Those that were set are added to `used`. The problem has no place.
Result<std::string> fill_variables(std::string_view text, const Surroundings& surroundings,
                                   NamedValues& used);

}  // namespace unrest
