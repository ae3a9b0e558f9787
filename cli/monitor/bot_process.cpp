#include <filesystem>
#include <iostream>
#include <iterator>

#include <sys/prctl.h>

#include "cli/monitor/brief.hpp"
#include "cli/monitor/duties.hpp"

namespace unrest {
namespace {

using Duty = void (*)(Post&, BotSetup&);

constexpr std::pair<std::string_view, Duty> servant_duties[] = {{"collector", work_as_collector},
                                                                {"miner", work_as_miner},
                                                                {"coverage", work_as_coverage},
                                                                {"reporter", work_as_reporter}};

Duty duty_of(const BotSetup& setup, const std::string& name) {
  if (setup.tester != nullptr) return setup.tester->command.empty() ? work_as_tester : work_as_program;
  for (const auto& [kind, duty] : servant_duties) {
    if (kind == name) return duty;
  }
  throw Fatal({"", "there is no bot named " + name});
}

}  // namespace

int run_bot_process(const std::string& api, const std::string& name) {
  // It was started as /proc/self/exe, and would be listed as "exe".
  prctl(PR_SET_NAME, "unrest");
  const auto [brief, token] = Brief::decode(std::string(std::istreambuf_iterator<char>(std::cin), {}));
  const Config config = brief.config();
  if (!config.monitoring.timezone.empty()) setenv("TZ", config.monitoring.timezone.c_str(), 1);
  tzset();
  BotSetup setup(config, api, name);
  const auto fail = [&](const std::exception& error, int status) {
    say_last_words(setup.settings.secrets.mask(error.what()));
    return status;
  };
  try {
    const std::unique_ptr<Store> store = open_store(brief.store);
    EventLoop loop;
    Post post(loop, *store, setup.settings.secrets, api, name, token);
    setup.folder = std::filesystem::path(brief.path).parent_path();
    duty_of(setup, name)(post, setup);
    return exit_status::passed;
  } catch (const StoreUnavailable& error) {
    return fail(error, Post::store_away_status);
  } catch (const Fenced& error) {
    return fail(error, Post::store_away_status);
  } catch (const std::exception& error) {
    return fail(error, exit_status::could_not_test);
  }
}

}  // namespace unrest
