#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "controller/runner.hpp"
#include "store/store.hpp"

namespace unrest {

struct Roster {
  std::vector<Assignment> bots;
  Duration heartbeat_timeout{};
};

// Keeps its share of a roster's bots running. Any number of controllers may share a store: each holds its
// bots under one lease, and gives each life of a bot a fencing token of its own.
class Controller {
 public:
  Controller(Store& store, Roster roster, Runner::Log log);

  void reassign(Roster roster);
  // Testers leave first, then collectors, then the rest.
  void begin_draining();
  // Kills what still runs, and gives up the lease.
  void resign();

  // Does all that is due, and says how soon it wants to be called again. A child's end should call it at
  // once.
  Duration tick(Instant now);

  bool is_drained() const;
  // Why the store cannot be used, for as long as it cannot.
  const std::optional<Problem>& trouble() const { return trouble_; }

 private:
  struct Seat {
    Runner runner;
    BotRecord told;
    std::optional<std::int64_t> token;  // one that no process has had yet
    std::optional<Instant> vacant_since;
    Instant told_at;
    int last_starts = 0;  // while draining
    bool held = false;
    bool retired = false;   // it is no longer on the roster
    bool yielding = false;  // to another worker
  };

  void consult_store(Instant now);
  void renew(Instant now);
  void steer(Seat& seat, const BotRecord& stored, Instant now);
  bool claims(Seat& seat, const BotRecord& stored, Instant now);
  bool must_leave(const Seat& seat) const;
  bool is_next_to_retire(const Seat& seat) const;
  bool has_last_duty(const Seat& seat) const;
  void tell(Seat& seat, Instant now);
  void endure(const Problem& problem, Instant now);

  Store& store_;
  Runner::Log log_;
  Worker self_;
  Duration heartbeat_timeout_{};
  std::map<std::pair<std::string, std::string>, Seat> seats_;
  std::deque<LogEntry> unsaved_log_;

  bool enrolled_ = false;
  bool draining_ = false;
  int leaving_now_ = 0;      // the place in the order of leaving whose turn it is
  std::ptrdiff_t room_ = 0;  // for more bots
  int starts_left_ = 0;      // in this tick
  Instant last_tick_;
  std::optional<Instant> renewed_;
  std::optional<Problem> trouble_;
};

}  // namespace unrest
