#include "bots/miner/probation.hpp"

#include <algorithm>

namespace unrest {
namespace {

constexpr std::uint64_t shortest_probation = 50;
constexpr std::uint64_t longest_probation = 1000;

}  // namespace

std::vector<Oracle> Probation::review(std::vector<Oracle> mined) {
  const std::map<OracleKey, std::uint64_t> earlier = std::exchange(ends_, {});
  for (Oracle& oracle : mined) {
    if (oracle.state != OracleState::trusted) continue;
    const std::uint64_t answers = answers_[{oracle.operation, oracle.status}];
    const auto begun = earlier.find(key_of(oracle));
    const std::uint64_t end = begun != earlier.end()
                                  ? begun->second
                                  : answers + std::clamp(answers, shortest_probation, longest_probation);
    ends_.emplace(key_of(oracle), end);
    if (answers < end) oracle.state = OracleState::candidate;
  }
  return mined;
}

}  // namespace unrest
