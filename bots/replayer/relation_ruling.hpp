#pragma once

#include "bots/replayer/ruling.hpp"
#include "oracle/relations/relation.hpp"

namespace unrest {

// For a fault of the `relation` check, whose message begins with the relation.
Staging staging_of_relation(const Fault& fault);

}  // namespace unrest
