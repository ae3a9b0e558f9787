#include "oracle/checks/health.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/checks/error_gist.hpp"
#include "oracle/checks/error_text.hpp"
#include "oracle/checks/stack_trace.hpp"

namespace unrest {
namespace {

// Past these, front ends commonly drop a connection instead of answering 413, 414 or 431.
constexpr std::size_t largest_safe_head = 4096;
constexpr std::size_t largest_safe_body = 60'000;

bool is_oversized(const Request& request) {
  std::size_t head = request.url.size();
  for (const auto& [name, value] : request.headers) head += name.size() + value.size();
  return head > largest_safe_head || (request.body && request.body->size() > largest_safe_body);
}

}  // namespace

std::string wordless_cause(const Operation& operation, int status) {
  return fmt::format("{} {}", operation.name, status);
}

void check_server_error(const Observation& seen, const Finder& finder) {
  const int status = seen.response.status;
  if (status < 500 || (status >= 502 && status <= 504 && is_oversized(seen.request))) return;
  const ErrorGist gist = gist_of_error(seen.operation, seen.verdict.values, seen.response);
  // "Not implemented" needs no words.
  const bool is_shared = gist.is_telling || status == 501;
  std::string cause = is_shared ? std::to_string(status) : wordless_cause(seen.operation, status);
  if (!gist.digest.empty()) cause += " " + gist.digest;
  finder.fail(Severity::error, cause, fmt::format("answered {}{}", status, quoted_error(gist.text)));
}

void check_no_answer(const Observation& seen, const Finder& finder) {
  const Trouble trouble = seen.response.trouble;
  if (trouble == Trouble::too_large) finder.note("past_limits", seen.response.detail);
  if (seen.body.beyond_limits) finder.note("past_limits", "the body cannot be read: " + seen.body.error);
  const bool silent =
      trouble == Trouble::timeout || trouble == Trouble::closed || trouble == Trouble::malformed;
  if (!silent || is_oversized(seen.request)) return;
  finder.fail(Severity::error, seen.operation.name + (trouble == Trouble::timeout ? " timeout" : " cut off"),
              "gave no complete answer: " + seen.response.detail);
}

void check_stack_trace(const Observation& seen, const Finder& finder) {
  // A successful answer may well hold a trace as its data.
  if (seen.response.status < 400) return;
  const auto trace = stack_trace_in(seen.response.body);
  if (!trace) return;
  finder.fail(Severity::error, std::string(trace->language),
              fmt::format("the body of a {} shows a {} stack trace", seen.response.status, trace->language));
}

void check_slow_answer(const Observation& seen, const Finder& finder) {
  if (!seen.time_limit || seen.response.status == 0 || seen.response.elapsed <= *seen.time_limit) return;
  finder.fail(Severity::error, seen.operation.name,
              fmt::format("took {}, and the limit is {}", describe_duration(seen.response.elapsed),
                          describe_duration(*seen.time_limit)));
}

}  // namespace unrest
