#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/findings/oracle.hpp"
#include "core/ledger.hpp"
#include "core/writes.hpp"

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
  std::vector<OperationTotals> totals;  // added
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

  virtual void save_target(const Target& target) = 0;
  virtual std::vector<Target> targets() = 0;  // the latest first

  // All or nothing. A batch at or before the stored position was committed already, and is ignored.
  // A stored fault keeps its `first_seen`, and the operations that it had.
  virtual void commit(const Batch& batch) = 0;
  virtual std::vector<Fault> faults(const std::string& api) = 0;
  // Replaces a stored fault's evidence and what is known of it. Its count, operations and times stay.
  virtual void revise_fault(const std::string& api, const Fault& fault) = 0;
  virtual std::vector<OperationTotals> totals(const std::string& api) = 0;

  // These two are not batched: an entry must outlive a kill that comes right after the call.
  virtual void save_entry(const std::string& api, const LedgerEntry& entry) = 0;
  virtual void erase_entry(const std::string& api, const std::string& id) = 0;
  virtual std::vector<LedgerEntry> ledger(const std::string& api) = 0;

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
  virtual std::vector<KeptExchange> samples(const std::string& api) = 0;  // the oldest first
};

// `location` is the path of an SQLite file, which is made and migrated as needed, or "none" for a store
// that lasts only as long as the process.
std::unique_ptr<Store> open_store(const std::string& location);

}  // namespace unrest
