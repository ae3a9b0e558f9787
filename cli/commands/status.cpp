#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/monitor/monitored_store.hpp"
#include "cli/terminal/terminal.hpp"
#include "controller/local_worker.hpp"
#include "core/json/json.hpp"
#include "core/text/text.hpp"
#include "store/snapshots.hpp"

namespace unrest {
namespace {

Json status_of_api(Store& store, const std::string& api) {
  const Health health = load_health(store, api);
  const std::vector<Fault> faults = store.fault_heads(api);
  const auto open = [&](Severity severity) {
    return std::ranges::count_if(
        faults, [&](const Fault& fault) { return !fault.fixed && fault.severity == severity; });
  };
  const JournalExtent journal = store.journal().extent(api);
  return {{"name", api},
          {"health", name_of(health.grade)},
          {"reason", health.reason},
          {"requests", store.history().total(api).requests},
          {"errors", open(Severity::error)},
          {"warnings", open(Severity::warning)},
          {"ledger_entries", store.ledger(api).size()},
          {"undelivered_alerts", store.outbox().letters(api).size()},
          {"journal", {{"records", journal.exchanges}, {"bytes", journal.bytes}}}};
}

Json status_of_bot(const BotRecord& bot) {
  return {{"name", bot.name},         {"kind", bot.kind},
          {"api", bot.api},           {"pid", bot.pid == 0 ? Json() : Json(bot.pid)},
          {"state", bot.state},       {"restarts", bot.restarts},
          {"activity", bot.activity}, {"worker", bot.worker.empty() ? Json() : Json(bot.worker)}};
}

Tone tone_of(const std::string& word) {
  return is_one_of(word, {"healthy", "running"}) ? Tone::good
         : is_one_of(word, {"down", "crashing"}) ? Tone::bad
                                                 : Tone::warning;
}

void print_status_of(Terminal& terminal, const Json& api, const std::vector<BotRecord>& bots) {
  const std::string health = text_member(api, "health");
  const std::string reason = text_member(api, "reason");
  const auto number = [&](const char* key, const char* noun) {
    return counted(api[key].get<std::uint64_t>(), noun);
  };
  terminal.add(text_member(api, "name"), Tone::strong)
      .add("  ")
      .add(health, tone_of(health))
      .add(reason.empty() ? "" : ": " + reason);
  terminal.line(
      fmt::format(
          "  {}, {}, {}{}", number("requests", "request"), number("errors", "open error"),
          number("warnings", "open warning"),
          api["undelivered_alerts"] == 0 ? "" : ", " + number("undelivered_alerts", "undelivered alert")),
      Tone::faint);
  std::size_t width = 0;
  for (const BotRecord& bot : bots) width = std::max(width, bot.name.size());
  for (const BotRecord& bot : bots) {
    if (bot.api != text_member(api, "name")) continue;
    terminal.add(fmt::format("  {:{}}  ", bot.name, width))
        .add(fmt::format("{:10}", bot.state), tone_of(bot.state));
    terminal.add(fmt::format("  {:12}{:14}", bot.pid == 0 ? "" : fmt::format("pid {}", bot.pid),
                             counted(static_cast<std::uint64_t>(bot.restarts), "restart")),
                 Tone::faint);
    terminal.line(bot.activity);
  }
}

}  // namespace

int run_status(const Options& options) {
  const std::unique_ptr<Store> store = open_monitored_store(options.config, options.store);
  std::vector<BotRecord> bots = bots_as_they_are(store->fleet());
  std::ranges::stable_sort(bots, {},
                           [](const BotRecord& bot) { return std::pair(bot.api, bot.kind != "tester"); });
  const std::optional<Problem> shortage = store->shortage();
  const bool running = std::ranges::any_of(bots, [](const BotRecord& bot) { return !bot.worker.empty(); });
  Json status = {{"running", running},
                 {"apis", Json::array()},
                 {"bots", Json::array()},
                 {"problem", shortage ? Json(shortage->text()) : Json()}};
  for (const BotRecord& bot : bots) {
    if (status["apis"].empty() || text_member(status["apis"].back(), "name") != bot.api)
      status["apis"].push_back(status_of_api(*store, bot.api));
    status["bots"].push_back(status_of_bot(bot));
  }
  if (options.json) {
    print_raw(json_text(status, 2) + "\n");
    return exit_status::passed;
  }
  Terminal terminal(options.no_color);
  for (const Json& api : status["apis"]) print_status_of(terminal, api, bots);
  if (shortage) terminal.line("Testing is paused: " + shortage->text() + ".", Tone::bad);
  if (!running && !shortage) terminal.line("No monitor is running on this store.", Tone::warning);
  return exit_status::passed;
}

}  // namespace unrest
