#pragma once

#include "generator/strategies/strategy.hpp"

namespace unrest {

// A request that keeps the declared rules; or, outside positive mode, one that breaks each alone in turn.
Case propose_constrained(OperationMemory& memory, const World& world, Mode mode);

}  // namespace unrest
