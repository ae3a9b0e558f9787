#include "dashboard/api/dashboard.hpp"

#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "net/event_loop.hpp"
#include "store/location.hpp"
#include "store/store.hpp"

namespace unrest {

int run_dashboard(const Options& options) {
  const DashboardConfig configured = dashboard_config(options);
  DashboardSettings settings{store_location(options), configured.listen, configured.token, configured.hosts};
  std::ranges::copy(options.dashboard_hosts, std::back_inserter(settings.hosts));
  if (!options.dashboard_listen.empty()) settings.listen = options.dashboard_listen;
  // The usual store may be waiting for its first run, but one that was named is more likely misspelt.
  const bool is_file = !is_postgres_url(settings.store) && settings.store != "none";
  if (is_file && !options.store.empty() && !store_exists(settings.store))
    throw Fatal(
        {settings.store, "there is no store here", "check the path, or run unrest fuzz or monitor first"});

  EventLoop loop;
  loop.on_interrupt([] {});
  if (is_file) open_store(settings.store);  // so that a file that is no store is named now
  const Dashboard dashboard(settings);
  Terminal(options.no_color).add("The dashboard is at ").line(dashboard.url(), Tone::strong);
  while (loop.run(loop.sleep(std::chrono::hours(1)))) {
  }
  return exit_status::passed;
}

}  // namespace unrest
