#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace unrest {

// A person's word that some faults are known, and are not to fail a run: an `ignore` rule, or an entry of a
// baseline.
struct Waiver {
  std::string id;
  std::string check;
  std::vector<std::string> operations;
  std::string reason;
  std::string expires;  // the last day on which it holds, as 2031-04-09; empty for never
  std::string where;    // in its file
};

constexpr bool is_fault_id(std::string_view text) {
  return text.size() == 8 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace unrest
