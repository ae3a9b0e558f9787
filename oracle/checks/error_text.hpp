#pragma once

#include <string>
#include <vector>

#include "core/http/message.hpp"

namespace unrest {

// What an error's body says to a person, the likeliest message first: those of a JSON error, or text without
// markup. Of a Python traceback, it is the exception's line.
std::vector<std::string> error_texts(const Response& response);
// The text on one line after a colon, or nothing for an empty one. It is not shortened: that has to wait
// until secrets have been masked.
std::string quoted_error(std::string_view text);
std::string quoted_error(const Response& response);
// Whether it speaks of what exists or does not. Many frameworks give 400 where others give 404 or 409.
bool blames_state(const Response& response);
// Whether it is an error that says that some value is taken.
bool blames_duplicate(const Response& response);

bool is_page(const Response& response);
// With line breaks and the usual entities of HTML as the characters that they stand for.
std::string without_entities(std::string_view markup);

}  // namespace unrest
