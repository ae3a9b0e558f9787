#pragma once

#include <vector>

#include "store/fleet.hpp"

namespace unrest {

// This process, with no roster yet.
Worker this_worker();

// Whether it ran where this process does, and has ended. Nobody need then wait for its lease to lapse.
bool is_known_dead(const Worker& worker, const Worker& self);

// The fleet's bots, with those of a worker that is known to be dead shown as stopped.
std::vector<BotRecord> bots_as_they_are(Fleet& fleet);

}  // namespace unrest
