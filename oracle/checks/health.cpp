#include "oracle/checks/health.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/checks/error_text.hpp"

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

struct TraceMark {
  std::string_view language;
  std::string_view frame;  // followed by a line number
  std::string_view context;
};

constexpr TraceMark trace_marks[] = {
    {"Python", "\", line ", "Traceback (most recent call last)"},
    {"Java", ".java:", "at "},
    {"Kotlin", ".kt:", "at "},
    {".NET", ".cs:line ", " at "},
    {"Go", ".go:", "goroutine "},
    {"JavaScript", ".js:", "    at "},
    {"TypeScript", ".ts:", "    at "},
    {"PHP", ".php(", "#0 "},
    {"Ruby", ".rb:", ":in "},
};

bool shows_trace(std::string_view text, const TraceMark& mark) {
  if (!contains(text, mark.context)) return false;
  for (std::string_view rest = cut(text, mark.frame).second; !rest.empty();
       rest = cut(rest, mark.frame).second) {
    if (is_digit(rest.front())) return true;
  }
  return false;
}

}  // namespace

void check_server_error(const Observation& seen, const Finder& finder) {
  const int status = seen.response.status;
  if (status < 500 || (status >= 502 && status <= 504 && is_oversized(seen.request))) return;
  finder.fail(Severity::error, fmt::format("{} {}", seen.operation.name, status),
              fmt::format("answered {}{}", status, quoted_error(seen.response)));
}

void check_no_answer(const Observation& seen, const Finder& finder) {
  const Trouble trouble = seen.response.trouble;
  if (trouble == Trouble::too_large)
    finder.note("answer_too_large", "an answer was past Unrest's size limit, and was not judged");
  const bool silent =
      trouble == Trouble::timeout || trouble == Trouble::closed || trouble == Trouble::malformed;
  if (!silent || is_oversized(seen.request)) return;
  finder.fail(Severity::error, seen.operation.name + (trouble == Trouble::timeout ? " timeout" : " cut off"),
              "gave no complete answer: " + seen.response.detail);
}

void check_stack_trace(const Observation& seen, const Finder& finder) {
  // A successful answer may well hold a trace as its data.
  if (seen.response.status < 400) return;
  const std::string text = replace_all(seen.response.body, "\\\"", "\"");
  const auto* mark = std::ranges::find_if(
      trace_marks, [&](const TraceMark& candidate) { return shows_trace(text, candidate); });
  if (mark == std::end(trace_marks)) return;
  finder.fail(Severity::error, std::string(mark->language),
              fmt::format("the body of a {} shows a {} stack trace", seen.response.status, mark->language));
}

void check_slow_answer(const Observation& seen, const Finder& finder) {
  if (!seen.time_limit || seen.response.status == 0 || seen.response.elapsed <= *seen.time_limit) return;
  finder.fail(Severity::error, seen.operation.name,
              fmt::format("took {}, and the limit is {}", describe_duration(seen.response.elapsed),
                          describe_duration(*seen.time_limit)));
}

}  // namespace unrest
