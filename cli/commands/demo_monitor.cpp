#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/setup/files.hpp"
#include "cli/terminal/terminal.hpp"
#include "controller/signals.hpp"
#include "core/json/json.hpp"
#include "examples/demo/demo_api.hpp"
#include "net/server/http_server.hpp"

namespace unrest {
namespace {

constexpr std::size_t faults_at_first = 4;

class TemporaryFolder {
 public:
  TemporaryFolder() : path_((std::filesystem::temp_directory_path() / "unrest-demo-XXXXXX").string()) {
    if (mkdtemp(path_.data()) == nullptr)
      throw Fatal({path_, "cannot make this folder", "set TMPDIR to one that you can write to"});
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

std::string demo_configuration(const std::string& url, const std::string& listen) {
  const Json bots = {{{"name", "steady"}, {"mode", "positive"}},
                     {{"name", "rough"}, {"mode", "negative"}, {"every", "30s"}, {"max_requests", 500}}};
  const Json shop = {{"spec", url + "/openapi.json"},
                     {"headers", {{"X-API-Key", demo::accounts().front().api_key}}},
                     {"writes", "own"},
                     {"rate_limit", "200/s"},
                     {"bots", bots}};
  return json_text({{"dashboard", {{"listen", listen}}}, {"apis", {{"shop", shop}}}}, 2);
}

}  // namespace

int run_demo_monitor(const Options& options) {
  take_over_signals();
  setenv("no_proxy", "127.0.0.1", 1);  // no proxy stands between our own processes
  std::vector<std::string> faults = options.faults;
  for (const demo::PlantedFault& fault :
       demo::planted_faults().first(options.faults.empty() ? faults_at_first : 0))
    faults.emplace_back(fault.name);
  std::erase(faults, "none");
  demo::Api shop(faults);
  const HttpServer server([&shop](const Request& request) { return shop.handle(request); });

  const TemporaryFolder folder;
  const Options monitor{.config = folder.path() + "/unrest.yaml", .log_format = "text"};
  const std::string listen = options.listen == Options().listen ? DashboardConfig().listen : options.listen;
  if (const auto problem = write_file(monitor.config, demo_configuration(server.url(), listen)))
    throw Fatal(*problem);

  const auto silent = std::ranges::find_if(demo::planted_faults(), &demo::PlantedFault::is_logic_bug);
  const std::string address = fmt::format("{}{}{}", server.url(), demo::switch_path, silent->name);
  Terminal terminal;
  terminal.add("Watching the bundled bookshop at ")
      .add(server.url(), Tone::strong)
      .line(". Ctrl-C ends it, and keeps nothing.");
  terminal.line("Once it has learned for a minute or two, switch a silent bug on, and off again:");
  terminal.line("  curl -X PUT " + address);
  terminal.line("  curl -X DELETE " + address);
  terminal.line();
  return run_monitor(monitor);
}

}  // namespace unrest
