#include "bots/reporter/report.hpp"

#include "bots/reporter/json_report.hpp"

namespace unrest {
namespace {

constexpr ReportFormat report_formats[] = {
    {"json", write_json_report},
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
