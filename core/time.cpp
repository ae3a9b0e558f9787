#include "core/time.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

struct TimeUnit {
  std::string_view name;
  Duration length;
};

constexpr TimeUnit time_units[] = {{"ms", 1ms},   {"s", 1s}, {"sec", 1s}, {"m", 1min},
                                   {"min", 1min}, {"h", 1h}, {"d", 24h}};
constexpr Duration longest_duration = 24h * 3650;

std::optional<Duration> unit_named(std::string_view name) {
  for (const TimeUnit& unit : time_units) {
    if (equal_ignoring_case(unit.name, trim(name))) return unit.length;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  text = trim(text);
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto count = parse_number(text.substr(0, digits));
  const auto unit = digits == text.size() ? Duration(1s) : unit_named(text.substr(digits));
  if (!count || !unit || *count * in_seconds(*unit) > in_seconds(longest_duration)) return std::nullopt;
  return std::chrono::duration_cast<Duration>(*count * *unit);
}

std::string describe_duration(Duration duration) {
  if (duration < 1s) return fmt::format("{} ms", duration / 1ms);
  if (duration < 2min) return fmt::format("{:.3g} s", in_seconds(duration));
  return fmt::format("{} min {} s", duration / 1min, duration % 1min / 1s);
}

std::string format_date(Day day) {
  const std::chrono::year_month_day date(day);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

std::string format_date_time(Instant moment) {
  const Day day = std::chrono::floor<std::chrono::days>(moment);
  const auto second = (moment - day) / 1s;
  return fmt::format("{}T{:02}:{:02}:{:02}Z", format_date(day), second / 3600, second / 60 % 60, second % 60);
}

std::optional<Rate> parse_rate(std::string_view text) {
  if (equal_ignoring_case(trim(text), "none")) return Rate{};
  const auto [amount, unit] = cut(text, "/");
  const auto count = parse_number(trim(amount));
  const auto period = unit_named(unit);
  if (!count || *count < 0.001 || !period) return std::nullopt;
  return Rate{*count, *period};
}

std::string describe_rate(Rate rate) {
  for (const TimeUnit& unit : time_units) {
    if (rate.count > 0 && unit.length == rate.period) return fmt::format("{}/{}", rate.count, unit.name);
  }
  return "none";
}

}  // namespace unrest
