#pragma once

#include <vector>

#include "generator/cases/variations.hpp"
#include "generator/state/binder.hpp"

namespace unrest {

// Goes through every variation of every input of one operation, one change a request, and then again.
class BoundaryWalk {
 public:
  // Changes `base`, which should be a request that the API accepts.
  void step(Case& base, const World& world, Keep keep);
  // The share of the first pass that is still to come.
  double unwalked() const;
  // Whether the first pass has yet to try all that the document spells out: bounds, choices, absences.
  bool is_opening() const;

 private:
  struct Stop {
    std::size_t slot = 0;
    const Variation* variation = nullptr;
    const Damage* damage = nullptr;
    std::optional<std::size_t> content;  // with neither of those: another body, or else no change
  };

  std::vector<Stop> stops_of_round(int round, const Operation& operation, Random& random) const;
  void plan(const Case& base, const World& world);

  Inputs donor_;
  std::vector<Slot> slots_;
  std::vector<Stop> stops_;
  std::size_t opening_stops_ = 0;
  std::size_t next_ = 0;
  std::size_t passes_ = 0;
  std::vector<Edit> pending_;  // of the current stop
};

// Whether varying the slot can have any effect: below `--writes all`, the ids in a write are left alone.
bool is_worth_varying(const Slot& slot, const Operation& operation, const World& world);

}  // namespace unrest
