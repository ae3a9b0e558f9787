#pragma once

#include <string>

#include "bots/reporter/report.hpp"

namespace unrest {

// The end of the pytest module: a test for each fault, and for each call that keeps the coverage. Text from
// an API or a document stands in it only as string literals.
std::string write_pytest_calls(const Report& report);

}  // namespace unrest
