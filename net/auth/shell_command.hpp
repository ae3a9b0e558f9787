#pragma once

#include <cstddef>
#include <string>

#include "core/async/clock.hpp"
#include "core/http/user.hpp"
#include "core/problem.hpp"

namespace unrest {

struct CommandLimits {
  Duration time = std::chrono::seconds(30);
  std::size_t output = 64 << 10;
};

// Runs the command with no input and returns its standard output; its standard error is ours. Other
// tasks go on meanwhile. A problem quotes neither the command nor its output, as both may hold secrets.
Task<Result<std::string>> run_shell_command(TokenCommand command, Clock& clock, CommandLimits limits = {});

}  // namespace unrest
