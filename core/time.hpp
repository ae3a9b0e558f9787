#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace unrest {

using Duration = std::chrono::microseconds;
using Instant = std::chrono::sys_time<Duration>;
using Day = std::chrono::sys_days;

inline double in_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

// "90" (seconds), "1.5s", "250ms", "5m", "2h" or "1d"; at most ten years.
std::optional<Duration> parse_duration(std::string_view text);
// "250 ms", "4.2 s" or "3 min 5 s".
std::string describe_duration(Duration duration);

std::string format_date(Day day);              // 2031-04-09
std::string format_date_time(Instant moment);  // 2031-04-09T12:30:00Z

// So many requests in so much time. A count of zero is no limit.
struct Rate {
  double count = 0;
  Duration period = std::chrono::seconds(1);
};

// "20/s", "100/m", "1000/h", "5000/d" or "none".
std::optional<Rate> parse_rate(std::string_view text);
std::string describe_rate(Rate rate);

}  // namespace unrest
