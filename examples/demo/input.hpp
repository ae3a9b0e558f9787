#pragma once

#include "core/http/message.hpp"
#include "examples/demo/contract.hpp"
#include "examples/demo/validation.hpp"

namespace unrest::demo {

// The valid parameters of path, query and headers, by name, typed and with their defaults.
Json read_parameters(const Request& request, const Route& route, const Json& operation,
                     Violations& violations);

// A JSON body, or a multipart one as an object of strings. The problem says why it cannot be read.
Result<Json> parse_body(std::string_view body, std::string_view content_type);

}  // namespace unrest::demo
