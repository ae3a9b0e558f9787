#pragma once

#include <string_view>

namespace unrest {

std::string_view version();

}  // namespace unrest
