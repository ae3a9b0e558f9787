#pragma once

#include "oracle/checks/check.hpp"

// Checks that need no document: the server failed, or showed its insides.
namespace unrest {

void check_server_error(const Observation& seen, const Finder& finder);
void check_no_answer(const Observation& seen, const Finder& finder);
void check_stack_trace(const Observation& seen, const Finder& finder);
void check_slow_answer(const Observation& seen, const Finder& finder);

}  // namespace unrest
