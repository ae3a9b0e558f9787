#pragma once

#include "oracle/checks/check.hpp"

namespace unrest {

void check_invariant(const Observation& seen, const Finder& finder);

}  // namespace unrest
