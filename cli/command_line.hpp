#pragma once

#include <vector>

#include "cli/help/help.hpp"

namespace unrest {

// Returns the exit status.
int run_command_line(int argc, char** argv);

std::vector<CommandHelp> describe_commands();

}  // namespace unrest
