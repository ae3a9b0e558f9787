#pragma once

#include "config/setting.hpp"
#include "core/findings/waiver.hpp"

namespace unrest {

// Whether the checks and operations that they name exist is for the command to say.
std::vector<Waiver> read_ignore_rules(const Setting& ignore);

}  // namespace unrest
