#include "controller/log.hpp"

#include <fmt/format.h>

#include "core/json/json.hpp"
#include "core/text/text.hpp"

namespace unrest {

std::string log_as_json(const LogEntry& entry) {
  const auto quoted = [](const std::string& text) { return json_text(printable(text)); };
  const std::string api = entry.api.empty() ? "" : R"(,"api":)" + quoted(entry.api);
  const std::string bot = entry.bot.empty() ? "" : R"(,"bot":)" + quoted(entry.bot);
  return fmt::format(R"({{"time":"{}","level":{}{}{},"message":{}}})", format_date_time(entry.time),
                     quoted(entry.level), api, bot, quoted(entry.message));
}

std::string log_as_text(const LogEntry& entry) {
  const std::string who =
      entry.api.empty() ? "" : entry.api + (entry.bot.empty() ? "" : "/" + entry.bot) + ": ";
  return printable(
      fmt::format("{} {:7} {}{}", format_date_time(entry.time), entry.level, who, entry.message));
}

}  // namespace unrest
