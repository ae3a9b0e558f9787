#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "controller/log.hpp"
#include "controller/policy.hpp"
#include "net/process/child.hpp"

namespace unrest {

// A bot that is to be run.
struct Assignment {
  std::string api;
  std::string name;
  std::string kind;
  std::uint64_t fingerprint = 0;  // of its settings: when it changes, the bot is started anew
  // How to start its process, which writes lines as bots/duty/post.hpp describes.
  std::function<ChildPlan(std::int64_t token)> plan;
};

// One bot's process through all its lives. It never touches the store, so it works while the store does not.
class Runner {
 public:
  using Log = std::function<void(LogEntry)>;

  Runner(Assignment given, Log log);

  // Reads what the bot has said, and notices its end or its silence.
  void watch(Instant now, Duration heartbeat_timeout);
  void excuse_silence(Instant now) { last_heard_ = now; }

  bool is_alive() const { return child_ != nullptr; }
  bool is_due(Instant now) const { return !is_alive() && now >= next_start_; }
  // Whether something is about to change, so that it is worth watching closely.
  bool is_unsettled(Instant now) const;
  // Whether its last life ended as it was asked to.
  bool has_left() const { return has_left_; }

  void start(std::int64_t token, Instant now);
  // Has it finish its work and end. It may be called again and again.
  void ask_to_leave(Instant now);
  void kill();
  void mark_stopped(Instant now);
  void reassign(Assignment given);
  void skip_wait() { next_start_ = {}; }

  const Assignment& assignment() const { return assignment_; }
  bool is_outdated() const { return is_alive() && started_as_ != assignment_.fingerprint; }

  BotRecord record;  // its state, activity, pid, restarts and since

 private:
  void hear(const std::string& line, Instant now);
  void bury(const ChildExit& exit, Instant now);
  void enter(const std::string& state, std::string activity, Instant now);
  void note(const char* level, const std::string& message, Instant now) const;

  Assignment assignment_;
  Log log_;
  std::unique_ptr<Child> child_;
  BackOff back_off_;
  std::uint64_t started_as_ = 0;
  Instant started_;
  Instant last_heard_;
  Instant next_start_;
  std::optional<Instant> asked_to_leave_;
  std::string last_words_;  // its last error, or why we killed it
  int lines_allowed_ = 0;   // in the log, until the next watch
  bool has_spoken_ = false;
  bool has_left_ = false;
  bool crashed_by_itself_ = false;
};

}  // namespace unrest
