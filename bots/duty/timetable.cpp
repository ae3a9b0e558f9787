#include "bots/duty/timetable.hpp"

namespace unrest {

Instant next_round(const BotConfig& bot, Instant last_start, Instant now, const Zone& zone) {
  // So that a bot which restarts at the very minute does not miss it.
  constexpr Duration grace = std::chrono::seconds(10);
  last_start = std::min(last_start, now);
  if (bot.cron) return bot.cron->next(std::max(last_start, now - grace), zone);
  return last_start + bot.every.value_or(Duration::zero());
}

std::optional<Instant> Maintenance::end_of_window(Instant now, Duration ahead) {
  std::optional<Instant> end;
  for (MaintenanceWindow& window : windows_) {
    if (window.cron && now - window.length >= window.start)
      window.start = window.cron->next(now - window.length, zone_);
    if (now + ahead >= window.start && now - window.length < window.start)
      end = std::max(end.value_or(now), window.start + window.length);
  }
  return end;
}

}  // namespace unrest
