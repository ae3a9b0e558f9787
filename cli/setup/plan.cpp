#include "cli/setup/plan.hpp"

#include "cli/setup/credentials.hpp"
#include "cli/setup/selection.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "specs/api/path_template.hpp"
#include "specs/api/servers.hpp"

namespace unrest {
namespace {

std::vector<const Operation*> compile_as_supplied(Api& api, Settings& settings,
                                                  const std::vector<const Heading*>& selected) {
  place_credentials(settings.api, api.security_schemes());
  supply_parameters(settings.api, api);
  return compile_operations(api, selected);
}

CheckSet checks_for(const ApiConfig& api) {
  std::vector<std::string> excluded = api.exclude_checks;
  // A client certificate cannot be withheld from one request.
  if (!api.request_cert.empty()) excluded.emplace_back("auth_not_enforced");
  return *CheckSet::select(api.checks, excluded);
}

}  // namespace

Plan::Plan(const Options& options, Settings& settings, Api& api)
    : base_url(settings.api.url.empty() ? *default_base_url(api.location(), api.servers())
                                        : settings.api.url),
      api_name(settings.api.name.empty() ? base_url : settings.api.name),
      writes(settings.api.writes.value_or(parse_url(base_url)->is_loopback() ? Writes::add : Writes::own)),
      selected(select_operations(api, options, settings.api)),
      model(compile_as_supplied(api, settings, selected)),
      policy(model, writes, operations_named(api, settings.api.allow_writes, "allow_writes"),
             has_credentials(settings.api)),
      tester{.strategies = *select_strategies(options.strategies),
             .mode = mode_flag(options.mode, Mode::all),
             .checks = checks_for(settings.api),
             .values = settings.api.values,
             .private_operations = operations_named(api, settings.api.private_operations, "private"),
             .budget = {duration_flag("--max-time", options.max_time), options.max_requests},
             .workers = options.workers,
             .seed = seed_or_random(options),
             .max_response_time = settings.api.max_response_time},
      api_(api) {
  tester.max_live_resources = settings.api.max_live_resources.value_or(tester.max_live_resources);
  tester.base_url_of = [this](const Operation& operation) {
    return operation_base_url(base_url, api_.servers(), operation);
  };
  tester.is_declared = [this](std::string_view method, std::string_view path) {
    return std::ranges::any_of(api_.headings(), [&](const Heading& heading) {
      return heading.method == method && match_path(heading.path, path);
    });
  };
  for (const ValueRule& rule : tester.values) {
    if (!rule.operation.empty()) operations_named(api, {rule.operation}, "values");
  }
  if (!tester.private_operations.empty() && settings.api.users.size() < 2) {
    throw Fatal({"private", "it takes two users to see whether one can read the other's objects",
                 "list them under `users`"});
  }
  // A session that a login began can be ended at no cost to anyone else.
  const bool logs_in = std::holds_alternative<LoginCall>(settings.api.users.front().token_source);
  for (const Operation* operation : model.operations()) {
    by_name_.emplace(operation->name, operation);
    if (policy.admit(*operation).admitted) tester.operations.push_back(operation);
    if (logs_in && policy.is_farewell(*operation)) tester.farewells.push_back(operation);
  }
}

std::string Plan::operation_of(const Request& request) const {
  const std::string_view url = cut(request.url, "?").first;
  const Operation* operation =
      url.starts_with(base_url) ? model.route(request.method, url.substr(base_url.size())) : nullptr;
  return operation != nullptr ? operation->name : "";
}

const Operation* Plan::operation_named(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

std::string Plan::reason_to_leave_out(const Heading& heading) const {
  const Result<Operation>& operation = api_.operation(heading.index);
  if (!operation) return "its definition cannot be read";
  const Admission admission = policy.admit(*operation);
  return admission.admitted || has(tester.farewells, &*operation)
             ? ""
             : admission.reason + "; " + admission.remedy;
}

}  // namespace unrest
