#include "oracle/checks/check.hpp"

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/checks/contract.hpp"
#include "oracle/checks/health.hpp"
#include "oracle/checks/input_handling.hpp"
#include "oracle/checks/invariant.hpp"

namespace unrest {
namespace {

constexpr Check check_table[] = {
    {"server_error", "not_a_server_error",
     "a 5xx; 502 to 504 only if they recur while other requests succeed", check_server_error},
    {"no_answer", "", "a request that times out or is cut off, more than once", check_no_answer},
    {"stack_trace", "", "an error's body shows a stack trace", check_stack_trace},
    {"slow_answer", "max_response_time", "an answer takes longer than --max-response-time",
     check_slow_answer},
    {"undocumented_status", "status_code_conformance", "a status that the document does not list",
     check_status},
    {"content_type", "content_type_conformance", "a body of a media type that the document does not list",
     check_content_type},
    {"response_headers", "response_headers_conformance",
     "a required header is missing, or one breaks its schema", check_headers},
    {"unparsable_body", "", "a body is not the JSON or XML that it claims to be", check_syntax},
    {"response_schema", "response_schema_conformance", "a body breaks its schema", check_schema},
    {"write_only_exposed", "", "an answer shows a write-only field", check_write_only},
    {"invalid_accepted", "negative_data_rejection", "a request that breaks the document gets a 2xx",
     check_invalid_accepted},
    {"dependency_not_enforced", "",
     "a request that breaks a declared rule between inputs, and nothing else, gets a 2xx",
     check_dependency_enforced},
    {"valid_refused", "positive_data_acceptance", "an ordinary valid request gets a 400, 415 or 422",
     check_valid_refused},
    {"invariant", "", "an answer breaks a written, confirmed or trusted oracle", check_invariant},
    {"undeclared_method", "unsupported_method", "a method that the document does not list gets a 2xx",
     nullptr},
    {"created_not_found", "ensure_resource_availability", "what was just created answers 404", nullptr},
    {"readable_after_delete", "use_after_free", "what was deleted is still served, unchanged", nullptr},
    {"update_not_visible", "", "an accepted change does not show when the resource is read", nullptr},
    {"refused_write_changed", "", "a refused change shows when the resource is read", nullptr},
    {"put_not_idempotent", "", "repeating a PUT changes the resource again", nullptr},
    {"auth_not_enforced", "ignored_auth",
     "an operation that needs credentials works without them, or with wrong ones", nullptr},
    {"object_access", "object_level_authorization",
     "one user reads another's object through a `private` operation", nullptr},
    {"relation", "",
     "answers contradict each other: pages, a filter, a sort, list and detail, a write and its read",
     nullptr},
    {"custom", "", "one of a monitor's bots in another language reports a failure", nullptr},
};

Result<std::vector<const Check*>> checks_named(const std::vector<std::string>& names) {
  std::vector<const Check*> found;
  std::vector<std::string> known = {"all"};
  for (const Check& check : check_table) {
    known.emplace_back(check.name);
    if (has(names, check.name) || has(names, check.alias) || has(names, "all")) found.push_back(&check);
  }
  for (const std::string& name : names) {
    if (name.empty() ||
        (!has(known, name) && std::ranges::find(check_table, name, &Check::alias) == std::end(check_table))) {
      return Problem{"", "there is no check named \"" + name + "\"", suggest_name(name, known)};
    }
  }
  return found;
}

// A server may refuse any request as too large or too frequent, in whatever form its front end likes.
bool is_never_a_fault(int status) {
  return status == 413 || status == 414 || status == 429 || status == 431;
}

}  // namespace

std::span<const Check> all_checks() {
  return check_table;
}

Result<CheckSet> CheckSet::select(const std::vector<std::string>& chosen,
                                  const std::vector<std::string>& excluded) {
  const auto wanted = checks_named(chosen.empty() ? std::vector<std::string>{"all"} : chosen);
  const auto unwanted = checks_named(excluded);
  if (!wanted || !unwanted) return (wanted ? unwanted : wanted).problem();
  CheckSet set;
  std::ranges::copy_if(*wanted, std::back_inserter(set.checks_),
                       [&](const Check* check) { return !has(*unwanted, check); });
  return set;
}

bool CheckSet::includes(std::string_view name) const {
  return std::ranges::find(checks_, name, &Check::name) != checks_.end();
}

Findings CheckSet::judge(const Observation& seen) const {
  Findings findings;
  if (is_never_a_fault(seen.response.status)) return findings;
  for (const Check* check : checks_) {
    if (check->judge != nullptr) check->judge(seen, Finder(check->name, seen, findings));
  }
  return findings;
}

}  // namespace unrest
