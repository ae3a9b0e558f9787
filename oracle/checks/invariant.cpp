#include "oracle/checks/invariant.hpp"

#include "core/json/pointer.hpp"
#include "oracle/invariants/enforcer.hpp"

namespace unrest {
namespace {

// Nobody can say what a server makes of an input that breaks the document. One that is only left out, as
// credentials are from a recording, casts no doubt on the others.
bool has_reliable_inputs(const Verdict& verdict) {
  const bool only_lacks = !verdict.pointer.empty() && find_at(verdict.values, verdict.pointer) == nullptr;
  return !verdict.exotic && (verdict.validity != Validity::invalid || only_lacks);
}

}  // namespace

void check_invariant(const Observation& seen, const Finder& finder) {
  if (seen.oracles == nullptr || !seen.oracles->covers(seen.operation.name) ||
      seen.response.trouble != Trouble::none)
    return;
  Call call = make_call(seen.operation, seen.verdict.values, seen.response, nullptr);
  if (!has_reliable_inputs(seen.verdict)) call.input = nullptr;
  if (!seen.has_headers) call.headers = nullptr;
  for (Failure& failure : seen.oracles->judge({call, seen.body.value ? *seen.body.value : call.response}))
    finder.fail(failure.severity, std::move(failure.cause), std::move(failure.message));
}

}  // namespace unrest
