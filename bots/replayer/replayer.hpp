#pragma once

#include "bots/tester/explorer.hpp"

namespace unrest {

// What became of a stored fault.
struct Replay {
  enum class Status { fixed, failing, flaky, untried };

  Status status = Status::untried;
  int tries = 0;
  int repeats = 0;          // the tries that showed it
  Problem why;              // the failure's message, or why it could not be tried
  std::vector<Step> steps;  // the fault's fuller ones, if it took those to show it
};

// `earlier_url` is the base URL of the run that found it. The crew's session must be retrying.
Task<Replay> replay_fault(Crew crew, Fault fault, std::string earlier_url);

}  // namespace unrest
