#include "controller/runner.hpp"

#include <csignal>

#include <fmt/format.h>

#include "bots/duty/post.hpp"
#include "core/json/json.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

// Cleaning up goes at the API's rate limit.
constexpr Duration longest_leaving = 5min;
constexpr Duration shortest_life = 1s;  // of one that ends to be started anew
constexpr Duration wait_for_store = 2s;
// Until it has run so long, a bot that keeps crashing is still shown as that.
constexpr Duration life_that_counts = 3s;
constexpr std::size_t longest_log_line = 1000;
// A program that floods its standard error must not flood the store.
constexpr int most_lines_at_once = 100;

}  // namespace

Runner::Runner(Assignment given, Log log)
    : record{.api = given.api, .name = given.name, .kind = given.kind, .state = "starting"},
      assignment_(std::move(given)),
      log_(std::move(log)) {}

void Runner::note(const char* level, const std::string& message, Instant now) const {
  log_({now, level, record.api, record.name, shorten(message, longest_log_line)});
}

void Runner::enter(const std::string& state, std::string activity, Instant now) {
  if (record.state != state || record.since == Instant()) record.since = now;
  record.state = state;
  record.activity = std::move(activity);
}

void Runner::start(std::int64_t token, Instant now) {
  started_as_ = assignment_.fingerprint;
  started_ = last_heard_ = now;
  asked_to_leave_.reset();
  last_words_.clear();
  has_spoken_ = has_left_ = false;
  try {
    child_ = std::make_unique<Child>(assignment_.plan(token));
  } catch (const Fatal& fatal) {
    last_words_ = fatal.problem().text();
    return bury({.status = 2}, now);
  }
  record.pid = child_->pid();
  if (!back_off_.keeps_crashing()) enter("starting", "", now);
}

void Runner::hear(const std::string& line, Instant now) {
  // Anything else is what a dying process prints, or a bot in another language.
  const auto [printed, marked] = cut(line, std::string_view(&Post::line_mark, 1));
  if (!trim(printed).empty() && --lines_allowed_ >= 0) note("warning", std::string(printed), now);
  const Json said = parse_json(marked).value.value_or(nullptr);
  if (const std::string state = text_member(said, "state"); !state.empty()) {
    last_heard_ = now;
    has_spoken_ = true;
    const bool on_trial =
        crashed_by_itself_ && record.state == "crashing" && now - started_ < life_that_counts;
    if (!on_trial) enter(state, text_member(said, "activity"), now);
    return;
  }
  const std::string level = text_member(said, "level");
  if (level == "fatal") {
    last_words_ = text_member(said, "message");
  } else if (!level.empty() && --lines_allowed_ >= 0) {
    note(level.c_str(), text_member(said, "message"), now);
  }
}

void Runner::watch(Instant now, Duration heartbeat_timeout) {
  if (!is_alive()) return;
  const std::optional<ChildExit> exit = child_->exit();
  lines_allowed_ = most_lines_at_once;
  for (const std::string& line : child_->lines()) hear(line, now);
  if (exit) return bury(*exit, now);

  const bool silent = now - last_heard_ > heartbeat_timeout;
  if (!silent && !(asked_to_leave_ && now - *asked_to_leave_ > longest_leaving)) return;
  last_words_ = silent ? "it hung: no heartbeat for " + describe_duration(now - last_heard_)
                       : "it took too long to leave";
  child_->signal(SIGKILL);
}

void Runner::bury(const ChildExit& exit, Instant now) {
  child_.reset();
  record.pid = 0;
  if (exit.signal == 0 && exit.status == 0) {
    has_left_ = asked_to_leave_.has_value();
    next_start_ = has_left_ ? now : started_ + shortest_life;
    back_off_.forgive();
    return enter("starting", "", now);
  }
  if (exit.signal == 0 && exit.status == Post::store_away_status) {
    next_start_ = now + wait_for_store;
    if (record.activity != last_words_) note("warning", "paused: " + last_words_, now);
    return enter("waiting", last_words_, now);
  }
  ++record.restarts;
  crashed_by_itself_ = exit.signal != SIGKILL && exit.signal != SIGTERM;
  const Duration delay = back_off_.after_crash(now - started_, crashed_by_itself_);
  next_start_ = now + delay;
  const std::string cause = last_words_.empty() ? "it " + exit.text() : last_words_;
  note("error", fmt::format("{}; restarting in {}", cause, describe_duration(delay)), now);
  enter(back_off_.keeps_crashing() ? "crashing" : "restarting", cause, now);
}

bool Runner::is_unsettled(Instant now) const {
  return is_alive() ? !has_spoken_ || record.state == "starting" || asked_to_leave_
                    : next_start_ > now && next_start_ - now < 1s;
}

void Runner::ask_to_leave(Instant now) {
  // Until it has spoken, it may not be listening either.
  if (!is_alive() || asked_to_leave_ || !has_spoken_) return;
  asked_to_leave_ = now;
  child_->signal(SIGTERM);
}

void Runner::kill() {
  child_.reset();
  record.pid = 0;
}

void Runner::mark_stopped(Instant now) {
  back_off_.forgive();
  skip_wait();
  enter("stopped", "", now);
}

void Runner::reassign(Assignment given) {
  // New settings may well be the cure.
  if (given.fingerprint != assignment_.fingerprint) back_off_.forgive();
  skip_wait();
  assignment_ = std::move(given);
}

}  // namespace unrest
