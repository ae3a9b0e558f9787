#include <filesystem>

#include "cli/commands/commands.hpp"
#include "cli/monitor/duties.hpp"
#include "cli/monitor/monitored_store.hpp"
#include "cli/terminal/terminal.hpp"
#include "controller/local_worker.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

struct BotAction {
  std::string_view name;
  std::optional<Orders> orders;  // nothing for `run`
  std::string_view outcome;
};

constexpr BotAction bot_actions[] = {{"start", Orders::work, "will run"},
                                     {"stop", Orders::stop, "will clean up and stop"},
                                     {"pause", Orders::pause, "will clean up and pause"},
                                     {"resume", Orders::work, "will go on"},
                                     {"run", std::nullopt, "will start a round"}};

const BotAction& bot_action_named(const std::string& name) {
  std::vector<std::string> names;
  for (const BotAction& action : bot_actions) {
    if (action.name == name) return action;
    names.emplace_back(action.name);
  }
  throw Fatal({"", name.empty() ? "no action was given" : "a bot cannot \"" + name + "\"",
               suggest_name(name, names)});
}

// "shop/steady"; "steady" if only one API has it; or "shop" for all its testers.
std::vector<BotRecord> bots_meant_by(const std::string& name, const std::string& api,
                                     const std::vector<BotRecord>& all) {
  std::vector<BotRecord> named;
  std::vector<BotRecord> testers;
  std::vector<std::string> known;
  for (const BotRecord& bot : all) {
    if (!api.empty() && bot.api != api) continue;
    known.push_back(bot.api + "/" + bot.name);
    if (bot.name == name || known.back() == name) named.push_back(bot);
    if (bot.api == name && bot.kind == "tester") testers.push_back(bot);
  }
  if (named.size() > 1)
    throw Fatal(
        {"", "several APIs have a bot named " + name, "write it like " + named.front().api + "/" + name});
  if (!named.empty() || !testers.empty()) return named.empty() ? testers : named;
  throw Fatal({"", "there is no bot named \"" + name + "\"",
               known.empty() ? "unrest status lists them"
                             : suggest_name(has(name, '/') ? name : all.front().api + "/" + name, known)});
}

}  // namespace

int run_bot(const Options& options) {
  std::vector<std::string> names = options.arguments;
  if (options.action == "work" && names.size() == 1) return run_bot_process(options.api, names.front());
  const BotAction& action = bot_action_named(options.action);

  std::string config = options.config;
  const auto is_config = [](const std::string& word) {
    return word.ends_with(".yaml") || word.ends_with(".yml") ||
           (has(word, '.') && std::filesystem::is_regular_file(word));
  };
  if (const auto file = std::ranges::find_if(names, is_config); file != names.end() && config.empty()) {
    config = *file;
    names.erase(file);
  }
  if (names.empty()) throw Fatal({"", "no bot was named", "give its name, or an API's for all its testers"});

  const std::unique_ptr<Store> store = open_monitored_store(config, options.store);
  const std::vector<BotRecord> all = bots_as_they_are(store->fleet());
  std::vector<BotRecord> meant;
  for (const std::string& name : names)
    std::ranges::move(bots_meant_by(name, options.api, all), std::back_inserter(meant));
  for (const BotRecord& bot : meant) {
    if (!action.orders && bot.orders != Orders::work)
      throw Fatal(
          {"",
           bot.api + "/" + bot.name + " has been told to " + (bot.orders == Orders::pause ? "pause" : "stop"),
           "resume or start it first"});
  }
  Terminal terminal(options.no_color);
  for (const BotRecord& bot : meant) {
    Fleet& fleet = store->fleet();
    action.orders ? fleet.order(bot.api, bot.name, *action.orders) : fleet.ask_to_run(bot.api, bot.name);
    terminal.add(bot.api + "/" + bot.name, Tone::strong)
        .line(" " + std::string(action.outcome) +
              (bot.worker.empty() ? ", once a monitor is running." : "."));
  }
  return exit_status::passed;
}

}  // namespace unrest
