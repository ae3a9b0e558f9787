#include "bots/duty/shared_limiter.hpp"

#include <algorithm>

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr Duration booked_ahead = 50ms;
constexpr std::int64_t most_turns_booked = 200;
// Turns that go unused still count toward the quota.
constexpr std::int64_t turns_booked_under_quota = 1;
constexpr Duration latest_turn = 30ms;
// Makes up for that lateness and for the network's, so that no second at the server holds too many.
constexpr double gap_margin = 1.04;
// A long wait is taken in pieces, so that a bar is noticed.
constexpr Duration longest_nap = 500ms;

}  // namespace

SharedLimiter::SharedLimiter(Fleet& fleet, std::string api, const Clock& clock, Rate rate,
                             std::optional<std::int64_t> daily_quota, std::function<bool()> is_barred)
    : fleet_(fleet), api_(std::move(api)), clock_(clock), is_barred_(std::move(is_barred)) {
  if (rate.count > 0) wanted_.gap = std::chrono::ceil<Duration>(rate.period / rate.count * gap_margin);
  wanted_.daily_quota = daily_quota;
  wanted_.count =
      daily_quota ? turns_booked_under_quota
                  : std::clamp<std::int64_t>(booked_ahead / std::max(wanted_.gap, 1us), 1, most_turns_booked);
}

Duration SharedLimiter::try_acquire(Instant now) {
  if (is_barred_()) return Duration::max();
  if (now < held_until_) return std::min(held_until_ - now, longest_nap);
  if (wanted_.gap == Duration::zero() && !wanted_.daily_quota) return Duration::zero();

  for (; turns_left_ > 0 && now - next_turn_ > latest_turn; --turns_left_) next_turn_ += wanted_.gap;
  if (turns_left_ == 0) {
    TurnsWanted wanted = wanted_;
    if (exceeds_quota_) wanted.daily_quota.reset();
    const Turns turns = fleet_.take_turns(api_, wanted);
    quota_spent_ = quota_spent_ || turns.count == 0;
    if (turns.count == 0) return Duration::max();
    now = clock_.now();
    next_turn_ = now + turns.wait;
    turns_left_ = turns.count;
  }
  if (now < next_turn_) return std::min(next_turn_ - now, longest_nap);
  next_turn_ += wanted_.gap;
  --turns_left_;
  return Duration::zero();
}

void SharedLimiter::hold_until(Instant moment) {
  if (moment <= held_until_) return;
  held_until_ = moment;
  fleet_.hold(api_, moment - clock_.now());
}

void SharedLimiter::learn(const Pulse& pulse) {
  if (pulse.hold > Duration::zero()) held_until_ = std::max(held_until_, clock_.now() + pulse.hold);
  // A turn that is booked is paid for.
  quota_spent_ = wanted_.daily_quota && pulse.sent_today >= *wanted_.daily_quota && turns_left_ == 0;
}

}  // namespace unrest
