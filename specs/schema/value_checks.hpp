#pragma once

#include <functional>

#include "specs/schema/validate.hpp"

namespace unrest {

// The message is made only when it is wanted: most mismatches occur in branches that are thrown away.
using Complain =
    std::function<void(Fit fit, std::string_view keyword, const std::function<std::string()>& message)>;

// Checks the keywords that look at the value itself, and not at its parts or at other schemas.
void check_value(const Schema& schema, const Json& value, Role role, const Complain& complain);

// A value as a message quotes it: 7, "abc…", an object.
std::string quote_value(const Json& value);

}  // namespace unrest
