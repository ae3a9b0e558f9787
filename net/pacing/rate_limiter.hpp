#pragma once

#include "core/time.hpp"

namespace unrest {

// Hands out the moments at which requests may leave. Time is passed in.
class RateLimiter {
 public:
  virtual ~RateLimiter() = default;

  // Takes a turn and returns zero, or else returns how long to wait before asking again. Duration::max()
  // refuses the request.
  virtual Duration try_acquire(Instant now) = 0;
  // Gives no turn before then, as a 429 asks.
  virtual void hold_until(Instant moment) = 0;
};

// Spaces one process's requests evenly, with no burst.
class LocalRateLimiter final : public RateLimiter {
 public:
  explicit LocalRateLimiter(Rate rate);

  Duration try_acquire(Instant now) override;
  void hold_until(Instant moment) override;

 private:
  Duration gap_{};
  Instant next_{};
};

}  // namespace unrest
