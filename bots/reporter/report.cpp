#include "bots/reporter/report.hpp"

#include "bots/reporter/assertions/assertions.hpp"
#include "bots/reporter/formats/formats.hpp"
#include "bots/reporter/json_report.hpp"
#include "bots/reporter/overlay_report.hpp"
#include "core/text/text.hpp"
#include "oracle/invariants/oracle_file.hpp"

namespace unrest {
namespace {

constexpr ReportFormat report_formats[] = {
    {"json", write_json_report},
    {"junit", write_junit_report},
    {"html", write_html_report},
    {"har", write_har_report},
    {"sarif", write_sarif_report},
    {"wfc", write_wfc_report},
    {"overlay", write_overlay_report},
    {"oracles", [](const Report& report) { return write_oracle_file({.oracles = report.invariants}); }},
    {"postman", write_postman_collection},
    {"pytest", write_pytest_module},
};

}  // namespace

std::string Report::excuse_of(const Fault& fault) const {
  return known.contains(fault.id) ? known.at(fault.id) : "";
}

std::size_t Report::count_new(Severity severity) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      faults, [&](const Fault& fault) { return fault.severity == severity && !known.contains(fault.id); }));
}

std::string Report::describe_faults() const {
  if (faults.empty()) return "No faults";
  const std::size_t errors = count_new(Severity::error);
  const std::size_t warnings = count_new(Severity::warning);
  const std::size_t old = faults.size() - errors - warnings;
  return (old == faults.size() ? "No new faults"
                               : counted(errors, "error") + " and " + counted(warnings, "warning")) +
         (old == 0 ? "" : ", besides " + counted(old, "known fault"));
}

std::size_t Report::count_tested() const {
  return static_cast<std::size_t>(std::ranges::count_if(operations, [](const OperationReport& operation) {
    return operation.left_out.empty() || operation.tally.successes > 0;
  }));
}

std::size_t Report::count_reached() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      operations, [](const OperationReport& operation) { return operation.tally.successes > 0; }));
}

std::span<const ReportFormat> all_report_formats() {
  return report_formats;
}

}  // namespace unrest
