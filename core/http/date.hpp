#pragma once

#include <optional>
#include <string>

#include "core/time.hpp"

namespace unrest {

// The three forms of RFC 9110 section 5.6.7, and the one with hyphens and a full year that cookies use.
std::optional<Instant> parse_http_date(const std::string& text);
std::string format_http_date(Instant moment);  // Wed, 09 Apr 2031 12:30:00 GMT

}  // namespace unrest
