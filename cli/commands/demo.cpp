#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "examples/demo/demo_api.hpp"
#include "net/event_loop.hpp"
#include "net/server/http_server.hpp"

namespace unrest {
namespace {

constexpr std::uint64_t demo_requests = 6000;

int serve_demo(const Options& options, const HttpServer::Handler& handler) {
  const std::size_t colon = options.listen.rfind(':');
  const auto port =
      colon == std::string::npos ? std::nullopt : parse_integer(options.listen.substr(colon + 1));
  if (!port || *port < 0 || *port > 65535)
    throw Fatal({"--listen", "\"" + options.listen + "\" is not an address", "write it like 127.0.0.1:8380"});
  EventLoop loop;
  loop.on_interrupt([] {});
  const std::string host = replace_all(replace_all(options.listen.substr(0, colon), "[", ""), "]", "");
  const HttpServer server(handler, host.empty() ? "127.0.0.1" : host, static_cast<std::uint16_t>(*port));
  Terminal terminal;
  terminal.add("Serving the demo API at ").line(server.url(), Tone::strong);
  terminal.line(fmt::format("Test it with: unrest fuzz {}/openapi.json -H 'X-API-Key: {}'", server.url(),
                            demo::accounts().front().api_key));
  while (loop.run(loop.sleep(std::chrono::hours(1)))) {
  }
  return exit_status::passed;
}

// The first account logs in and does the testing; the second tries to read its orders.
void add_demo_users(ApiConfig& api) {
  const demo::Account& first = demo::accounts()[0];
  const demo::Account& second = demo::accounts()[1];
  const LoginCall login{.url = "/login",
                        .headers = {{"Content-Type", "application/json"}},
                        .body = json_text({{"username", first.username}, {"password", first.password}})};
  api.users = {{.name = "default", .token_source = login},
               {.name = std::string(second.username), .schemes = {{"", std::string(second.api_key)}}}};
  api.private_operations = {"GET /orders/{orderId}"};
}

}  // namespace

int run_demo(const Options& options) {
  if (options.list_faults) {
    for (const demo::PlantedFault& fault : demo::planted_faults())
      print_raw(fmt::format("{}\t{}\t{}\t{}\n", fault.name, fault.check, fault.operation, fault.description));
    return exit_status::passed;
  }
  if (options.monitor) return run_demo_monitor(options);
  std::vector<std::string> faults =
      options.faults.empty() && !options.serve ? std::vector<std::string>{"all"} : options.faults;
  std::erase(faults, "none");
  demo::Api shop(faults);
  const HttpServer::Handler handler = [&shop](const Request& request) { return shop.handle(request); };
  if (options.serve) return serve_demo(options, handler);

  const HttpServer server(handler);
  const Options run{.spec = server.url() + "/openapi.json",
                    .ignore_config = true,
                    .max_requests = demo_requests,
                    .seed = options.seed.value_or(1),
                    .workers = 1,
                    .store = "none",
                    .reports = options.reports};
  Settings settings = read_settings(run);
  settings.connection = {};  // no proxy stands between two threads
  add_demo_users(settings.api);
  const int status = run_fuzz(run, std::move(settings));
  Terminal terminal;
  terminal.line();
  terminal.line(
      fmt::format("That was the bundled bookshop{}. `unrest demo --serve --faults all` keeps it running.",
                  faults.empty() ? "" : ", with faults planted in it"));
  terminal.line("To test your own API: unrest fuzz openapi.yaml --url http://127.0.0.1:8080");
  return status == exit_status::failed ? exit_status::passed : status;
}

}  // namespace unrest
