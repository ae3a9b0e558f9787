#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/findings/oracle.hpp"
#include "oracle/invariants/call.hpp"
#include "oracle/miner/doubt.hpp"

namespace unrest {

// Learns what the answers of each operation and 2xx status always look like. Its memory is bounded for each
// of them, and the same calls in the same order give the same oracles.
class Miner {
 public:
  Miner();
  Miner(Miner&&) noexcept;
  Miner& operator=(Miner&&) noexcept;
  ~Miner();

  // Keeps the address of a server under test out of oracles. Local ones are kept out anyway.
  void note_server(std::string_view base_url);
  // The operation must outlive the miner. `aimed` says that the request was made to settle a doubt.
  void observe(const Call& call, bool aimed = false);

  // The trusted ones, and the plausible ones that lack evidence. Each held for every call observed.
  std::vector<Oracle> oracles() const;
  std::vector<Note> notes() const;
  // Empty once all of its oracles have been challenged enough. It costs as much as some dozens of calls.
  std::vector<Doubt> doubts(const Operation& operation) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace unrest
