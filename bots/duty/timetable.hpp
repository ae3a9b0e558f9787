#pragma once

#include <optional>
#include <vector>

#include "config/monitoring.hpp"

namespace unrest {

// When a tester's next round starts. A start that was missed while the monitor was down is made up for
// `every`, and skipped for `cron`, whose hour was chosen with care.
Instant next_round(const BotConfig& bot, Instant last_start, Instant now, const Zone& zone);

class Maintenance {
 public:
  Maintenance(std::vector<MaintenanceWindow> windows, Zone zone)
      : windows_(std::move(windows)), zone_(std::move(zone)) {}

  // The end of the window that has begun, or that begins within `ahead`. Time must not go back between calls.
  std::optional<Instant> end_of_window(Instant now, Duration ahead = {});

 private:
  std::vector<MaintenanceWindow> windows_;  // each at its current or next start
  Zone zone_;
};

}  // namespace unrest
