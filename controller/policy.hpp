#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/time.hpp"
#include "store/fleet.hpp"

// What the controller decides, apart from how it does it.
namespace unrest {

// How long a bot that has ended stays down.
class BackOff {
 public:
  // `by_itself` is false for one that was killed from outside, which says little about its next life.
  Duration after_crash(Duration lifetime, bool by_itself);
  bool keeps_crashing() const;
  void forgive() { crashes_in_a_row_ = 0; }

 private:
  int crashes_in_a_row_ = 0;
};

// How many more bots a worker should take, or, below zero, give up to workers that have too few.
std::ptrdiff_t room_for_bots(const Worker& self, std::size_t roster_size, const std::vector<Worker>& workers,
                             const std::vector<BotRecord>& bots);

// Bots leave in this order, so that each finds all that those before it have left: testers are 0.
int leaving_order(std::string_view kind);

}  // namespace unrest
