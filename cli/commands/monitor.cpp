#include <mutex>

#include <unistd.h>

#include "cli/commands/commands.hpp"
#include "cli/monitor/roster.hpp"
#include "cli/terminal/terminal.hpp"
#include "controller/signals.hpp"
#include "core/text/text.hpp"
#include "dashboard/api/dashboard.hpp"
#include "net/event_loop.hpp"

namespace unrest {
namespace {

Runner::Log log_in_format(const std::string& format) {
  if (!is_one_of(format, {"", "json", "text"}))
    throw Fatal({"--log-format", "\"" + format + "\" is not a format", "use json or text"});
  const bool as_text = format.empty() ? isatty(STDOUT_FILENO) == 1 : format == "text";
  return [as_text](const LogEntry& entry) {
    print_raw((as_text ? log_as_text(entry) : log_as_json(entry)) + "\n");
    std::fflush(stdout);
  };
}

// The controller and the dashboard of one configuration, and the signals that steer them.
class Daemon {
 public:
  explicit Daemon(const Options& options)
      : options_(options),
        log_(log_in_format(options.log_format)),
        brief_(Brief::read(options.config.empty() ? "unrest.yaml" : options.config, options.store)) {}

  int run() {
    const Config config = brief_.config();
    announce(vet_configuration(brief_, config));
    if (options_.dry_run) return exit_status::passed;
    const std::unique_ptr<Store> store = open_store(brief_.store);
    serve(config.monitoring.dashboard);
    Controller controller(*store, roster_of(brief_, config), log_);
    const int status = supervise(controller, *store);
    controller.resign();
    if (!controller.trouble()) name_leftovers(*store, brief_.config());
    say("info", "stopped");
    return status;
  }

 private:
  int supervise(Controller& controller, Store& store) {
    for (bool draining = false;;) {
      const Duration pause = controller.tick(clock_.now());
      if (controller.is_drained()) return exit_status::passed;
      if (const std::lock_guard lock(mutex_); true) trouble_ = controller.trouble();
      const Signal signal = await_signal(pause);
      if (signal == Signal::reload && !draining) reload(controller, store);
      if (signal != Signal::terminate) continue;
      if (std::exchange(draining, true)) return exit_status::interrupted;
      say("info", "stopping: the bots are cleaning up, and a second signal ends them at once");
      controller.begin_draining();
    }
  }

  void reload(Controller& controller, Store& store) {
    NamedValues lines;
    try {
      const Brief brief = Brief::read(brief_.path, options_.store);
      const Config config = brief.config();
      if (brief.store != brief_.store)
        throw Fatal({brief.path, "the store cannot be changed by a reload", "restart the monitor"});
      lines = vet_configuration(brief, config);
      serve(config.monitoring.dashboard);
      controller.reassign(roster_of(brief, config));
      brief_ = brief;
      say("info", "the configuration has been reloaded");
      announce(lines);
    } catch (const Fatal& fatal) {
      return say("error", fatal.problem().text() + "; the old configuration stays in use");
    }
    try {
      // It is the one that looks for a changed document.
      for (const auto& [api, line] : lines) store.fleet().ask_to_run(api, "coverage");
    } catch (const Fatal& fatal) {
      say("warning", fatal.problem().text());
    }
  }

  void serve(const DashboardConfig& wanted) {
    if (served_ == wanted) return;
    const std::optional<DashboardConfig> earlier = std::exchange(served_, std::nullopt);
    dashboard_.reset();
    const auto trouble = [this] {
      const std::lock_guard lock(mutex_);
      return trouble_;
    };
    try {
      if (wanted.enabled)
        dashboard_.emplace(
            DashboardSettings{brief_.store, wanted.listen, wanted.token, wanted.hosts, trouble});
    } catch (const Fatal&) {
      if (earlier) serve(*earlier);
      throw;
    }
    served_ = wanted;
    if (dashboard_) say("info", "the dashboard is at " + dashboard_->url());
  }

  void announce(const NamedValues& lines) {
    for (const auto& [api, line] : lines) log_({clock_.now(), "info", api, "", line});
  }

  void name_leftovers(Store& store, const Config& config) {
    for (const ApiConfig& api : config.apis) {
      if (const std::size_t left = store.ledger(api.name, Entries::released).size(); left > 0) {
        log_({clock_.now(), "warning", api.name, "",
              counted(left, "resource") +
                  " may be left on the API; the next start deletes them, as does `unrest clean`"});
      }
    }
  }

  void say(const char* level, std::string message) {
    log_({clock_.now(), level, "", "", std::move(message)});
  }

  const Options& options_;
  Runner::Log log_;
  Brief brief_;
  EventLoop clock_;
  std::mutex mutex_;
  std::optional<Problem> trouble_;  // for the dashboard's thread
  std::optional<DashboardConfig> served_;
  std::optional<Dashboard> dashboard_;
};

}  // namespace

int run_monitor(const Options& options) {
  take_over_signals();
  return Daemon(options).run();
}

}  // namespace unrest
