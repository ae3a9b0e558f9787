#pragma once

#include <cstddef>
#include <cstdint>

namespace unrest {

// Past a bound, the oldest rows go. The ledger has none: an entry stands for something left on a server.
struct StoreBounds {
  std::int64_t apis = 1000;  // with all their rows; one that has ledger entries or verdicts stays
  // The rest are for each API.
  std::int64_t faults = 10'000;  // by `last_seen`
  std::int64_t totals = 10'000;
  std::int64_t positions = 1000;
  std::int64_t lessons = 50'000;
  std::size_t lesson_bytes = 4 << 20;  // of one
  std::int64_t oracles = 100'000;      // candidates go first, and those with a verdict never
  std::int64_t samples = 200;          // for each operation
  std::size_t sample_bytes = 1 << 20;  // of one; a larger one is not kept
  std::int64_t cells = 100'000;        // the least tested go first
  std::int64_t events = 5000;          // of each kind
  std::int64_t subject_events = 500;   // of those, about one subject
  std::int64_t letters = 5000;
  std::int64_t traffic_bytes = 64 << 20;  // of all samples
};

}  // namespace unrest
