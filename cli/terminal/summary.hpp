#pragma once

#include <string>
#include <vector>

#include "bots/reporter/report.hpp"
#include "cli/terminal/terminal.hpp"

namespace unrest {

// The faults, the operations that were not reached, what was left behind, and the totals.
void print_summary(Terminal& terminal, const Report& report);
void print_leftovers(Terminal& terminal, const std::vector<Leftover>& leftovers);
// Of `check`.
void print_audit_summary(Terminal& terminal, const Report& report);
std::string commit_hint(const std::string& oracle_file);
void print_next_steps(Terminal& terminal, const std::vector<std::string>& steps);

}  // namespace unrest
