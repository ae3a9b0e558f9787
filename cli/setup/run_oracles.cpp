#include "cli/setup/run_oracles.hpp"

#include <fmt/format.h>

#include "cli/setup/oracle_files.hpp"
#include "core/text/text.hpp"

namespace unrest {

RunOracles::RunOracles(const std::vector<Oracle>& from_files, Store& store, const std::string& api_name,
                       const std::vector<const Operation*>& operations, const Secrets& secrets)
    : known_(overlay_oracles(from_files, store.oracles(api_name))),
      from_files_(from_files.size()),
      enforcer_(known_),
      miner_(store, api_name, operations, secrets) {}

void RunOracles::finish(Report& report, Api& api, const std::function<Request(Request)>& as_exported) {
  report.invariants = merge_mined(known_, miner_.save(report.invariants));
  for (const std::vector<Note>& notes : {enforcer_.notes(), miner_.notes()})
    report.notes.insert(report.notes.end(), notes.begin(), notes.end());
  std::map<std::string, Request> examples;
  for (const auto& [operation, request] : miner_.examples()) {
    if (request.url.starts_with(report.base_url))
      (examples[operation] = as_exported(request)).url.erase(0, report.base_url.size());
  }
  report.subjects = subjects_of(report.invariants, api, examples);
}

void RunOracles::print(Terminal& terminal, const Report& report, bool were_enforced) const {
  const auto in_force = [](auto first, auto last) {
    return static_cast<std::uint64_t>(std::count_if(first, last, is_enforced));
  };
  const auto first_stored = known_.begin() + static_cast<std::ptrdiff_t>(from_files_);
  const std::uint64_t given = in_force(known_.begin(), first_stored);
  const std::uint64_t stored = in_force(first_stored, known_.end());
  const std::uint64_t learned = in_force(report.invariants.begin(), report.invariants.end()) - given - stored;
  std::vector<std::string> parts;
  if (were_enforced && given > 0) parts.push_back(fmt::format("{} enforced from files", given));
  if (were_enforced && stored > 0)
    parts.push_back(fmt::format("{} carried over from the store and enforced", stored));
  if (learned > 0)
    parts.push_back(fmt::format("{} newly trusted (--report oracles=FILE writes them out)", learned));
  if (!parts.empty()) terminal.line("Oracles: " + join(parts, ", ") + ".");
}

}  // namespace unrest
