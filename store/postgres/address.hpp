#pragma once

#include <string>

#include "core/problem.hpp"

namespace unrest {

// A postgresql:// URL without its password and options, which is all that a message may show of it.
Result<std::string> public_address(const std::string& url);

}  // namespace unrest
