#pragma once

#include <deque>
#include <optional>

#include "generator/cases/reproduction.hpp"
#include "generator/state/thing.hpp"

namespace unrest {

// The requests that deleted or moved our resources. A fault may rest on a reference that one left dangling.
class Endings {
 public:
  void add(const Thing& ended, std::shared_ptr<const Deed> ending);
  // Those that undid one of the deeds before request number `moment`.
  Deeds undoing(const DeedsInOrder& deeds, std::uint64_t moment) const;

 private:
  struct Ending {
    std::uint64_t creation = 0;
    std::shared_ptr<const Deed> deed;
  };

  std::deque<Ending> endings_;  // the oldest first
};

// What the collector sends, where the thing's keys alone make up that request.
std::optional<Draft> deletion_of(const Thing& thing);

}  // namespace unrest
