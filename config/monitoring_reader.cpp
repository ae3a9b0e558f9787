#include "config/monitoring_reader.hpp"

#include <fmt/format.h>

#include "config/quantities.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t longest_bot_name = 60;
constexpr std::size_t most_bot_workers = 256;
constexpr Duration shortest_objective_window = std::chrono::seconds(10);
constexpr Duration longest_objective_window = std::chrono::hours(3);
constexpr Duration shortest_heartbeat_timeout = std::chrono::seconds(4);

std::optional<Cron> read_cron(const Setting& setting) {
  if (!setting) return std::nullopt;
  const Result<Cron> cron = Cron::parse(setting.text());
  if (!cron) setting.fail(cron.problem().message, cron.problem().remedy);
  return *cron;
}

std::string read_bot_name(const Setting& setting, std::size_t number) {
  std::string name(trim(setting.text()));
  if (!setting) return number == 1 ? "tester" : fmt::format("tester-{}", number);
  const auto is_plain = [](char c) { return is_alphanumeric(c) || c == '-' || c == '_' || c == '.'; };
  if (name.empty() || name.size() > longest_bot_name || name.starts_with('-') ||
      !std::ranges::all_of(name, is_plain))
    setting.fail("this will not do as a bot's name",
                 fmt::format("use up to {} letters, digits, - and _", longest_bot_name));
  if (has(servant_kinds, name))
    setting.fail("every API has a bot named " + name + ", which starts by itself",
                 "give the tester another name");
  return name;
}

// A list is the program and its arguments, and a text is for the shell.
std::vector<std::string> read_command(const Setting& setting) {
  if (setting.written().is_string()) return {"/bin/sh", "-c", setting.text()};
  std::vector<std::string> words;
  for (const Setting& word : setting.items()) words.push_back(word.text());
  if (setting.present() && words.empty())
    setting.fail("the command is empty", "write it like [python3, bot.py]");
  return words;
}

BotConfig read_bot(const Setting& setting, std::size_t number) {
  setting.allow_keys({"name", "mode", "strategy", "include", "exclude", "writes", "workers", "max_requests",
                      "max_time", "every", "cron", "command"});
  setting.at_most_one_of({"every", "cron"});
  for (const char* key : {"mode", "strategy", "workers"}) setting.at_most_one_of({"command", key});
  BotConfig bot{.name = read_bot_name(setting["name"], number),
                .where = setting.where(),
                .strategies = read_words(setting["strategy"]),
                .include = read_names(setting["include"]),
                .exclude = read_names(setting["exclude"]),
                .writes = parse_writes(setting["writes"].choice({writes_names.begin(), writes_names.end()})),
                .workers = read_count(setting["workers"]),
                .max_requests = read_count(setting["max_requests"]),
                .max_time = read_duration(setting["max_time"]),
                .every = read_duration(setting["every"]),
                .cron = read_cron(setting["cron"]),
                .command = read_command(setting["command"]),
                .fingerprint = json_hash(setting.written())};
  if (setting["mode"]) bot.mode = setting["mode"].choice({"positive", "negative", "all"});
  if (bot.workers > most_bot_workers)
    setting["workers"].fail("that is too many workers", fmt::format("give at most {}", most_bot_workers));
  return bot;
}

std::vector<BotConfig> read_bots(const Setting& api) {
  const Writes most =
      parse_writes(api["writes"].choice({writes_names.begin(), writes_names.end()})).value_or(Writes::none);
  std::vector<BotConfig> bots;
  for (const Setting& item : api["bots"].items()) {
    BotConfig bot = read_bot(item, bots.size() + 1);
    if (std::ranges::find(bots, bot.name, &BotConfig::name) != bots.end())
      item.fail("there is already a bot named " + bot.name, "give each its own name");
    if (bot.writes > most) {
      item["writes"].fail(
          fmt::format("a bot cannot write more than its API allows, which is {}", name_of(most)),
          "raise the API's `writes`, and lower that of its other bots");
    }
    bots.push_back(std::move(bot));
  }
  if (bots.empty()) bots.push_back({.name = "tester", .where = api.where()});
  return bots;
}

MaintenanceWindow read_window(const Setting& setting) {
  setting.allow_keys({"cron", "from", "for", "until"});
  setting.at_most_one_of({"cron", "until"});
  if (!setting.at_most_one_of({"cron", "from"}) || !setting.at_most_one_of({"for", "until"})) {
    setting.fail(
        "a maintenance window needs a start and an end",
        "write {cron: \"0 2 * * sun\", for: 1h} or {from: 2031-04-09T22:00Z, until: 2031-04-10T01:00Z}");
  }
  const Instant start = read_moment(setting["from"]).value_or(Instant());
  const Duration length =
      setting["for"] ? *read_duration(setting["for"]) : *read_moment(setting["until"]) - start;
  if (length <= Duration::zero())
    setting["until"].fail("the window ends before it starts", "check both times");
  return {read_cron(setting["cron"]), start, length};
}

std::optional<double> read_seconds(const Setting& setting) {
  const auto duration = read_duration(setting);
  return duration ? std::optional(in_seconds(*duration)) : std::nullopt;
}

Objective read_objective(const Setting& setting, std::optional<double> (*read)(const Setting&),
                         bool more_is_better) {
  if (setting && !setting.written().is_object())
    setting.fail("an objective has a limit for each grade", "write it as {degraded: LIMIT, down: LIMIT}");
  setting.allow_keys({"degraded", "down"});
  const Objective objective{read(setting["degraded"]), read(setting["down"])};
  if (objective.degraded && objective.down &&
      (more_is_better ? objective.down > objective.degraded : objective.down < objective.degraded))
    setting.fail("it would be down before it is degraded", "swap the two limits");
  return objective;
}

Objectives read_objectives(const Setting& setting) {
  setting.allow_keys({"availability", "latency", "window", "certificate"});
  Objectives objectives{read_objective(setting["availability"], read_percentage, true),
                        read_objective(setting["latency"], read_seconds, false)};
  objectives.window = read_duration(setting["window"]).value_or(objectives.window);
  objectives.certificate = read_duration(setting["certificate"]).value_or(objectives.certificate);
  if (objectives.window < shortest_objective_window || objectives.window > longest_objective_window)
    setting["window"].fail("the window is out of range", "give from 10s to 3h");
  return objectives;
}

DashboardConfig read_dashboard(const Setting& setting) {
  DashboardConfig dashboard;
  if (setting && !setting.written().is_object()) {
    dashboard.enabled = setting.flag();
    return dashboard;
  }
  setting.allow_keys({"listen", "token", "hosts"});
  if (setting["listen"]) dashboard.listen = trim(setting["listen"].text());
  dashboard.token = trim(setting["token"].secret_text());
  dashboard.hosts = read_names(setting["hosts"]);
  return dashboard;
}

std::uint64_t fingerprint_without(const Setting& setting, std::initializer_list<const char*> keys) {
  Json written = setting.written();
  for (const char* key : keys) written.erase(key);
  return json_hash(written);
}

}  // namespace

ApiMonitoring read_api_monitoring(const Setting& api) {
  ApiMonitoring monitoring{.bots = read_bots(api),
                           .daily_quota = read_count(api["daily_quota"]),
                           .objectives = read_objectives(api["objectives"]),
                           .spec_refresh = read_duration(api["spec_refresh"]),
                           .fingerprint = fingerprint_without(api, {"bots"})};
  for (const Setting& window : api["maintenance"].items())
    monitoring.maintenance.push_back(read_window(window));
  for (const Setting& report : api["reports"].members()) {
    if (!report) report.fail("this report has no path", "write reports: {html: report.html}");
    monitoring.reports.emplace_back(report.key(), report.path());
  }
  return monitoring;
}

Monitoring read_monitoring(const Setting& root) {
  std::vector<std::string> apis;
  for (const Setting& api : root["apis"].members()) apis.push_back(api.key());
  Monitoring monitoring{.dashboard = read_dashboard(root["dashboard"]),
                        .alerts = read_alert_channels(root["alerts"], apis),
                        .timezone = std::string(trim(root["timezone"].text())),
                        .fingerprint = json_hash(root["alerts"].written())};

  const Setting retention = root["retention"];
  if (retention && !retention.written().is_object())
    retention.fail("retention has a time and a size", "write it as {exchanges: 24h, max_size: 1GB}");
  retention.allow_keys({"exchanges", "max_size"});
  monitoring.keep_exchanges = read_duration(retention["exchanges"]).value_or(monitoring.keep_exchanges);
  monitoring.most_exchange_bytes = read_size(retention["max_size"]).value_or(monitoring.most_exchange_bytes);

  monitoring.heartbeat_timeout =
      read_duration(root["heartbeat_timeout"]).value_or(monitoring.heartbeat_timeout);
  if (monitoring.heartbeat_timeout < shortest_heartbeat_timeout)
    root["heartbeat_timeout"].fail("an idle bot is heard from only every 2.5s", "give at least 4s");
  return monitoring;
}

}  // namespace unrest
