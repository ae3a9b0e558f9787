#include "cli/monitor/roster.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "cli/monitor/bot_setup.hpp"
#include "cli/setup/ending.hpp"
#include "cli/setup/files.hpp"
#include "cli/setup/known_faults.hpp"
#include "cli/setup/oracle_files.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

void vet_timezone(const Brief& brief, const std::string& zone) {
  const std::string folder = environment_variable("TZDIR").value_or("/usr/share/zoneinfo");
  if (zone.empty() || zone == "UTC" || std::filesystem::is_regular_file(folder + "/" + zone)) return;
  throw Fatal({brief.path, "this machine knows no time zone named \"" + zone + "\"",
               "write it like Europe/Berlin, or install tzdata"});
}

void vet_reports(const ApiConfig& api) {
  Options options{.spec = api.spec, .oracles = api.oracles};
  for (const auto& [format, path] : api.monitoring.reports)
    options.reports.push_back(fmt::format("{}={}", format, path));
  try {
    const Ending checked(options);
  } catch (const Fatal& fatal) {
    throw Fatal({"the reports of " + api.name, fatal.problem().message, fatal.problem().remedy});
  }
}

// Returns the base URL, if the document is at hand to tell it.
std::string vet_tester(const Config& config, const ApiConfig& api, const BotConfig& bot) {
  if (const auto strategies = select_strategies(bot.strategies); !strategies)
    throw Fatal({bot.where, strategies.problem().message, strategies.problem().remedy});
  BotSetup setup(config, api.name, bot.name);
  if (is_http_url(api.spec) || std::ranges::any_of(api.overlays, is_http_url)) return setup.settings.api.url;
  EventLoop loop;
  setup.fetch_document(loop);
  oracles_to_enforce(api.oracles, setup.document().api());
  const KnownFaults checked(Options{.dry_run = true}, api, setup.document().api(), loop.now());
  return setup.plan().base_url;
}

std::string vet_api(const Brief& brief, const Config& config, const ApiConfig& api) {
  if (api.spec.empty()) throw Fatal({brief.path, api.name + " has no document", "give it a spec"});
  if (const auto checks = CheckSet::select(api.checks, api.exclude_checks); !checks)
    throw Fatal({"the checks of " + api.name, checks.problem().message, checks.problem().remedy});
  for (const std::string& path : api.oracles) load_oracle_file(path);
  vet_reports(api);
  std::string target;
  std::vector<std::string> testers;
  for (const BotConfig& bot : api.monitoring.bots) {
    target = vet_tester(config, api, bot);
    testers.push_back(bot.name);
  }
  const BotSetup setup(config, api.name, "");
  const ApiConfig& settled = setup.settings.api;
  if (target.empty())
    target = is_http_url(settled.spec) ? "the API at " + parse_url(settled.spec)->origin()
                                       : "the server that its document names";
  return fmt::format("watching {} with writes {}, rate limit {}, by {}", target, name_of(*settled.writes),
                     describe_rate(*settled.rate_limit), join(testers, ", "));
}

// Of all that an API's bots read once, at their start.
std::uint64_t fingerprint_of(const Brief& brief, const Config& config, const ApiConfig& api) {
  const Monitoring& shared = config.monitoring;
  std::uint64_t hash = stable_hash(
      fmt::format("{} {} {}", api.monitoring.fingerprint, shared.timezone, shared.heartbeat_timeout.count()));
  for (const auto& [path, content] : brief.files)
    hash = path == brief.path ? hash : stable_hash(content, hash);
  std::vector<std::string> files = api.oracles;
  files.insert(files.end(), {api.baseline, api.request_cert, api.request_cert_key});
  for (const std::string& path : files) {
    if (const Result<std::string> content = path.empty() ? Problem() : read_file(path))
      hash = stable_hash(*content, hash);
  }
  // A bot's share of the journal depends on these.
  return stable_hash(fmt::format("{} {}", shared.most_exchange_bytes, config.apis.size()), hash);
}

}  // namespace

NamedValues vet_configuration(const Brief& brief, const Config& config) {
  if (config.apis.empty())
    throw Fatal({brief.path, "there is no API to watch", "add apis: {NAME: {spec: openapi.yaml}}"});
  vet_timezone(brief, config.monitoring.timezone);
  NamedValues lines;
  for (const ApiConfig& api : config.apis) lines.emplace_back(api.name, vet_api(brief, config, api));
  return lines;
}

Roster roster_of(const Brief& brief, const Config& config) {
  const Monitoring& shared = config.monitoring;
  const auto kept = std::make_shared<const Brief>(brief);
  Roster roster{.heartbeat_timeout = shared.heartbeat_timeout};
  for (const ApiConfig& api : config.apis) {
    const std::uint64_t common = fingerprint_of(brief, config, api);
    const auto add = [&](const std::string& name, std::string_view kind, std::uint64_t own) {
      // By that path, a bot is of the controller's own version even after an upgrade has replaced the file.
      const auto plan = [kept, api = api.name, name](std::int64_t token) {
        return ChildPlan{.program = "/proc/self/exe",
                         .arguments = {"unrest", "bot", "work", "--api=" + api, name},
                         .input = kept->encode(token),
                         .own_group = true};
      };
      roster.bots.push_back({api.name, name, std::string(kind), common ^ own, plan});
    };
    // A tester minds the faults of those that are gone, so it must know who is there.
    std::uint64_t colleagues = 0;
    for (const BotConfig& bot : api.monitoring.bots) colleagues = stable_hash(bot.name, colleagues);
    for (const BotConfig& bot : api.monitoring.bots) add(bot.name, "tester", bot.fingerprint + colleagues);
    const std::uint64_t reporting =
        shared.fingerprint + static_cast<std::uint64_t>(shared.keep_exchanges.count());
    for (const std::string_view kind : servant_kinds)
      add(std::string(kind), kind, kind == "reporter" ? reporting : 0);
  }
  return roster;
}

}  // namespace unrest
