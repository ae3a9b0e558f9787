#include "oracle/checks/access.hpp"

#include <fmt/format.h>

#include "core/http/media_type.hpp"
#include "core/text/text.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

// A web front end answers 200 with its login page, or its one page, to whatever the API does not take.
bool is_served(const Response& response) {
  return response.succeeded() && media_essence(response.headers.get("Content-Type")) != "text/html";
}

}  // namespace

std::optional<Failure> judge_unauthenticated(const Operation& operation, bool forged,
                                             const Response& response) {
  if (!operation.needs_credentials() || !is_served(response)) return std::nullopt;
  std::vector<std::string> ways;
  ways.reserve(operation.security.size());
  for (const auto& schemes : operation.security) ways.push_back(join(schemes, " and "));
  const std::string how = forged ? "with wrong" : "without";
  // Open reads are mostly one cause, a document that secures everything alike. Each open write is its own.
  return Failure{"auth_not_enforced",
                 Severity::error,
                 how + " " + (is_read_method(operation.method) ? join(ways, ",") : operation.name),
                 fmt::format("answered {} {} credentials, and the document requires {}", response.status, how,
                             shorten(join(ways, " or "), 80)),
                 {operation.name}};
}

std::optional<Failure> judge_stranger(const Operation& operation, const std::string& stranger,
                                      const Response& owners, const Response& response) {
  const Json own = parse_json(owners.body).value.value_or(nullptr);
  const bool same =
      response.body == owners.body ||
      (!fingerprint_of(own).empty() &&
       fingerprint_of(own) == fingerprint_of(parse_json(response.body).value.value_or(nullptr)));
  const bool says_nothing = owners.body.empty() || (own.is_structured() && own.empty());
  if (!is_served(response) || !same || says_nothing) return std::nullopt;
  return Failure{"object_access",
                 Severity::error,
                 operation.name,
                 fmt::format("user {} can read another user's object", stranger),
                 {operation.name}};
}

std::optional<Failure> judge_undeclared_method(const Operation& operation, const std::string& method,
                                               const Response& response) {
  if (!is_served(response)) return std::nullopt;
  // A warning, since a document may leave operations out on purpose.
  return Failure{
      "undeclared_method",
      Severity::warning,
      method == "TRACE" ? method : method + " " + operation.path,
      fmt::format("{} {} is not in the document, but answered {}", method, operation.path, response.status),
      {operation.name}};
}

}  // namespace unrest
