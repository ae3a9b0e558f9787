#pragma once

#include <optional>
#include <string>
#include <vector>

#include "specs/api/operation.hpp"

namespace unrest {

struct InputFinding {
  std::string pointer;
  std::vector<const Dependency*> rules;  // that cause it, and would not without any one of them
};

// What an operation's declared rules mean when taken together. It holds only what was proved.
struct RuleAnalysis {
  std::vector<const Dependency*> conflict;   // no request keeps all of these, but one keeps any fewer
  std::vector<InputFinding> dead;            // no valid request has it; under a conflict, every parameter
  std::vector<InputFinding> false_optional;  // declared optional, but every valid request has it
  bool complete = true;                      // false if a question was too hard for the solver

  bool is_consistent() const { return conflict.empty(); }
};

RuleAnalysis analyse_dependencies(const Operation& operation);

}  // namespace unrest
