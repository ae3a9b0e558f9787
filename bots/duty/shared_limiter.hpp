#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/async/clock.hpp"
#include "net/pacing/rate_limiter.hpp"
#include "store/fleet.hpp"

namespace unrest {

// Spaces the requests of all an API's bots, wherever they run. A process books a few turns ahead in the
// store, and lets those go that it is late for, so that no burst can form.
class SharedLimiter final : public RateLimiter {
 public:
  // A request is refused while `is_barred`.
  SharedLimiter(Fleet& fleet, std::string api, const Clock& clock, Rate rate,
                std::optional<std::int64_t> daily_quota, std::function<bool()> is_barred);

  Duration try_acquire(Instant now) override;
  void hold_until(Instant moment) override;

  // Of what other bots have done.
  void learn(const Pulse& pulse);
  bool is_quota_spent() const { return quota_spent_; }
  // Deleting what was created counts toward the quota, but does not stop at it.
  void exceed_quota(bool allowed) { exceeds_quota_ = allowed; }

 private:
  Fleet& fleet_;
  std::string api_;
  const Clock& clock_;
  TurnsWanted wanted_;
  std::function<bool()> is_barred_;

  Instant next_turn_;
  std::int64_t turns_left_ = 0;
  Instant held_until_;
  bool quota_spent_ = false;
  bool exceeds_quota_ = false;
};

}  // namespace unrest
