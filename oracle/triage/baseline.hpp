#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/findings/waiver.hpp"
#include "core/problem.hpp"

// Faults that are known already: those in a baseline file, and those that an `ignore` rule names.
namespace unrest {

// An entry matches by its id alone. Its check and operation are there for people.
using BaselineEntries = std::vector<Waiver>;

Result<BaselineEntries> read_baseline(const std::string& name, std::string_view bytes);
// Sorted, a line an entry, and with nothing that differs from run to run.
std::string write_baseline(BaselineEntries baseline);
// Returns how many were new.
std::size_t add_to_baseline(BaselineEntries& baseline, const std::vector<Fault>& faults);

bool has_expired(const Waiver& waiver, Day today);
// Why the fault does not fail the run, if it does not.
std::optional<std::string> excuse_for(const Fault& fault, const BaselineEntries& baseline,
                                      const std::vector<Waiver>& rules, Day today);

}  // namespace unrest
