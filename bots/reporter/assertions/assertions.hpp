#pragma once

#include <string>

#include "bots/reporter/report.hpp"

// The oracles in force, as tests that run without Unrest. Each export is a fixed program and one JSON
// value, so no text from an API or a user ever stands in it as code.
namespace unrest {

std::string write_postman_collection(const Report& report);
std::string write_pytest_module(const Report& report);

}  // namespace unrest
