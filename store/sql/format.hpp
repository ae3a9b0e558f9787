#pragma once

#include <cstdint>
#include <string>

#include "core/problem.hpp"

namespace unrest {

// Both engines number their formats alike.
constexpr std::int64_t current_store_format = 3;

inline void refuse_newer_format(const std::string& store, std::int64_t format) {
  if (format <= current_store_format) return;
  throw Fatal({store,
               "the store has format " + std::to_string(format) + ", and this Unrest knows formats up to " +
                   std::to_string(current_store_format),
               "upgrade Unrest, or choose another store with --store"});
}

}  // namespace unrest
