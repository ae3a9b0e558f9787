#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/findings/fault.hpp"

namespace unrest {

// Holds back the failures that an outage or a bad network would also cause, until they have recurred
// while other requests succeeded. Moments are request numbers.
class Recurrence {
 public:
  explicit Recurrence(std::size_t operations = 0) : alone_(operations == 1) {}

  static bool applies_to(const Failure& failure, int status);

  void saw_success(std::uint64_t sent_at, std::uint64_t now);
  // Whether this failure, of a request sent at `sent_at`, is now to be believed.
  bool confirms(const Failure& failure, std::uint64_t sent_at, std::uint64_t now);

 private:
  struct Suspicion {
    int separate = 0;  // occurrences with a success between each and the next
    int total = 0;
    std::uint64_t last_failed = 0;
    std::uint64_t recovered = 0;  // when a request sent after the last failure first succeeded
  };

  bool alone_;
  std::map<std::string, Suspicion> suspicions_;
};

}  // namespace unrest
