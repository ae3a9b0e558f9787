#pragma once

#include "core/json/json.hpp"
#include "specs/api/operation.hpp"

namespace unrest {

// Whether a request's values hold a string whose syntax the document names by a `format` that only the API
// knows, such as "cron". Nobody else can tell that such a request is valid.
bool has_private_format(const Operation& operation, const Json& values);

}  // namespace unrest
