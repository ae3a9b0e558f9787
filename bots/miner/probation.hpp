#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "oracle/invariants/oracle_set.hpp"

namespace unrest {

// A monitor enforces what it mines at once, and alerts by it. So an oracle that the miner trusts stays a
// candidate until it has also held for as many answers again as it took to earn that trust.
class Probation {
 public:
  void count_answer(const std::string& operation, int status) { ++answers_[{operation, status}]; }
  // Takes all that the miner now holds.
  std::vector<Oracle> review(std::vector<Oracle> mined);

 private:
  std::map<std::pair<std::string, int>, std::uint64_t> answers_;
  std::map<OracleKey, std::uint64_t> ends_;  // as counts of answers
};

}  // namespace unrest
