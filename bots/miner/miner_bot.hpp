#pragma once

#include <map>
#include <string>
#include <vector>

#include "bots/miner/discretion.hpp"
#include "bots/stream.hpp"
#include "core/random.hpp"
#include "oracle/miner/miner.hpp"
#include "store/store.hpp"

namespace unrest {

// Adds to the store's oracles as `merge_mined` does.
void store_mined(Store& store, const std::string& api, const std::vector<Oracle>& mined);

// Mines the successes of sound requests, and keeps a sample of them.
class MinerBot final : public ExchangeConsumer {
 public:
  MinerBot(Store& store, std::string api, const std::vector<const Operation*>& operations,
           const Secrets& secrets);

  void consume(const Exchange& exchange) override;
  // Adds what this run found, and the relations that it tried, to the store's oracles, and returns them.
  std::vector<Oracle> save(const std::vector<Oracle>& relations = {});
  // Its two halves. The samples are those since they were last saved.
  std::vector<Oracle> oracles() const { return discretion_.screen(miner_.oracles()); }
  void save_samples();

  Discretion& discretion() { return discretion_; }

  const Miner& miner() const { return miner_; }
  std::vector<Note> notes() const { return discretion_.screen(miner_.notes()); }
  // The first request of each operation that succeeded.
  const std::map<std::string, Request>& examples() const { return examples_; }

 private:
  struct Reservoir {
    std::vector<KeptExchange> kept;
    std::uint64_t seen = 0;
    std::size_t bytes = 0;
  };

  void sample(const Exchange& exchange);

  Store& store_;
  std::string api_;
  const Secrets& secrets_;
  std::map<std::string, const Operation*> operations_;
  Miner miner_;
  Discretion discretion_;
  std::map<std::string, Request> examples_;
  std::map<std::string, Reservoir> reservoirs_;
  Random random_{1};
};

}  // namespace unrest
