#pragma once

#include "bots/tester/explorer.hpp"

namespace unrest {

// Confirms a run's faults and then shrinks the steady ones, for a share of the requests that the run has
// sent, or within `budget`. It is for after the cleaning up, so that steps which fail here will fail for
// whoever sends them later. Returns the faults that it learned something of.
Task<std::vector<Fault>> triage_faults(Crew crew, std::vector<Fault> faults,
                                       std::optional<Budget> budget = {});

}  // namespace unrest
