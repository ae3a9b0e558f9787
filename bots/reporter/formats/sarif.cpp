#include <filesystem>

#include "bots/reporter/formats/formats.hpp"
#include "bots/reporter/formats/remarks.hpp"
#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "core/version.hpp"
#include "oracle/checks/check.hpp"

namespace unrest {
namespace {

// Code scanning finds a file by its path from the root of the checkout, which is where CI runs.
std::string artifact_uri(const std::string& document) {
  if (is_http_url(document)) return percent_encode(cut(document, "?").first, "/:%[]@!$&'()*+,;=");
  std::error_code error;
  const std::filesystem::path path = std::filesystem::path(document).lexically_normal();
  const std::string relative = path.is_absolute()
                                   ? path.lexically_relative(std::filesystem::current_path(error)).string()
                                   : path.string();
  const bool outside = path.is_absolute() && (relative.empty() || relative.starts_with(".."));
  return outside ? "file://" + percent_encode(path.string(), "/") : percent_encode(relative, "/");
}

// Viewers make a link of "[text](target)".
Json sarif_message(std::string_view text) {
  return {{"text", replace_all(printable(text), "](", "] (")}};
}

Json sarif_location(const std::string& operation, const Report& report) {
  const auto known = std::ranges::find(report.operations, operation, &OperationReport::name);
  const std::uint32_t line = known != report.operations.end() ? known->line : 0;
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", artifact_uri(report.document)}}},
            {"region", {{"startLine", std::max(line, 1U)}}}}},
          {"logicalLocations", Json::array({{{"name", operation}, {"kind", "function"}}})}};
}

Json sarif_result(const Fault& fault, const Report& report) {
  Json result = {
      {"ruleId", fault.check},
      {"level", name_of(fault.severity)},
      {"message", sarif_message(fault.operations.front() + ": " + message_with_remarks(fault, "; "))},
      {"locations", Json::array({sarif_location(fault.operations.front(), report)})},
      {"partialFingerprints", {{"unrestFault/v1", fault.id}}},
      {"occurrenceCount", fault.count},
      {"properties", {{"id", fault.id}, {"curl", curl_line(fault.steps, report.curl)}}}};
  if (!fault.trigger.empty()) result["properties"]["trigger"] = fault.trigger;
  if (fault.tries > 0) result["properties"]["flaky"] = fault.is_flaky();
  for (std::size_t index = 1; index < fault.operations.size(); ++index)
    result["relatedLocations"].emplace_back(sarif_location(fault.operations[index], report))["id"] = index;
  if (const std::string excuse = report.excuse_of(fault); !excuse.empty())
    result["suppressions"].push_back({{"kind", "external"}, {"justification", excuse}});
  return result;
}

}  // namespace

std::string write_sarif_report(const Report& report) {
  Json driver = {{"name", "Unrest"}, {"version", version()}};
  for (const Check& check : all_checks())
    driver["rules"].push_back({{"id", check.name}, {"shortDescription", sarif_message(check.summary)}});
  Json invocation = {{"executionSuccessful", report.setback.empty()},
                     {"startTimeUtc", format_date_time(report.started)}};
  if (!report.setback.empty())
    invocation["toolExecutionNotifications"].push_back(
        {{"level", "error"}, {"message", sarif_message(report.setback)}});
  Json run = {{"tool", {{"driver", std::move(driver)}}},
              {"invocations", Json::array({std::move(invocation)})},
              {"results", Json::array()}};
  for (const Fault& fault : report.faults) run["results"].push_back(sarif_result(fault, report));
  return json_text({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({std::move(run)})}},
                   2) +
         "\n";
}

}  // namespace unrest
