#pragma once

#include <string>

#include "core/http/message.hpp"

namespace unrest {

// What an error's body says to a person, on one line: the message of a JSON error, or text without markup.
std::string error_text(const Response& response);
// The same after a colon, or nothing for an empty body. It is not shortened: that has to wait until
// secrets have been masked.
std::string quoted_error(const Response& response);
// Whether it speaks of what exists or does not. Many frameworks give 400 where others give 404 or 409.
bool blames_state(const Response& response);

}  // namespace unrest
