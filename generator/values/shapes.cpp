#include "generator/values/shapes.hpp"

#include <fmt/format.h>

#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/values/lexicon.hpp"

namespace unrest {
namespace lexicon {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view hex_digits = "0123456789abcdef";

constexpr std::string_view plain_words[] = {
    "acorn",  "amber", "anchor",  "aspen",  "badger", "basil",  "birch",   "breeze",  "canyon", "cedar",
    "clover", "comet", "coral",   "daisy",  "delta",  "ember",  "falcon",  "fern",    "garnet", "glacier",
    "harbor", "hazel", "heron",   "indigo", "island", "jasper", "juniper", "kestrel", "lagoon", "lantern",
    "lemon",  "maple", "meadow",  "nectar", "olive",  "orchid", "otter",   "pebble",  "pepper", "quartz",
    "raven",  "river", "saffron", "spruce", "summit", "tulip",  "walnut",  "willow",
};

// The hours are ordered like the days, for values that are only a time of day.
struct Period {
  std::string_view words;
  int first_day;  // counted from today
  int last_day;
  int first_hour;
};

constexpr int hours_in_period = 3;
constexpr Period recent_past{"", -3, -1, 11};
constexpr Period named_periods[] = {
    {"birth birthday birthdate dob born", -60 * 365, -21 * 365, 11},
    {"start starts started starting startdate starttime begin begins from since after min earliest oldest gt "
     "gte "
     "created issued checkin departure pickup",
     -7, -4, 7},
    {"end ends ending enddate endtime to until till through before max latest lt lte stop finish expire "
     "expires "
     "expiry expiration exp due deadline scheduled checkout arrival return dropoff",
     2, 30, 15},
};

// The last word decides, so "created_before" ends a range.
const Period* period_named(std::string_view name) {
  const Period* named = nullptr;
  for (const std::string& word : words_of(name)) {
    for (const Period& period : named_periods) {
      if (lists_word(period.words, word)) named = &period;
    }
  }
  return named;
}

std::string make_date_time(const Occasion& occasion) {
  return format_date_time(moment_for(occasion));
}

std::string make_date(const Occasion& occasion) {
  return make_date_time(occasion).substr(0, 10);
}

std::string make_clock_time(const Occasion& occasion) {
  return make_date_time(occasion).substr(11, 8);
}

std::string make_epoch(const Occasion& occasion) {
  return std::to_string(moment_for(occasion).time_since_epoch() / std::chrono::seconds(1));
}

std::string make_http_date(const Occasion& occasion) {
  constexpr std::string_view weekdays = "SunMonTueWedThuFriSat";
  constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const Day day = std::chrono::floor<std::chrono::days>(moment_for(occasion));
  const std::chrono::year_month_day date(day);
  const std::size_t weekday = std::chrono::weekday(day).c_encoding();
  const std::size_t month = static_cast<unsigned>(date.month()) - 1;
  return fmt::format("{}, {:02} {} {} {} GMT", weekdays.substr(3 * weekday, 3),
                     static_cast<unsigned>(date.day()), months.substr(3 * month, 3),
                     static_cast<int>(date.year()), make_clock_time(occasion));
}

std::string make_word(const Occasion& occasion) {
  return plain_word(occasion.random);
}

std::string make_capitalised_word(const Occasion& occasion) {
  const std::string word = plain_word(occasion.random);
  return upper(word.substr(0, 1)) + word.substr(1);
}

std::string make_small_number(const Occasion& occasion) {
  return std::to_string(occasion.random.between(1, 59));
}

std::string make_uuid(const Occasion& occasion) {
  std::string uuid = fill_shape("{xxxxxxxx}-{xxxx}-4{xxx}-{xxxx}-{xxxxxxxxxxxx}", occasion);
  uuid[19] = occasion.random.pick(std::string_view("89ab"));  // the variant
  return uuid;
}

// Nine letters need no padding and give no + or /, so the text suits both alphabets.
std::string make_base64(const Occasion& occasion) {
  return base64_encode(occasion.random.text(9));
}

std::string make_isbn(const Occasion& occasion) {
  const std::string digits = "9780" + occasion.random.text(8, decimal_digits);
  int sum = 0;
  for (std::size_t at = 0; at < digits.size(); ++at) sum += (digits[at] - '0') * (at % 2 == 0 ? 1 : 3);
  return digits + std::to_string((10 - sum % 10) % 10);
}

// Random bytes, so nobody holds the private key.
std::string make_ssh_key(const Occasion& occasion) {
  using namespace std::string_literals;
  std::string key = "\0\0\0\x0bssh-ed25519\0\0\0\x20"s;
  for (int i = 0; i < 32; ++i) key += static_cast<char>(occasion.random.bits());
  return "ssh-ed25519 " + base64_encode(key);
}

struct Maker {
  std::string_view name;
  std::string (*make)(const Occasion&);
};

constexpr Maker makers[] = {
    {"word", make_word},           {"Word", make_capitalised_word},
    {"n", make_small_number},      {"date", make_date},
    {"clock", make_clock_time},    {"date-time", make_date_time},
    {"http-date", make_http_date}, {"epoch", make_epoch},
    {"uuid", make_uuid},           {"base64", make_base64},
    {"isbn", make_isbn},           {"ssh-key", make_ssh_key},
};

std::string fill_gap(std::string_view gap, const Occasion& occasion) {
  for (const Maker& maker : makers) {
    if (maker.name == gap) return maker.make(occasion);
  }
  return occasion.random.text(gap.size(), gap.starts_with('#') ? decimal_digits : hex_digits);
}

}  // namespace

std::string fill_shape(std::string_view shape, const Occasion& occasion) {
  const std::vector<std::string> alternatives = split(shape, "|");
  std::string text;
  for (std::string_view left = occasion.random.pick(alternatives); !left.empty();) {
    const auto [literal, rest] = cut(left, "{");
    const auto [gap, after] = cut(rest, "}");
    text += literal;
    text += fill_gap(gap, occasion);
    left = after;
  }
  return text;
}

bool names_a_period(std::string_view name) {
  return period_named(name) != nullptr;
}

Instant moment_for(const Occasion& occasion) {
  const Period* named = period_named(occasion.name);
  const Period& period = named ? *named : recent_past;
  const Day day =
      occasion.today + std::chrono::days(occasion.random.between(period.first_day, period.last_day));
  const auto quarter_hours = occasion.random.between(0, 4 * hours_in_period - 1);
  return day + std::chrono::hours(period.first_hour) + std::chrono::minutes(15 * quarter_hours);
}

bool lists_word(std::string_view words, std::string_view word) {
  if (word.empty()) return false;
  for (std::size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

}  // namespace lexicon

std::string plain_word(Random& random) {
  return std::string(random.pick(lexicon::plain_words));
}

}  // namespace unrest
