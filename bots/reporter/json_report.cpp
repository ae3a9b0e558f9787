#include "bots/reporter/json_report.hpp"

#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "core/version.hpp"
#include "oracle/invariants/oracle_set.hpp"

namespace unrest {
namespace {

constexpr int report_format = 1;

// Steps are shown as they were sent, with what was captured from them beside.
Json steps_as_json(const std::vector<Step>& steps) {
  Json list = Json::array();
  for (const Request& request : requests_as_sent(steps)) {
    const Step& step = steps[list.size()];
    Json& entry = list.emplace_back(request_as_json(request));
    for (const Capture& capture : step.captures) {
      entry["captures"].push_back(
          {{"variable", capture.variable}, {"pointer", capture.pointer}, {"value", capture.value}});
    }
  }
  return list;
}

Json operation_as_json(const OperationReport& operation) {
  Json entry = {{"operation", operation.name},
                {"requests", operation.tally.requests},
                {"successes", operation.tally.successes},
                {"statuses", Json::object()}};
  for (const auto& [status, count] : operation.tally.statuses)
    entry["statuses"][status == 0 ? "none" : std::to_string(status)] = count;
  if (!operation.left_out.empty()) entry["left_out"] = operation.left_out;
  return entry;
}

Json shares_as_json(const Shares& shares) {
  Json entry = {{"level", level_name(shares)}};
  for (std::size_t row = 0; row < shares.size(); ++row) {
    entry["criteria"][std::string(criterion_table.at(row).name)] = {{"covered", shares.at(row).covered},
                                                                    {"total", shares.at(row).total}};
  }
  return entry;
}

Json coverage_as_json(const Report& report) {
  Json json = {{"operations", {{"covered", report.count_reached()}, {"total", report.count_tested()}}}};
  if (report.coverage.operations.empty()) return json;
  json.update(shares_as_json(report.coverage.shares));
  json["variant"] = coverage_variant;
  for (const auto& [operation, shares, gaps] : report.coverage.operations) {
    Json& entry = json["by_operation"].emplace_back(shares_as_json(shares));
    entry.update({{"operation", operation}, {"missing", Json::array()}});
    for (const CoverageGap& gap : gaps)
      entry["missing"].push_back({{"criterion", gap.criterion}, {"element", gap.element}, {"why", gap.why}});
  }
  return json;
}

}  // namespace

std::vector<Request> requests_as_sent(const std::vector<Step>& steps) {
  std::vector<Request> requests;
  std::vector<Capture> known;
  for (const Step& step : steps) {
    Request& request = requests.emplace_back(step.request);
    for (const Capture& capture : known) {
      const std::string reference = "${" + capture.variable + "}";
      request.url = replace_all(request.url, reference, percent_encode(capture.value));
      if (request.body) request.body = replace_all(*request.body, reference, capture.value);
    }
    known.insert(known.end(), step.captures.begin(), step.captures.end());
  }
  return requests;
}

Json request_as_json(const Request& request) {
  Json entry = {{"method", request.method}, {"url", request.url}, {"headers", Json::object()}};
  for (const auto& [name, value] : request.headers) entry["headers"][name] = value;
  if (request.body && !is_utf8(*request.body)) {
    entry["body_base64"] = base64_encode(*request.body);
  } else {
    entry["body"] = request.body ? Json(*request.body) : Json();
  }
  return entry;
}

Json fault_as_json(const Fault& fault, const CurlOptions& curl) {
  return {{"id", fault.id},
          {"check", fault.check},
          {"severity", name_of(fault.severity)},
          {"operations", fault.operations},
          {"message", fault.message},
          {"count", fault.count},
          {"trigger", fault.trigger.empty() ? Json() : Json(fault.trigger)},
          {"flaky", fault.tries == 0 ? Json() : Json(fault.is_flaky())},
          {"status", fault.status},
          {"answer", fault.answer},
          {"steps", steps_as_json(fault.steps)},
          {"curl", curl_line(fault.steps, curl)}};
}

Json problems_as_json(const std::vector<Problem>& problems) {
  Json list = Json::array();
  for (const Problem& problem : problems) {
    list.push_back(
        {{"where", problem.where}, {"message", Problem{"", problem.message, problem.remedy}.text()}});
  }
  return list;
}

std::string write_json_report(const Report& report) {
  Json json = {{"format", report_format},
               {"version", version()},
               {"document", report.document},
               {"url", report.base_url},
               {"writes", name_of(report.writes)},
               {"seed", report.seed},
               {"seconds", in_seconds(report.elapsed)},
               {"interrupted", report.interrupted},
               {"requests", report.total.requests},
               {"failed_exchanges", report.failed_exchanges},
               {"problems", problems_as_json(report.problems)},
               {"coverage", coverage_as_json(report)}};
  for (const char* list : {"operations", "faults", "invariants", "dependencies", "notes", "left_behind"})
    json[list] = Json::array();
  for (const OperationReport& operation : report.operations)
    json["operations"].push_back(operation_as_json(operation));
  for (const Fault& fault : report.faults) {
    Json& entry = json["faults"].emplace_back(fault_as_json(fault, report.curl));
    if (report.known.contains(fault.id)) entry["known"] = report.excuse_of(fault);
  }
  for (const Oracle& oracle : report.invariants) json["invariants"].push_back(oracle_as_json(oracle));
  if (report.recorded) {
    json["failed_records"] = report.recorded->failed;
    json["unmatched_records"] = report.recorded->unmatched;
  }
  for (const LearnedRule& learned : report.dependencies)
    json["dependencies"].push_back({{"operation", learned.operation}, {"rule", learned.rule}});
  for (const Note& note : report.notes)
    json["notes"].push_back({{"kind", note.kind}, {"operation", note.operation}, {"message", note.message}});
  for (const Leftover& left : report.left_behind) {
    json["left_behind"].push_back({{"operation", left.operation},
                                   {"url", left.url.empty() ? Json() : Json(left.url)},
                                   {"reason", left.reason},
                                   {"certain", left.certain}});
  }
  return json_text(json, 2) + "\n";
}

}  // namespace unrest
