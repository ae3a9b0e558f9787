#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace unrest {

struct StackTrace {
  std::string_view language;
  std::string site;  // where it was thrown, without the folder and line that edits and machines change
};

// In plain text, a JSON string or a page.
std::optional<StackTrace> stack_trace_in(std::string_view body);

}  // namespace unrest
