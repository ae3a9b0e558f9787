#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.hpp"
#include "specs/document/source.hpp"

namespace unrest {

constexpr std::uint64_t root_pointer_hash = stable_hash("");

// The hash of `pointer_to(parent, step)`, from that of the parent.
std::uint64_t child_pointer_hash(std::uint64_t parent, std::string_view step);

// Orders marks for look-up. Of several for one pointer, the last counts.
void order_marks(std::vector<SourceMark>& marks);

struct MovedValue {
  std::string from;
  std::string to;
};

// After values have moved in `source.root`, makes their marks, and those inside them, follow.
void move_marks(Source& source, const std::vector<MovedValue>& moves);

}  // namespace unrest
