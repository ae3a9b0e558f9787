#pragma once

#include "dashboard/api/store_view.hpp"
#include "store/snapshots.hpp"

namespace unrest::dashboard {

// How an API stands now, for the overview and the metrics alike.
struct Standing {
  Target target;
  Health health;
  Flux traffic;  // of all time
  // Faults that are not fixed. Those with one cause count once, and a muted one only as muted.
  std::uint64_t errors = 0;
  std::uint64_t warnings = 0;
  std::uint64_t muted = 0;
  Instant faulty_since;  // when the oldest of the errors and warnings opened
  std::optional<Shares> coverage;
  std::size_t undelivered_alerts = 0;
  std::size_t ledger_entries = 0;
};

Standing standing_of(StoreView& view, const Target& target);

Instant open_since(const Fault& fault);
// Of all criteria together.
Share sum_of(const Shares& shares);

// "stopped" for one that no monitor holds, whatever it was last told to be.
std::string state_of(const BotRecord& bot);
bool is_up(const BotRecord& bot);

}  // namespace unrest::dashboard
