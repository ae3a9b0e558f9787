#pragma once

#include <cstddef>

#include "core/json/json.hpp"

namespace unrest {

// What one file's aliases, or one overlay's actions, may copy in all. A few lines can ask for terabytes.
constexpr std::size_t max_copied_bytes = 128 << 20;

// What a copy of a value would cost.
struct ValueExtent {
  std::size_t bytes = 0;  // of memory, roughly
  std::size_t levels = 0;
};

ValueExtent extent_of(const Json& value);

}  // namespace unrest
