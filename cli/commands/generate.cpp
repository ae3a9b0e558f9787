#include "bots/reporter/json_report.hpp"
#include "cli/commands/commands.hpp"
#include "cli/setup/credentials.hpp"
#include "cli/setup/document.hpp"
#include "cli/setup/selection.hpp"
#include "cli/terminal/terminal.hpp"
#include "generator/strategies/sampler.hpp"
#include "net/auth/identity.hpp"
#include "specs/api/servers.hpp"

namespace unrest {
namespace {

Json validity_as_json(std::optional<Validity> validity) {
  return !validity || validity == Validity::uncertain ? Json() : Json(validity == Validity::valid);
}

// As a run would choose it; but a host that only the document names is not even printed.
std::string printed_base_url(const Settings& settings, const Api& api) {
  if (!settings.api.url.empty()) return settings.api.url;
  const auto chosen = default_base_url(api.location(), api.servers());
  return chosen ? *chosen
                : "http://localhost" + (api.servers().empty() ? "" : server_path(api.servers().front()));
}

// Generating sends nothing, so nobody logs in.
struct NoTransport final : Transport {
  Task<Response> send(Request) override { co_return Response{.trouble = Trouble::cancelled}; }
};

}  // namespace

int run_generate(const Options& options) {
  const Mode mode = mode_flag(options.mode, Mode::positive);
  Settings settings = read_settings(options);
  EventLoop loop;
  Document document(options, settings, loop);
  Api& api = document.api();
  place_credentials(settings.api, api.security_schemes());
  supply_parameters(settings.api, api);
  const std::string base_url = printed_base_url(settings, api);
  NoTransport nowhere;
  const Identity identity(settings.api.users.front(), base_url, nowhere, loop, settings.secrets);

  const ResourceModel no_model({});
  const WritePolicy policy(no_model, Writes::all, {}, false);
  Random random(seed_or_random(options));
  Marker marker(random);
  Inventory inventory(no_model, marker.run());
  const World world{no_model,
                    policy,
                    inventory,
                    settings.api.values,
                    random,
                    marker,
                    std::chrono::floor<std::chrono::days>(loop.now())};
  for (const Operation* operation : compile_operations(api, select_operations(api, options, settings.api))) {
    Sampler sampler(*operation, world, operation_base_url(base_url, api.servers(), *operation));
    for (std::uint64_t made = 0; made < options.count; ++made) {
      auto sample = sampler.next(mode);
      if (!sample && made == 0) break;
      if (!sample) continue;
      for (const auto& [name, value] : settings.api.headers) sample->request.headers.set(name, value);
      identity.sign(sample->request);
      Json line = request_as_json(settings.secrets.mask(sample->request));
      line.update({{"operation", operation->name},
                   {"valid", validity_as_json(sample->verdict.validity)},
                   {"body_valid", validity_as_json(sample->verdict.body)}});
      if (!sample->verdict.reason.empty()) line["reason"] = sample->verdict.reason;
      if (!print_raw(json_text(line) + "\n")) return exit_status::passed;
    }
  }
  for (const Problem& problem : api.problems()) print_problem(problem, "warning");
  return exit_status::passed;
}

}  // namespace unrest
