#pragma once

#include "generator/state/binder.hpp"

namespace unrest {

// The items of a list that its failures are about. A reproduction must create them, or it reads another list.
struct Witnesses {
  std::vector<ThingPtr> own;
  bool complete = true;  // false if one may be of this run, and it is not known what made it
};

Witnesses witnesses_in(const Json& body, const std::vector<Failure>& failures, const Operation& lister,
                       const World& world, std::uint64_t first_write);

}  // namespace unrest
