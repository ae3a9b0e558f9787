#pragma once

#include <vector>

#include "cli/monitor/brief.hpp"
#include "controller/controller.hpp"

namespace unrest {

// Finds all that is wrong with a configuration and can be known without the network, so that no bot has to
// crash of it. Throws Fatal. Returns a line for each API, with its target, writes and rate.
NamedValues vet_configuration(const Brief& brief, const Config& config);

Roster roster_of(const Brief& brief, const Config& config);

}  // namespace unrest
