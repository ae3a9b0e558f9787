#include <fmt/format.h>

#include "bots/reporter/formats/formats.hpp"
#include "bots/reporter/formats/markup.hpp"
#include "bots/reporter/formats/remarks.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

struct JunitCase {
  std::string name;
  std::string skipped;                // why
  std::vector<const Fault*> failing;  // in one element, since many readers show only the first
  std::vector<const Fault*> passing;
};

std::vector<JunitCase> junit_cases(const Report& report) {
  std::vector<JunitCase> cases;
  for (const OperationReport& operation : report.operations) {
    cases.push_back({operation.name, operation.tally.requests > 0 ? ""
                                     : operation.left_out.empty() ? "never sent"
                                                                  : operation.left_out});
  }
  for (const Fault& fault : report.faults) {
    for (const std::string& operation : fault.operations) {
      auto found = std::ranges::find(cases, operation, &JunitCase::name);
      if (found == cases.end()) found = cases.insert(found, {operation});
      found->skipped.clear();
      (report.is_failed_by(fault) ? found->failing : found->passing).push_back(&fault);
    }
  }
  return cases;
}

std::string faults_in_full(const std::vector<const Fault*>& faults, const Report& report) {
  std::vector<std::string> texts;
  for (const Fault* fault : faults) {
    const std::string excuse = report.excuse_of(*fault);
    texts.push_back(fmt::format("{} {}, {}, {}{}\n{}\n{}\n", name_of(fault->severity), fault->check,
                                fault->id, counted(fault->count, "time"), excuse.empty() ? "" : ", " + excuse,
                                message_with_remarks(*fault, "\n"), curl_line(fault->steps, report.curl)));
  }
  return markup_text(join(texts, "\n"));
}

std::string junit_outcome(const JunitCase& test, const Report& report) {
  std::string xml;
  if (!test.skipped.empty()) xml += fmt::format(R"(<skipped message="{}"/>)", markup_text(test.skipped));
  if (!test.failing.empty()) {
    const std::size_t more = test.failing.size() - 1;
    xml += fmt::format(R"(<failure type="{}" message="{}{}">{}</failure>)",
                       markup_text(test.failing.front()->check), markup_text(test.failing.front()->message),
                       more == 0 ? "" : " (and " + counted(more, "more fault") + ")",
                       faults_in_full(test.failing, report));
  }
  if (!test.passing.empty()) xml += "<system-out>" + faults_in_full(test.passing, report) + "</system-out>";
  return xml;
}

}  // namespace

// A test case an operation, so that CI can follow each from run to run.
std::string write_junit_report(const Report& report) {
  const auto element = [](std::string_view name, const std::string& outcome) {
    return fmt::format("    <testcase classname=\"unrest\" name=\"{}\" time=\"0\">{}</testcase>\n",
                       markup_text(name), outcome);
  };
  const std::vector<JunitCase> cases = junit_cases(report);
  std::string body;
  for (const JunitCase& test : cases) body += element(test.name, junit_outcome(test, report));
  const std::size_t errors = report.setback.empty() ? 0 : 1;
  if (errors > 0)
    body += element("the run", fmt::format(R"(<error message="{}"/>)", markup_text(report.setback)));
  const std::string totals =
      fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", cases.size() + errors,
                  std::ranges::count_if(cases, [](const JunitCase& test) { return !test.failing.empty(); }),
                  errors, in_seconds(report.elapsed));
  return fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Unrest" {0}>
  <testsuite name="{1}" {0} skipped="{2}" timestamp="{3}">
{4}  </testsuite>
</testsuites>
)",
      totals, markup_text(report.base_url),
      std::ranges::count_if(cases, [](const JunitCase& test) { return !test.skipped.empty(); }),
      cut(format_date_time(report.started), "Z").first, body);
}

}  // namespace unrest
