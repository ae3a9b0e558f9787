#include "oracle/coverage/coverage.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {

int coverage_level(const Shares& shares) {
  int level = highest_coverage_level;
  for (std::size_t row = 0; row < shares.size(); ++row) {
    if (!shares.at(row).is_whole()) level = std::min(level, criterion_table.at(row).level - 1);
  }
  return level;
}

std::string level_name(const Shares& shares) {
  return fmt::format("TCL{}", coverage_level(shares));
}

std::string describe_coverage(const Shares& shares) {
  const int next = coverage_level(shares) + 1;
  std::vector<std::string> needs;
  for (std::size_t row = 0; row < shares.size(); ++row) {
    const auto [covered, total] = shares.at(row);
    const auto& [name, level] = criterion_table.at(row);
    if (level == next && covered < total)
      needs.push_back(fmt::format("{} more of {} {}", total - covered, total, replace_all(name, "_", " ")));
  }
  return fmt::format("{} of {}", level_name(shares), highest_coverage_level) +
         (needs.empty() ? "" : fmt::format("; TCL{} needs {}", next, join(needs, " and ")));
}

}  // namespace unrest
