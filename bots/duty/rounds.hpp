#pragma once

#include <functional>

#include "bots/duty/outpost.hpp"

namespace unrest {

// Starts a tester's rounds when its schedule or a person says so, and while nothing hinders it. It remembers
// the last that ended in the store, so that a restart repeats only one that it broke off.
class Rounds {
 public:
  Rounds(Post& post, Outpost& outpost, const BotConfig& bot);

  // Until the bot is leaving.
  Task<> run(std::function<Task<>()> round);
  // Whether a round is under way, or has only just ended.
  bool is_on() const { return post_.loop.now() < on_until_; }
  void ask_for_another() { next_ = std::min(next_, post_.loop.now() + time_to_settle); }

 private:
  // In which the reporter takes in what a round found.
  static constexpr Duration time_to_settle = std::chrono::seconds(3);

  Task<> hold(std::function<Task<>()> round);
  std::string snapshot() const { return "rounds " + post_.name; }

  Post& post_;
  Outpost& outpost_;
  const BotConfig& bot_;
  Instant next_;
  Instant on_until_;
  std::int64_t runs_done_ = 0;  // of those that were asked for
};

}  // namespace unrest
