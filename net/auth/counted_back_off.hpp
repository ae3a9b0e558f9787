#pragma once

#include <algorithm>
#include <cstdint>

namespace unrest {

// Lets one call in 1, 2, 4… through, so that what keeps failing costs little. It counts calls and not
// seconds, so that a seed repeats a run.
class CountedBackOff {
 public:
  explicit CountedBackOff(std::uint64_t longest) : longest_(longest) {}

  bool is_due() { return ++calls_ >= interval_; }
  void lengthen() { restart(std::clamp<std::uint64_t>(interval_ * 2, 1, longest_)); }
  void reset() { restart(0); }

 private:
  void restart(std::uint64_t interval) {
    interval_ = interval;
    calls_ = 0;
  }

  std::uint64_t longest_;
  std::uint64_t interval_ = 0;
  std::uint64_t calls_ = 0;
};

}  // namespace unrest
