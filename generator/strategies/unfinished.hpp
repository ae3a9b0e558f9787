#pragma once

#include "generator/strategies/memory.hpp"
#include "generator/strategies/standing.hpp"

namespace unrest {

// How far one strategy has come with one operation.
struct Headway {
  const OperationMemory& memory;
  const Standing& standing;
  std::uint64_t turns;
};

// What a strategy is worth beyond its record, while it has work left that no other does.
namespace unfinished {
double boundaries(const Headway& so_far);
double declared_rules(const Headway& so_far);
double hidden_rules(const Headway& so_far);
double flows(const Headway& so_far);
double doubts(const Headway& so_far);
}  // namespace unfinished

}  // namespace unrest
