#pragma once

#include "oracle/checks/check.hpp"

// Checks that need no document: the server failed, or showed its insides.
namespace unrest {

// Of a 5xx whose body says nothing of why.
std::string wordless_cause(const Operation& operation, int status);

void check_server_error(const Observation& seen, const Finder& finder);
void check_no_answer(const Observation& seen, const Finder& finder);
void check_stack_trace(const Observation& seen, const Finder& finder);
void check_slow_answer(const Observation& seen, const Finder& finder);

}  // namespace unrest
