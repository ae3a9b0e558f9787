#include "config/quantities.hpp"

#include <ctime>

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {

std::vector<std::string> read_names(const Setting& list) {
  std::vector<std::string> names;
  for (const Setting& item : list.items()) {
    names.emplace_back(trim(item.text()));
    if (names.back().empty()) item.fail(fmt::format("an item of {} is empty", list.key()), "remove it");
  }
  return names;
}

std::vector<std::string> read_words(const Setting& list) {
  std::vector<std::string> names;
  for (const std::string& name : split(join(read_names(list), ","), ",")) {
    if (!trim(name).empty()) names.emplace_back(trim(name));
  }
  return names;
}

std::optional<Duration> read_duration(const Setting& setting) {
  if (!setting) return std::nullopt;
  const auto duration = parse_duration(setting.text());
  if (!duration || *duration <= Duration::zero()) {
    setting.fail(setting.key() + " is not a length of time above zero", "write it like 500ms, 10s or 2m");
  }
  return duration;
}

std::optional<Rate> read_rate(const Setting& setting) {
  if (!setting) return std::nullopt;
  const auto rate = parse_rate(setting.text());
  if (!rate) setting.fail(setting.key() + " is not a rate", "write it like 20/s, 100/m or none");
  return rate;
}

std::optional<std::size_t> read_count(const Setting& setting) {
  if (!setting) return std::nullopt;
  const auto count = parse_integer(trim(setting.text()));
  if (!count || *count < 1)
    setting.fail(setting.key() + " is not a whole number above zero", "write it like 100");
  return static_cast<std::size_t>(*count);
}

std::optional<std::uint64_t> read_size(const Setting& setting) {
  if (!setting) return std::nullopt;
  const std::string text = lower(trim(setting.text()));
  constexpr std::pair<std::string_view, double> units[] = {
      {"kb", 1e3},      {"mb", 1e6},      {"gb", 1e9},     {"tb", 1e12},
      {"kib", 1 << 10}, {"mib", 1 << 20}, {"gib", 1 << 30}};
  for (const auto& [unit, bytes] : units) {
    const auto count = text.ends_with(unit) ? parse_number(trim(cut(text, unit).first)) : std::nullopt;
    if (count && *count * bytes >= 1 && *count * bytes < 1e18)
      return static_cast<std::uint64_t>(*count * bytes);
  }
  setting.fail(setting.key() + " is not a size", "write it like 500MB or 2GB");
}

std::optional<double> read_percentage(const Setting& setting) {
  if (!setting) return std::nullopt;
  const std::string text(trim(setting.text()));
  // Without the sign, 0.99 could mean either.
  const auto percent = text.ends_with('%') ? parse_number(trim(cut(text, "%").first)) : std::nullopt;
  if (!(percent >= 0 && percent <= 100))
    setting.fail(setting.key() + " is not a percentage", "write it like 99.5%");
  return *percent / 100;
}

std::optional<Instant> read_moment(const Setting& setting) {
  if (!setting) return std::nullopt;
  using namespace std::chrono;
  const std::string text = upper(trim(setting.text()));
  std::tm fields{};
  const char* rest = strptime(text.c_str(), has(text, 'T') ? "%Y-%m-%dT%H:%M" : "%Y-%m-%d %H:%M", &fields);
  if (rest != nullptr && *rest == ':') rest = strptime(rest, ":%S", &fields);
  if (rest != nullptr) rest = strptime(rest, "%z", &fields);
  const year_month_day date(year(1900 + fields.tm_year), month(1 + fields.tm_mon), day(fields.tm_mday));
  if (rest == nullptr || *rest != '\0' || !date.ok()) {
    setting.fail(setting.key() + " is not a date and time with its zone",
                 "write it like 2031-04-09T22:00Z or 2031-04-09T22:00+02:00");
  }
  return Day(date) + hours(fields.tm_hour) + minutes(fields.tm_min) +
         seconds(fields.tm_sec - fields.tm_gmtoff);
}

}  // namespace unrest
