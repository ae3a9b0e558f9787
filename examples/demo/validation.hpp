#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/json/json.hpp"

namespace unrest::demo {

struct Violation {
  std::string field;    // "address.city" or "tags[2]"; empty for the whole body
  std::string message;  // "is required"
};

using Violations = std::vector<Violation>;

// The value as the shop stores it: with defaults, without unknown members, and with 1.0 as 1 where an
// integer is wanted. Whatever breaks the schema is left out and added to `violations`. It knows only the
// keywords that the shop's requests use.
std::optional<Json> validated(const Json& value, const Json& schema, const std::string& field,
                              Violations& violations);

}  // namespace unrest::demo
