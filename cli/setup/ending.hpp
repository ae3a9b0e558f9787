#pragma once

#include "bots/reporter/report.hpp"
#include "cli/options.hpp"
#include "generator/strategies/strategy.hpp"

namespace unrest {

// The format must be one of the table's.
std::optional<Problem> write_report_file(std::string_view format, const std::string& path,
                                         const Report& report);

// How `fuzz` or `check` ends, and where it writes: checked before the run, so that a slip costs nothing.
struct Ending {
  explicit Ending(const Options& options);

  // Gives the exit status, and tells the report what it rests on.
  int conclude(Report& report, const std::optional<Problem>& cut_short, Mode mode) const;
  bool reached_too_few(const Report& report) const;
  bool writes(std::string_view format) const;
  // Prints what went wrong, and says whether all were written.
  bool write_reports(const Report& report) const;

  std::vector<std::pair<const ReportFormat*, std::string>> reports;
  Severity fail_on = Severity::error;
  double min_reached = 0;  // percent
};

}  // namespace unrest
