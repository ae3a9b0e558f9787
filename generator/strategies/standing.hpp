#pragma once

#include <cstdint>

#include "core/http/message.hpp"

namespace unrest {

// How an operation has answered so far.
struct Standing {
  std::uint64_t requests = 0;
  std::uint64_t successes = 0;
  std::uint64_t hopeless = 0;  // answers in a row that no other input would change: 401, 403, 405, 501
  std::uint64_t unauthorized = 0;
  std::uint64_t turned_away = 0;   // 401s and 403s in a row
  std::uint64_t last_success = 0;  // its number among the requests of all operations
  std::uint64_t conflicts = 0;
  std::uint64_t timeouts = 0;
  std::uint64_t idle_turns = 0;  // in a row, in which no request could be made

  void record(const Response& response, bool has_ids, std::uint64_t number);
  // Whether only the state of its resource seems to stand between it and a 2xx.
  bool awaits_state() const { return successes == 0 && conflicts > 0; }
  // The share of its usual budget that it deserves.
  double worth() const;
};

}  // namespace unrest
