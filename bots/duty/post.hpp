#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/secrets.hpp"
#include "net/event_loop.hpp"
#include "store/store.hpp"

namespace unrest {

// What every bot's process has: its heartbeat, its lease, its orders and its log.
//
// It speaks to the controller in JSON Lines on standard output. {"state", "activity"} is a heartbeat, and
// {"level", "message"} a line of the log; the level "fatal" says why it is about to end. Exit status 0 asks
// to be started anew. Whatever else goes wrong ends the process too, since a fresh one knows how to go on.
class Post {
 public:
  // Starts each of those lines, to tell it from whatever else is printed.
  static constexpr char line_mark = '\x1e';
  static constexpr int store_away_status = 75;  // no crash: the store is full or away, or the lease has ended
  // Every loop of an idle bot wakes on this one beat, since the waking is most of what idling costs.
  static constexpr Duration idle_tempo = std::chrono::milliseconds(2500);

  Post(EventLoop& loop, Store& store, const Secrets& secrets, std::string api, std::string name,
       std::int64_t token);
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;
  ~Post();

  // Unique to this life of the bot.
  std::string producer() const;
  static std::string bot_of(const std::string& producer);

  const Pulse& pulse() const { return pulse_; }
  bool is_paused() const { return pulse_.orders == Orders::pause; }
  // Whether it should finish what it is doing and end.
  bool is_leaving() const { return leaving_; }
  bool is_dismissed() const { return dismissed_; }  // and that, because the controller has asked
  void leave_when_changed(const std::string& snapshot);
  // Whether that has happened, by the store and not by the last pulse.
  bool is_outdated();
  // Whether the snapshot has been saved since the last call; at first, whether there is one.
  bool has_changed(const std::string& snapshot);
  // Reads the pulse and sends a heartbeat. Throws Fenced.
  void refresh();

  // Ends with a fresh pulse, and early when the controller asks it to leave.
  Task<> rest(Duration duration);
  // The same, for a loop that polls.
  Task<> rest_until_beat(Duration period) { return rest(loop.until_beat(period)); }
  // Ends when all have. One that throws ends the loop's run at once.
  void run_side_by_side(std::vector<Task<>> tasks);
  // The pulse is read that often even while nothing rests, and then `tick` is called.
  void set_tempo(Duration period, std::function<void()> tick = nullptr);
  // While there are more begun than ended, a store that is away does not end the process.
  void begin_errand() { ++errands_; }
  void end_errand() { --errands_; }
  bool is_on_errand() const { return errands_ > 0; }

  void doing(std::string activity) { tell("running", std::move(activity)); }
  void waiting(std::string reason) { tell("waiting", std::move(reason)); }
  void log(const char* level, const std::string& message) const;
  // For what would otherwise be said at every turn.
  void log_once(const char* level, const std::string& message);

  EventLoop& loop;
  Store& store;
  const std::string api;
  const std::string name;

 private:
  void tell(const char* state, std::string activity);
  void beat() const;
  Task<> guarded(Task<> task);

  const Secrets& secrets_;
  std::int64_t token_;
  Pulse pulse_;
  Instant started_;
  Instant refreshed_;
  Duration tempo_{};
  std::string state_ = "starting";
  std::string activity_;
  std::string last_logged_;
  std::map<std::string, std::int64_t> versions_;
  std::map<std::string, std::int64_t> versions_seen_;
  std::map<std::string, std::int64_t> versions_relied_on_;
  int errands_ = 0;
  bool leaving_ = false;
  bool dismissed_ = false;
};

// For a process that has no post, or no longer.
void say_last_words(const std::string& message);

// The machine's time zone, or the one that TZ names.
Duration local_offset(Instant moment);

}  // namespace unrest
