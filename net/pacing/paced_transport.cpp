#include "net/pacing/paced_transport.hpp"

#include "core/http/date.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr Duration longest_retry_after = std::chrono::minutes(5);
constexpr Duration first_back_off = std::chrono::milliseconds(100);
constexpr Duration longest_back_off = std::chrono::seconds(5);
constexpr int most_back_off_doublings = 6;

// Zero if the answer asks for no wait that we can read.
Duration retry_after(const Headers& headers, Instant now) {
  const std::string value(trim(headers.get("Retry-After")));
  double seconds = 0;
  if (const auto number = parse_number(value)) {
    seconds = *number;
  } else if (const auto date = parse_http_date(value)) {
    // By the server's own clock where it tells the time, since ours may differ.
    seconds = in_seconds(*date - parse_http_date(headers.get("Date")).value_or(now));
  }
  if (!(seconds > 0)) return Duration::zero();
  return std::chrono::round<Duration>(
      std::chrono::duration<double>(std::min(seconds, in_seconds(longest_retry_after))));
}

}  // namespace

Task<Response> PacedTransport::send(Request request) {
  Task<bool> turn = line_.pass(wait_for_turn(interrupts_));
  const bool granted = co_await turn;
  if (!granted)
    co_return Response{.trouble = Trouble::cancelled, .detail = "the wait for the rate limit was given up"};
  Response response = co_await inner_.send(std::move(request));
  heed(response);
  co_return response;
}

// Only the first in line sleeps and so hears an interrupt. The count passes it on to those behind.
Task<bool> PacedTransport::wait_for_turn(std::uint64_t interrupts_before) {
  while (interrupts_ == interrupts_before) {
    const Instant now = clock_.now();
    const Duration wait = limiter_.try_acquire(now);
    if (wait <= Duration::zero()) co_return true;
    if (wait > deadline_ - now) break;
    const bool slept = co_await clock_.sleep(wait);
    if (!slept) ++interrupts_;
  }
  co_return false;
}

void PacedTransport::heed(const Response& response) {
  if (response.status == 0) return;
  if (response.status != 429) refusals_in_a_row_ = 0;
  if (response.status != 429 && response.status != 503) return;
  const Instant now = clock_.now();
  Duration wait = retry_after(response.headers, now);
  if (wait == Duration::zero() && response.status == 429) {
    wait = std::min(first_back_off * (1 << refusals_in_a_row_), longest_back_off);
    refusals_in_a_row_ = std::min(refusals_in_a_row_ + 1, most_back_off_doublings);
  }
  if (wait > Duration::zero()) limiter_.hold_until(now + wait);
}

}  // namespace unrest
