#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"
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
  virtual std::vector<OperationTotals> totals(const std::string& api) = 0;

  // These two are not batched: an entry must outlive a kill that comes right after the call.
  virtual void save_entry(const std::string& api, const LedgerEntry& entry) = 0;
  virtual void erase_entry(const std::string& api, const std::string& id) = 0;
  virtual std::vector<LedgerEntry> ledger(const std::string& api) = 0;
};

// `location` is the path of an SQLite file, which is made and migrated as needed, or "none" for a store
// that lasts only as long as the process.
std::unique_ptr<Store> open_store(const std::string& location);

}  // namespace unrest
