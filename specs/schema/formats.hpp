#pragma once

#include <span>
#include <string_view>

namespace unrest {

enum class Conformance {
  yes,
  no,
  doubtful,  // the standard and common practice disagree, so neither side is blamed
};

struct StringFormat {
  std::string_view name;
  std::string_view description;  // completes "is not …": "an RFC 3339 date"
  Conformance (*check)(std::string_view text);
};

std::span<const StringFormat> all_formats();
// Null for a format that constrains nothing or that we do not know.
const StringFormat* find_format(std::string_view name);

}  // namespace unrest
