#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "store/store.hpp"

namespace unrest {

// Past a bound, the oldest rows go. The ledger has none: an entry stands for something left on a server.
struct StoreBounds {
  std::int64_t apis = 1000;  // with all their rows; one that has ledger entries stays
  // The rest are for each API.
  std::int64_t faults = 10'000;  // by `last_seen`
  std::int64_t totals = 10'000;
  std::int64_t positions = 1000;
};

// `file` is an absolute path in a folder that exists.
std::unique_ptr<Store> open_sqlite_store(const std::string& file, StoreBounds bounds = {});
std::unique_ptr<Store> open_memory_store(StoreBounds bounds = {});

}  // namespace unrest
