#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/findings/oracle.hpp"
#include "core/ledger.hpp"
#include "core/problem.hpp"
#include "core/writes.hpp"
#include "store/fleet.hpp"
#include "store/history.hpp"
#include "store/journal.hpp"
#include "store/outbox.hpp"

namespace unrest {

// How an API was last tested, which later commands take as their defaults.
struct Target {
  std::string api;  // its configured name, or else its base URL
  std::string document;
  std::string base_url;
  Writes writes = Writes::none;
  Instant tested;

  bool operator==(const Target&) const = default;
};

struct OperationTotals {
  std::string operation;
  std::uint64_t requests = 0;
  std::uint64_t successes = 0;

  bool operator==(const OperationTotals&) const = default;
};

// What one consumer made of one producer's exchanges since its last batch.
struct Batch {
  std::string api;
  std::string consumer;
  std::string producer;
  std::uint64_t position = 0;           // the number of the last exchange that it covers
  std::vector<Fault> faults;            // `count` is what is added; the rest replaces what is stored
  std::vector<OperationTotals> totals;  // added, as the next two are
  std::vector<Period> periods;          // of the finest resolution
  std::vector<Cell> cells;
  bool keeps_proof = false;  // a stored fault whose steps have shown it again keeps them
};

// What one bot publishes for the others, or a person for the bots.
struct Snapshot {
  std::int64_t version = 0;  // rises with each save; 0 if there has been none
  std::string content;
};

// The snapshot whose version rises whenever the oracles change. It has no content.
constexpr const char* oracles_snapshot = "oracles";

// Which of the ledger's entries are meant.
enum class Entries {
  all,
  unheld,    // not those of a tester bot that is at work
  released,  // those of the unheld that a bot made; a one-shot run's are its own business
};

// The store cannot be used for now: its disk is full, or its server is away. Nothing in it is harmed.
class StoreUnavailable : public Fatal {
 public:
  using Fatal::Fatal;
};

// The bot that a process acts as has been given to another.
class Fenced : public Fatal {
 public:
  using Fatal::Fatal;
};

// One exchange that is kept for `mine` and `check`, with its secrets masked.
struct KeptExchange {
  std::string operation;
  Request request;
  int status = 0;
  Headers headers;  // of the answer
  std::string body;

  bool operator==(const KeptExchange&) const = default;
};

// What lasts. Every row belongs to one API. Failures throw Fatal, and leave the store as it was.
class Store {
 public:
  virtual ~Store() = default;

  // From now on every write first proves that the token still counts, or throws Fenced.
  virtual void act_as(const std::string& api, const std::string& bot, std::int64_t token) = 0;
  // Makes one transaction of what `work` reads and writes of one API. No other comes between.
  virtual void atomically(const std::string& api, const std::function<void()>& work) = 0;
  // Set while there is so little room that only cleaning up should go on.
  virtual std::optional<Problem> shortage() = 0;

  virtual Journal& journal() = 0;
  virtual Fleet& fleet() = 0;
  virtual History& history() = 0;
  virtual Outbox& outbox() = 0;

  virtual void save_target(const Target& target) = 0;
  virtual std::vector<Target> targets() = 0;  // the latest first

  // All or nothing. A batch at or before the stored position was committed already, and is ignored.
  // A stored fault keeps its `first_seen`, its watch and the operations that it had. One that opens or
  // regresses gets an event.
  virtual void commit(const Batch& batch) = 0;
  virtual std::vector<Fault> faults(const std::string& api) = 0;
  // The same without their steps and answers, which is much quicker.
  virtual std::vector<Fault> fault_heads(const std::string& api) = 0;
  virtual std::optional<Fault> fault(const std::string& api, const std::string& id) = 0;
  virtual void save_watch(const std::string& api, const std::string& id, const Watch& watch) = 0;
  // Replaces a stored fault's evidence and what is known of it. Its count, operations, times and watch stay.
  virtual void revise_fault(const std::string& api, const Fault& fault) = 0;
  virtual std::vector<OperationTotals> totals(const std::string& api) = 0;

  // These two are not batched: an entry must outlive a kill that comes right after the call.
  virtual void save_entry(const std::string& api, const LedgerEntry& entry) = 0;
  virtual void erase_entry(const std::string& api, const std::string& id) = 0;
  virtual std::vector<LedgerEntry> ledger(const std::string& api, Entries which = Entries::all) = 0;
  virtual void release_entry(const std::string& api, const std::string& id) = 0;  // to the collector bot

  // What a learner carries over to the next run; `topic` names the learner. A lesson replaces the earlier
  // one. A lesson of more than 4 MB is not kept, and the earlier one stays.
  virtual void save_lesson(const std::string& api, const std::string& topic, const std::string& operation,
                           const std::string& json) = 0;
  // By operation.
  virtual std::map<std::string, std::string> lessons(const std::string& api, const std::string& topic) = 0;

  // Adds or replaces `mined`, and forgets `dropped`. An oracle with a verdict keeps it, and is not forgotten.
  virtual void save_mined(const std::string& api, const std::vector<Oracle>& mined,
                          const std::vector<Oracle>& dropped) = 0;
  virtual void save_verdicts(const std::string& api, const std::vector<Oracle>& judged) = 0;
  virtual std::vector<Oracle> oracles(const std::string& api) = 0;  // by operation, status and expression

  virtual void add_samples(const std::string& api, const std::vector<KeptExchange>& samples) = 0;
  // The oldest first. An empty operation stands for any.
  virtual std::vector<KeptExchange> samples(const std::string& api, const std::string& operation = "") = 0;

  // store/snapshots.hpp has their names and formats.
  virtual void save_snapshot(const std::string& api, const std::string& name, const std::string& content) = 0;
  virtual Snapshot snapshot(const std::string& api, const std::string& name) = 0;
  virtual std::map<std::string, std::int64_t> snapshot_versions(const std::string& api) = 0;
};

// `location` is the path of an SQLite file or a postgresql:// URL, where the store is made and migrated as
// needed, or "none" for a store that lasts only as long as the process.
std::unique_ptr<Store> open_store(const std::string& location);

}  // namespace unrest
