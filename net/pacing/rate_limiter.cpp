#include "net/pacing/rate_limiter.hpp"

#include <algorithm>

namespace unrest {
namespace {

// Timers fire late. Keeping to the schedule after so small a delay holds the rate without a burst.
constexpr Duration most_lateness_made_up = std::chrono::milliseconds(20);

}  // namespace

LocalRateLimiter::LocalRateLimiter(Rate rate) {
  if (rate.count > 0) gap_ = std::chrono::ceil<Duration>(rate.period / rate.count);
}

Duration LocalRateLimiter::try_acquire(Instant now) {
  if (now < next_) return next_ - now;
  const bool on_schedule = now - next_ < std::min(gap_, most_lateness_made_up);
  next_ = (on_schedule ? next_ : now) + gap_;
  return Duration::zero();
}

void LocalRateLimiter::hold_until(Instant moment) {
  next_ = std::max(next_, moment);
}

}  // namespace unrest
