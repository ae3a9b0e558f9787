#include "oracle/checks/stack_trace.hpp"

#include "core/text/text.hpp"
#include "oracle/checks/error_text.hpp"

namespace unrest {
namespace {

// Go begins with the frames of whatever caught the panic.
enum class ThrownAt { first_frame, last_frame, unknown };

struct TraceMark {
  std::string_view language;
  std::string_view frame;  // followed by a line number
  std::string_view context;
  ThrownAt thrown_at = ThrownAt::first_frame;
};

constexpr TraceMark trace_marks[] = {
    {"Python", "\", line ", "Traceback (most recent call last)", ThrownAt::last_frame},
    {"Java", ".java:", "at "},
    {"Kotlin", ".kt:", "at "},
    {".NET", ".cs:line ", " at "},
    {"Go", ".go:", "goroutine ", ThrownAt::unknown},
    {"JavaScript", ".js:", "    at "},
    {"TypeScript", ".ts:", "    at "},
    {"PHP", ".php(", "#0 "},
    {"Ruby", ".rb:", ":in "},
};

// Where the frame that threw is marked; npos if the text has no frame.
std::size_t frame_that_threw(std::string_view text, const TraceMark& mark) {
  std::size_t found = std::string_view::npos;
  for (auto at = text.find(mark.frame); at != std::string_view::npos; at = text.find(mark.frame, at + 1)) {
    const std::string_view rest = text.substr(at + mark.frame.size());
    if (rest.empty() || !is_digit(rest.front())) continue;
    found = at;
    if (mark.thrown_at != ThrownAt::last_frame) break;
  }
  return found;
}

std::string site_at(std::string_view text, std::size_t frame) {
  const std::string_view before = text.substr(0, frame);
  const std::string_view line = cut(text.substr(frame), "\n").first;
  std::string site(before.substr(before.find_last_of(" \t\n/\\\"") + 1));
  site += cut(cut(line, ", in ").second, "\"").first;
  std::erase_if(site, is_digit);  // of lambdas and proxies
  return site;
}

}  // namespace

std::optional<StackTrace> stack_trace_in(std::string_view body) {
  const std::string text = replace_all(replace_all(without_entities(body), "\\\"", "\""), "\\n", "\n");
  for (const TraceMark& mark : trace_marks) {
    const std::size_t frame = contains(text, mark.context) ? frame_that_threw(text, mark) : std::string::npos;
    if (frame == std::string::npos) continue;
    return StackTrace{mark.language, mark.thrown_at == ThrownAt::unknown ? "" : site_at(text, frame)};
  }
  return std::nullopt;
}

}  // namespace unrest
