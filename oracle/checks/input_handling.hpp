#pragma once

#include "oracle/checks/check.hpp"

// Checks that the API and its document agree on which requests are valid.
namespace unrest {

void check_invalid_accepted(const Observation& seen, const Finder& finder);
void check_dependency_enforced(const Observation& seen, const Finder& finder);
void check_valid_refused(const Observation& seen, const Finder& finder);

}  // namespace unrest
