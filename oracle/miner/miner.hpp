#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/findings/oracle.hpp"
#include "oracle/invariants/call.hpp"

namespace unrest {

// Learns what the answers of each operation and 2xx status always look like. Its memory is bounded for each
// of them, and the same calls in the same order give the same oracles.
class Miner {
 public:
  Miner();
  Miner(Miner&&) noexcept;
  Miner& operator=(Miner&&) noexcept;
  ~Miner();

  // `aimed` says that the request was made to settle a doubt.
  void observe(const Call& call, bool aimed = false);

  // The trusted ones, and the plausible ones that lack evidence. Each held for every call observed.
  std::vector<Oracle> oracles() const;
  std::vector<Note> notes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace unrest
