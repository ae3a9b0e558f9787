#pragma once

#include "core/async/clock.hpp"
#include "core/http/transport.hpp"
#include "net/async/turnstile.hpp"
#include "net/pacing/rate_limiter.hpp"

namespace unrest {

// Sends within a rate limit. A 429 is returned as it is, and holds back every later request for as long
// as its Retry-After asks, so that the caller may simply try again.
class PacedTransport final : public Transport {
 public:
  PacedTransport(Transport& inner, RateLimiter& limiter, Clock& clock)
      : inner_(inner), limiter_(limiter), clock_(clock) {}

  // The answer is `cancelled` if the wait for a turn was interrupted, or would end past the deadline.
  Task<Response> send(Request request) override;
  void set_deadline(Instant deadline) { deadline_ = deadline; }

 private:
  Task<bool> wait_for_turn(std::uint64_t interrupts_before);
  void heed(const Response& response);

  Transport& inner_;
  RateLimiter& limiter_;
  Clock& clock_;
  Instant deadline_ = Instant::max();
  int refusals_in_a_row_ = 0;
  Turnstile line_;  // only the first in line asks the limiter, so that nobody is overtaken
  std::uint64_t interrupts_ = 0;
};

}  // namespace unrest
