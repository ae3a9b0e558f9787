#pragma once

#include <string>

#include "core/http/message.hpp"
#include "examples/demo/validation.hpp"

namespace unrest::demo {

Response answer(const Json& body, int status = 200);
Response created(const Json& body, std::string location);
Response no_content();

// These answer with application/problem+json (RFC 9457).
Response problem(int status, const std::string& detail);
Response refusal(int status, const Violations& violations);
Response collection_full();
Response crash();

}  // namespace unrest::demo
