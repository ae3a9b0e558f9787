#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.hpp"

namespace unrest {

// One `monitor` process. While its lease lasts, it holds the bots that it has taken.
struct Worker {
  std::string id;
  std::string host;
  std::string place;  // the same for processes that can see each other's pids
  std::int64_t pid = 0;
  std::string roster;  // the same for workers that have the same bots to share
};

// What a person wants of a bot. A paused one keeps its process, and does nothing.
enum class Orders { work, pause, stop };

struct BotRecord {
  std::string api;
  std::string name;
  std::string kind;  // tester, collector, miner, coverage or reporter

  Orders orders = Orders::work;
  std::string worker;  // empty unless one holds it under a lease that lasts

  // As its worker last told it: starting, running, paused, waiting, restarting, crashing or stopped.
  std::string state;
  std::string activity;  // in a few words
  std::int64_t pid = 0;
  std::int64_t restarts = 0;
  Instant since;  // in this state

  bool operator==(const BotRecord&) const = default;
};

// All that a running bot has to look at now and then.
struct Pulse {
  bool held = false;  // whether its token still counts
  Orders orders = Orders::work;
  std::int64_t runs_asked = 0;
  std::uint64_t last_segment = 0;
  std::uint64_t journal_bytes = 0;
  std::int64_t snapshots = 0;  // changes whenever one of the API's snapshots does
  Duration hold{};             // how much longer the API is to be left alone
  std::int64_t sent_today = 0;
};

// A request for turns within the limits that an API's bots share.
struct TurnsWanted {
  std::int64_t count = 1;
  Duration gap{};
  std::optional<std::int64_t> daily_quota;  // by the day in UTC
};

struct Turns {
  std::int64_t count = 0;  // none once the quota is spent
  Duration wait{};         // until the first
};

// The bots, the workers that run them, and what they share. Leases and turns go by the store's clock.
class Fleet {
 public:
  virtual ~Fleet() = default;

  // Begins or extends the worker's lease. One that had lapsed begins anew, with no bots.
  virtual void renew(const Worker& worker, Duration term) = 0;
  virtual void dismiss(const std::string& worker) = 0;
  virtual std::vector<Worker> workers() = 0;  // those whose leases last

  // Adds the bots that are new, and forgets the others unless a worker holds them. A paused or stopped bot of
  // an API that the roster lacks is kept too: another monitor may come back for it, and must find its orders.
  virtual void enrol(const std::vector<BotRecord>& roster) = 0;
  virtual std::vector<BotRecord> bots() = 0;  // by API and name

  // Gives the worker a bot that no other holds, under a new fencing token. The earlier token ceases to count.
  virtual std::optional<std::int64_t> take(const std::string& api, const std::string& name,
                                           const std::string& worker) = 0;
  virtual void release(const std::string& api, const std::string& name, const std::string& worker) = 0;
  // Saves the state, activity, pid, restarts and since of a bot that its worker holds.
  virtual void tell(const BotRecord& bot) = 0;

  // These say whether there is such a bot.
  virtual bool order(const std::string& api, const std::string& name, Orders orders) = 0;
  virtual bool ask_to_run(const std::string& api, const std::string& name) = 0;

  virtual Pulse pulse(const std::string& api, const std::string& name, std::int64_t token) = 0;
  virtual Turns take_turns(const std::string& api, const TurnsWanted& wanted) = 0;
  virtual void hold(const std::string& api, Duration duration) = 0;
};

}  // namespace unrest
