#include "bots/reporter/report.hpp"

#include "bots/reporter/assertions/assertions.hpp"
#include "bots/reporter/json_report.hpp"
#include "bots/reporter/overlay_report.hpp"
#include "oracle/invariants/oracle_file.hpp"

namespace unrest {
namespace {

constexpr ReportFormat report_formats[] = {
    {"json", write_json_report},
    {"overlay", write_overlay_report},
    {"oracles", [](const Report& report) { return write_oracle_file({.oracles = report.invariants}); }},
    {"postman", write_postman_collection},
    {"pytest", write_pytest_module},
};

}  // namespace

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
