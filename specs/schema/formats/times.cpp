#include <chrono>
#include <optional>

#include "specs/schema/formats/checks.hpp"

namespace unrest::format_checks {
namespace {

constexpr int minutes_a_day = 24 * 60;

// Exactly so many digits, for a number up to `most`.
std::optional<int> take_field(std::string_view& text, std::size_t width, int most) {
  const std::string_view digits = text.substr(0, width);
  if (digits.size() < width || !made_of(digits, is_digit)) return std::nullopt;
  text.remove_prefix(width);
  const auto number = static_cast<int>(parse_integer(digits).value_or(0));
  return number <= most ? std::optional(number) : std::nullopt;
}

struct UtcOffset {
  Conformance conformance = no;
  int minutes = 0;
};

// ISO 8601 also allows none, +0100 and +01.
UtcOffset utc_offset(std::string_view text) {
  if (text.empty()) return {doubtful};
  if (text == "Z" || text == "z") return {yes};
  const int sign = text.front() == '-' ? -1 : 1;
  if (!take_one_of(text, "+-")) return {};
  const std::optional<int> hours = take_field(text, 2, 23);
  const bool colon = take_one_of(text, ":");
  const std::optional<int> minutes = colon || !text.empty() ? take_field(text, 2, 59) : 0;
  if (!hours || !minutes || !text.empty()) return {};
  return {expected(colon), sign * (*hours * 60 + *minutes)};
}

// Amounts with units, such as "1Y2M". RFC 3339 allows no fraction, and no unit left out between two.
Conformance duration_amounts(std::string_view text, std::string_view units) {
  Conformance result = yes;
  std::string used;
  for (std::size_t next = 0; !text.empty(); text.remove_prefix(1)) {
    if (take_digits(text).empty()) return no;
    if (take_one_of(text, ".,")) result = worst({doubtful, required(!take_digits(text).empty())});
    const std::size_t unit = text.empty() ? std::string_view::npos : units.find(text.front(), next);
    if (unit == std::string_view::npos || result == no) return no;
    used += units[unit];
    next = unit + 1;
  }
  return worst({result, expected(used == "W" || contains("YMD HMS", used))});
}

}  // namespace

Conformance date(std::string_view text) {
  const std::optional<int> year = take_field(text, 4, 9999);
  const std::optional<int> month = take_one_of(text, "-") ? take_field(text, 2, 12) : std::nullopt;
  const std::optional<int> day = take_one_of(text, "-") ? take_field(text, 2, 31) : std::nullopt;
  return required(year && month && day && text.empty() && (std::chrono::year(*year) / *month / *day).ok());
}

Conformance time_of_day(std::string_view text) {
  const std::optional<int> hour = take_field(text, 2, 23);
  const std::optional<int> minute = take_one_of(text, ":") ? take_field(text, 2, 59) : std::nullopt;
  const bool has_seconds = take_one_of(text, ":");
  const std::optional<int> second = has_seconds ? take_field(text, 2, 60) : 0;
  if (!hour || !minute || !second) return no;
  const bool comma = text.starts_with(',');
  if (has_seconds && take_one_of(text, ".,") && take_digits(text).empty()) return no;

  const UtcOffset offset = utc_offset(text);
  const int utc_minute = (*hour * 60 + *minute - offset.minutes + minutes_a_day) % minutes_a_day;
  const bool may_leap = text.empty() || utc_minute == minutes_a_day - 1;
  return worst({offset.conformance, required(*second < 60 || may_leap), expected(has_seconds && !comma)});
}

Conformance date_time(std::string_view text) {
  constexpr std::size_t date_length = 10;
  if (text.size() <= date_length || !is_among(text[date_length], "Tt ")) return no;
  return worst({date(text.substr(0, date_length)), expected(text[date_length] != ' '),
                time_of_day(text.substr(date_length + 1))});
}

Conformance duration(std::string_view text) {
  const bool has_sign = take_one_of(text, "+-");
  if (!take_one_of(text, "P") || text.empty() || text.ends_with('T')) return no;
  const auto [days, hours] = cut(text, "T");
  return worst({duration_amounts(days, "YMWD"), duration_amounts(hours, "HMS"),
                expected(!has_sign && (hours.empty() || !contains(days, "W")))});
}

}  // namespace unrest::format_checks
