#pragma once

#include "cli/terminal/terminal.hpp"
#include "specs/api/operation.hpp"

// An operation's declared rules and their analysis, as `inspect` shows them.
namespace unrest {

// Null for an operation without rules.
Json dependencies_as_json(const Operation& operation);
void print_dependencies(Terminal& terminal, const Operation& operation);

}  // namespace unrest
