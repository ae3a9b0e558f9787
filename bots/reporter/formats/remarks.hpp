#pragma once

#include <string>
#include <vector>

#include "core/findings/fault.hpp"

namespace unrest {

// What sending its steps again has shown, a line each: its trigger, and that it is flaky.
std::vector<std::string> remarks_on(const Fault& fault);
// Its message, and then those lines.
std::string message_with_remarks(const Fault& fault, std::string_view separator);

}  // namespace unrest
