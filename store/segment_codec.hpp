#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/exchange.hpp"

// Exchanges as the journal keeps them: a format byte, and then their members in order, deflated. JSON would
// cost more than sending the requests does.
namespace unrest {

std::string encode_segment(const std::vector<Exchange>& exchanges);
// Gives nothing for damaged bytes.
std::optional<std::vector<Exchange>> decode_segment(std::string_view bytes);

}  // namespace unrest
