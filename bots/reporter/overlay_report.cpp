#include "bots/reporter/overlay_report.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

// A JSON string is also a string in YAML and in JSONPath.
std::string overlay_target(std::string_view operation) {
  const auto [method, path] = cut(operation, " ");
  const bool usual =
      is_one_of(method, {"GET", "HEAD", "OPTIONS", "QUERY", "POST", "PUT", "PATCH", "DELETE", "TRACE"});
  const std::string step =
      usual ? "." + lower(method) : fmt::format(".additionalOperations[{}]", json_text(method));
  return "'" + replace_all(fmt::format("$.paths[{}]{}", json_text(path), step), "'", "''") + "'";
}

}  // namespace

std::string write_overlay_report(const Report& report) {
  std::string text =
      "overlay: 1.0.0\ninfo:\n  title: Rules between parameters, learned by Unrest\n  version: "
      "1.0.0\nactions:\n";
  // An overlay must have an action.
  if (report.dependencies.empty())
    text += "  - target: $\n    description: No rule was learned.\n    update: {}\n";
  std::string_view operation;
  for (const LearnedRule& learned : report.dependencies) {
    if (std::exchange(operation, learned.operation) != learned.operation)
      text += fmt::format("  - target: {}\n    update:\n      x-dependencies:\n", overlay_target(operation));
    text += fmt::format("        - {}\n", json_text(learned.rule));
  }
  return text;
}

}  // namespace unrest
