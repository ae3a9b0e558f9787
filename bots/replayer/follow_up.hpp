#pragma once

#include <cstdint>
#include <string>

#include "bots/replayer/replayer.hpp"
#include "store/store.hpp"

// How a fault's state follows from the tries that a monitor gives it.
namespace unrest {

struct Try {
  Replay replay;
  Instant time;
  std::uint64_t requests = 0;  // all that the fault's operations have had
  bool conclusive = false;     // a pass counts even if no try has ever shown it
};

// What happened, as an event's word: "confirmed", "fixed", "regressed", or nothing.
std::string note_try(Fault& fault, const Try& attempt);

// Whether ordinary traffic has shown it so lately that another try would tell nothing.
bool needs_no_try(const Fault& fault, Instant now);
// Whether it should be tried even outside its tester's schedule.
bool is_urgent(const Fault& fault);

// These two change the stored fault, with an event. The first returns its word.
std::string record_try(Store& store, const std::string& api, const std::string& id, const Try& attempt);
void close_fault(Store& store, const std::string& api, const std::string& id, const std::string& reason,
                 Instant now);

}  // namespace unrest
