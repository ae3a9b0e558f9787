#include "cli/terminal/advice.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "specs/api/servers.hpp"

namespace unrest {
namespace {

// By operation, since the budget drifts to those that answer.
bool mostly_answered(const Report& report, int status) {
  std::size_t sent = 0;
  std::size_t shut = 0;
  for (const OperationReport& operation : report.operations) {
    const auto count = operation.tally.statuses.find(status);
    sent += operation.tally.requests > 0 ? 1 : 0;
    shut += count != operation.tally.statuses.end() && 2 * count->second > operation.tally.requests ? 1 : 0;
  }
  return shut > 0 && 2 * shut >= sent;
}

std::string credential_flags(const Api& api) {
  std::vector<std::string> ways;
  for (const auto& [name, scheme] : api.security_schemes()) {
    using Kind = SecurityScheme::Kind;
    if (scheme.kind == Kind::basic) add_once(ways, "--auth USER:PASSWORD");
    if (scheme.kind == Kind::bearer) add_once(ways, "-H 'Authorization: Bearer TOKEN'");
    if (scheme.kind != Kind::api_key) continue;
    add_once(ways, scheme.in == Location::header ? "-H '" + scheme.name + ": KEY'"
                   : scheme.in == Location::cookie
                       ? "-H 'Cookie: " + scheme.name + "=KEY'"
                       : "auth: {query: {" + scheme.name + ": KEY}} in unrest.yaml");
  }
  return ways.empty() ? "-H 'Authorization: Bearer TOKEN'" : join(ways, " or ");
}

std::vector<std::string> variables_in_use(const Report& report) {
  std::vector<std::string> used;
  for (const Fault& fault : report.faults) {
    if (report.known.contains(fault.id)) continue;
    const std::string line = curl_line(fault.steps, report.curl);
    for (const std::string& variable : report.curl.variables) {
      if (contains(line, variable)) add_once(used, variable);
    }
  }
  return used;
}

}  // namespace

bool was_turned_away(const Report& report) {
  return mostly_answered(report, 401);
}

Note lockout_note(const std::vector<std::string>& last_writes) {
  const std::string cause = last_writes.empty()
                                ? "if they expired, let Unrest log in by itself under `auth` in unrest.yaml"
                                : "unless they expired, " + join(last_writes, " or ") +
                                      " ended them: leave it out with --exclude-name";
  return {"lockout", "", "the credentials stopped working during the run; " + cause};
}

std::vector<std::string> advise(const Report& report, const Api& api, bool has_credentials) {
  std::vector<std::string> steps;
  if (const auto lockout = std::ranges::find(report.notes, "lockout", &Note::kind);
      lockout != report.notes.end()) {
    steps.push_back(lockout->message);
  } else if (was_turned_away(report) || mostly_answered(report, 403)) {
    steps.push_back(fmt::format(
        "most answers were {}, so {}; pass {}", was_turned_away(report) ? 401 : 403,
        has_credentials ? "the credentials are wrong, expired or too weak" : "the API wants credentials",
        credential_flags(api)));
  }
  const std::string base_path = api.servers().empty() ? "" : server_path(api.servers().front());
  if (mostly_answered(report, 404) && 4 * report.count_reached() <= report.count_tested()) {
    steps.push_back(
        "most answers were 404; check that --url holds the base path" +
        (report.base_url.ends_with(base_path) ? "" : ", which the document gives as " + base_path));
  }
  if (const auto variables = variables_in_use(report); !variables.empty()) {
    steps.push_back(
        "to reproduce a fault, set " + join(variables, " and ") +
        " to your credentials (a header's whole value, or what follows its scheme), and paste its curl line");
  }
  const bool unsent = std::ranges::any_of(report.operations, [](const OperationReport& operation) {
    return operation.left_out.empty() && operation.tally.successes == 0;
  });
  if (steps.empty() && mostly_answered(report, 429))
    steps.emplace_back("most answers were 429; lower --rate-limit, or lift the API's limit for this user");
  if (steps.empty() && mostly_answered(report, 0))
    steps.emplace_back("most requests got no answer; read the server's log, or raise --request-timeout");
  if (steps.empty() && unsent)
    steps.emplace_back(
        "to reach more, raise --max-time, or give ids and values under `values` in unrest.yaml");
  if (std::ranges::any_of(report.left_behind, [](const Leftover& left) { return left.retriable; })) {
    steps.emplace_back("run `unrest clean`, with the same credentials, to try deleting again");
  }
  return steps;
}

}  // namespace unrest
