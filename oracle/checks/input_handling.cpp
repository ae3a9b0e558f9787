#include "oracle/checks/input_handling.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/checks/error_gist.hpp"
#include "oracle/checks/error_text.hpp"
#include "oracle/checks/private_format.hpp"

namespace unrest {

namespace {

// A 202 promises only to look at the request later.
bool is_acceptance(const Response& response) {
  return response.succeeded() && response.status != 202;
}

}  // namespace

void check_invalid_accepted(const Observation& seen, const Finder& finder) {
  const Verdict& verdict = seen.verdict;
  if (verdict.validity != Validity::invalid || verdict.breaks_dependency || !is_acceptance(seen.response) ||
      (verdict.may_miss && !verdict.pointer.starts_with("/path")))
    return;
  if (verdict.tolerable || verdict.may_miss) {
    finder.note("lenient_input",
                "accepts " + describe_input(verdict.pointer) + " in a form that the document does not allow");
    return;
  }
  // A server that checks no types lets every field through, for one reason.
  const bool in_body = verdict.pointer.starts_with("/body");
  const bool untyped = contains(verdict.rule, " type ");
  const std::string cause = !untyped  ? verdict.rule
                            : in_body ? seen.operation.name + " types"
                                      : "parameter " + verdict.reason.substr(verdict.reason.rfind(' '));
  finder.fail(Severity::error, cause,
              fmt::format("answered {} although {}", seen.response.status, verdict.reason));
}

void check_dependency_enforced(const Observation& seen, const Finder& finder) {
  const Verdict& verdict = seen.verdict;
  if (!verdict.sole_fault || verdict.may_miss || !is_acceptance(seen.response)) return;
  if (verdict.tolerable) {
    finder.note("lenient_input",
                "accepts a request that keeps the rule " + verdict.rule + " only by defaults");
    return;
  }
  // A change of spacing must not change the fault's id.
  finder.fail(Severity::warning, seen.operation.name + " " + replace_all(verdict.rule, " ", ""),
              fmt::format("answered {} although {}", seen.response.status, verdict.reason));
}

void check_valid_refused(const Observation& seen, const Finder& finder) {
  const int status = seen.response.status;
  const bool blames_request = status == 400 || status == 415 || status == 422;
  if (!blames_request || seen.verdict.validity != Validity::valid || seen.verdict.exotic || seen.guessed)
    return;
  // A rule that we could not read may forbid the request.
  if (!seen.operation.dependencies_complete || has_private_format(seen.operation, seen.verdict.values))
    return;
  if (blames_state(seen.response)) return;
  const ErrorGist gist = gist_of_error(seen.operation, seen.verdict.values, seen.response);
  finder.fail(
      Severity::warning, gist.is_telling ? gist.digest : seen.operation.name,
      fmt::format("answered {} to a request that the document allows{}", status, quoted_error(gist.text)));
}

}  // namespace unrest
