#include "core/http/date.hpp"

#include <ctime>

#include <fmt/chrono.h>

namespace unrest {

std::optional<Instant> parse_http_date(const std::string& text) {
  for (const char* format :
       {"%a, %d %b %Y %H:%M:%S", "%a, %d-%b-%y %H:%M:%S", "%a, %d-%b-%Y %H:%M:%S", "%a %b %d %H:%M:%S %Y"}) {
    std::tm fields{};
    if (strptime(text.c_str(), format, &fields) != nullptr)
      return Instant(std::chrono::seconds(timegm(&fields)));
  }
  return std::nullopt;
}

std::string format_http_date(Instant moment) {
  const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(moment).time_since_epoch().count();
  return fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(seconds));
}

}  // namespace unrest
