#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/miner/doubt.hpp"

// The snapshot in which a miner tells the testers what to challenge.
namespace unrest {

constexpr const char* doubts_snapshot = "doubts";

using DoubtsByOperation = std::map<std::string, std::vector<Doubt>>;

std::string encode_doubts(const DoubtsByOperation& doubts);
DoubtsByOperation decode_doubts(std::string_view snapshot);

}  // namespace unrest
