#include "bots/duty/rounds.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

// A round that ends at once, for want of anything to send, must not spin.
constexpr Duration shortest_round = 1s;

}  // namespace

Rounds::Rounds(Post& post, Outpost& outpost, const BotConfig& bot)
    : post_(post), outpost_(outpost), bot_(bot) {
  const std::string saved = post.store.snapshot(post.api, snapshot()).content;
  const auto [start, runs] = cut(saved, " ");
  runs_done_ = parse_integer(runs).value_or(0);
  next_ = next_round(bot, Instant(Duration(parse_integer(start).value_or(0))), post.loop.now(), local_offset);
}

Task<> Rounds::hold(std::function<Task<>()> round) {
  const Instant start = post_.loop.now();
  runs_done_ = post_.pulse().runs_asked;
  next_ = std::max(next_round(bot_, start, start, local_offset), start + shortest_round);
  outpost_.set_busy(true);
  post_.doing("testing");
  on_until_ = Instant::max();
  co_await round();
  on_until_ = post_.loop.now() + time_to_settle;
  // Whoever waits for the next round to notice that the API is back might wait for days.
  if (outpost_.lookout().outage()) {
    next_ = {};
  } else if (bot_.is_scheduled() && !outpost_.is_hindered()) {
    post_.store.save_snapshot(post_.api, snapshot(),
                              fmt::format("{} {}", start.time_since_epoch().count(), runs_done_));
  }
}

Task<> Rounds::run(std::function<Task<>()> round) {
  while (!post_.is_leaving()) {
    const Duration wait = next_ - post_.loop.now();
    if (wait > Duration::zero() && post_.pulse().runs_asked == runs_done_) {
      if (bot_.is_scheduled()) post_.doing("its next round is at " + format_date_time(next_));
      outpost_.set_busy(is_on());
      co_await post_.rest(std::min(wait, post_.loop.until_beat(Post::idle_tempo)));
      continue;
    }
    const bool clear = co_await outpost_.clear_the_way();
    if (clear) co_await hold(round);
  }
}

}  // namespace unrest
