#include "core/cron.hpp"

#include <array>

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

struct CronRange {
  std::string_view name;
  std::int64_t least;
  std::int64_t most;
  std::string_view words;  // for the values from `least` on, four characters each
};

constexpr std::array<CronRange, 5> cron_ranges = {
    {{"minute", 0, 59},
     {"hour", 0, 23},
     {"day of the month", 1, 31},
     {"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
     {"day of the week", 0, 7, "sun mon tue wed thu fri sat"}}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> cron_words = {
    {{"@hourly", "0 * * * *"},
     {"@daily", "0 0 * * *"},
     {"@midnight", "0 0 * * *"},
     {"@weekly", "0 0 * * 0"},
     {"@monthly", "0 0 1 * *"},
     {"@yearly", "0 0 1 1 *"}}};

// The 29th of February may be eight years away.
constexpr auto cron_horizon = std::chrono::years(9);

std::optional<std::int64_t> cron_value(std::string_view text, const CronRange& range) {
  const std::size_t place = text.size() == 3 ? range.words.find(text) : std::string_view::npos;
  const auto value =
      place % 4 == 0 ? range.least + static_cast<std::int64_t>(place / 4) : parse_integer(text);
  return value >= range.least && value <= range.most ? value : std::nullopt;
}

std::optional<std::bitset<64>> cron_field(std::string_view text, const CronRange& range) {
  std::bitset<64> field;
  for (const std::string& item : split(text, ",")) {
    const auto [span, step_text] = cut(item, "/");
    const auto step = has(item, '/') ? parse_integer(step_text) : 1;
    const auto first = span == "*" ? range.least : cron_value(cut(span, "-").first, range);
    auto last = has(span, '-')                  ? cron_value(cut(span, "-").second, range)
                : span == "*" || has(item, '/') ? range.most
                                                : first;
    if (range.most == 7 && last == 0 && first > 0) last = 7;  // as in sat-sun
    if (!step || !first || !last || *step < 1 || *step > range.most + 1 || *last < *first)
      return std::nullopt;
    for (std::int64_t value = *first; value <= *last; value += *step)
      field.set(static_cast<std::size_t>(value));
  }
  return field;
}

}  // namespace

Result<Cron> Cron::parse(std::string_view text) {
  std::string line = lower(replace_all(trim(text), "\t", " "));
  for (const auto& [word, meaning] : cron_words) {
    if (line == word) line = meaning;
  }
  std::vector<std::string> texts = split(line, " ");
  std::erase(texts, "");
  if (texts.size() != cron_ranges.size())
    return Problem{"", "a cron line has five fields",
                   "write minute, hour, day, month and weekday, like \"30 2 * * mon-fri\""};

  Cron cron;
  const std::array fields = {&cron.minutes_, &cron.hours_, &cron.days_, &cron.months_, &cron.weekdays_};
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const CronRange& range = cron_ranges.at(index);
    const auto field = cron_field(texts[index], range);
    if (!field) {
      return Problem{
          "", fmt::format("\"{}\" will not do as the {}", shorten(texts[index], 40), range.name),
          fmt::format("use *, or numbers from {} to {}, as in 1,2 or 1-5 or */2", range.least, range.most)};
    }
    *fields.at(index) = *field;
  }
  if (cron.weekdays_[7]) cron.weekdays_.set(0);
  cron.either_day_ = !texts[2].starts_with('*') && !texts[4].starts_with('*');
  if (cron.next(Instant(), [](Instant) { return Duration(); }) == Instant::max())
    return Problem{"", "no year has such a day", "check the day of the month"};
  return cron;
}

bool Cron::takes_day(Day day) const {
  const std::chrono::year_month_day date(day);
  const bool by_date = days_[static_cast<unsigned>(date.day())];
  const bool by_weekday = weekdays_[std::chrono::weekday(day).c_encoding()];
  return months_[static_cast<unsigned>(date.month())] &&
         (either_day_ ? by_date || by_weekday : by_date && by_weekday);
}

Instant Cron::next(Instant moment, const Zone& zone) const {
  for (Instant at = std::chrono::floor<std::chrono::minutes>(moment) + 1min; at < moment + cron_horizon;) {
    const Instant local = at + zone(at);
    const Day day = std::chrono::floor<std::chrono::days>(local);
    const auto hour = static_cast<std::size_t>((local - day) / 1h);
    const auto minute = static_cast<std::size_t>((local - day) % 1h / 1min);
    const bool in_hour = takes_day(day) && hours_[hour];
    if (in_hour && minutes_[minute]) return at;
    at += in_hour ? 1min : std::chrono::minutes(60 - minute);
  }
  return Instant::max();
}

}  // namespace unrest
