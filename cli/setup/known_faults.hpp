#pragma once

#include "bots/reporter/report.hpp"
#include "cli/setup/settings.hpp"
#include "cli/terminal/terminal.hpp"
#include "oracle/checks/check.hpp"
#include "oracle/triage/baseline.hpp"
#include "specs/api/api.hpp"

namespace unrest {

// The baseline and the `ignore` rules of one run. Throws Fatal.
class KnownFaults {
 public:
  KnownFaults(const Options& options, const ApiConfig& config, const Api& api, Instant now);

  // Of that severity or worse. Cheap while the book gains no fault.
  std::size_t count_new(const FaultBook& book, Severity least);
  // Marks the known faults, after bringing the baseline up to date if this run is one to do so.
  void apply(Report& report, bool ran_in_full);
  // Writes the baseline if it has changed, and says what was done. Says whether that went well.
  bool save(Terminal& terminal) const;

 private:
  void update(const Report& report);

  std::string path_;
  bool is_first_use_ = false;
  bool adds_;
  bool prunes_;
  CheckSet checks_;
  Day today_;
  BaselineEntries baseline_;
  std::vector<Waiver> rules_;

  std::optional<std::pair<std::size_t, std::size_t>> changes_;  // entries added and dropped
  std::size_t faults_counted_ = 0;
  std::size_t new_faults_ = 0;
};

}  // namespace unrest
