#pragma once

namespace unrest {

// Returns the exit status.
int run_command_line(int argc, char** argv);

}  // namespace unrest
