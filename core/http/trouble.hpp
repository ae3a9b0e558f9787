#pragma once

#include <string>

#include "core/http/message.hpp"

namespace unrest {

// What to tell the user to do about a response's Trouble: `usual`, unless its detail shows a cause.
std::string remedy_for_trouble(const Response& response, std::string usual);

}  // namespace unrest
