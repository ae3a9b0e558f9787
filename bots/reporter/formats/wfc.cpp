#include "bots/reporter/formats/formats.hpp"
#include "bots/reporter/formats/remarks.hpp"
#include "core/text/text.hpp"
#include "core/version.hpp"

// The report of Web Fuzzing Commons.
namespace unrest {
namespace {

struct WfcCategory {
  std::string_view check;
  int status;  // 0 for any
  int code;
  std::string_view id;
};

// The first row that fits. Codes from 900 are each tool's own.
constexpr WfcCategory wfc_categories[] = {
    {"server_error", 500, 100, "HTTP_STATUS_500"},
    {"server_error", 501, 205, "SCHEMA_STATUS_NO_501_IF_IMPLEMENTED"},
    {"server_error", 0, 121, "HTTP_OTHER_STATUS_5XX"},
    {"no_answer", 0, 312, "SECURITY_CALL_TIMEOUT"},
    {"stack_trace", 0, 309, "SECURITY_LEAKED_STACK_TRACES"},
    {"undocumented_status", 0, 200, "SCHEMA_INVALID_RESPONSE"},
    {"content_type", 0, 200, "SCHEMA_INVALID_RESPONSE"},
    {"response_headers", 0, 200, "SCHEMA_INVALID_RESPONSE"},
    {"unparsable_body", 0, 200, "SCHEMA_INVALID_RESPONSE"},
    {"response_schema", 0, 200, "SCHEMA_INVALID_RESPONSE"},
    {"write_only_exposed", 0, 200, "SCHEMA_INVALID_RESPONSE"},
    {"invalid_accepted", 0, 206, "SCHEMA_VALIDATION_BYPASS"},
    {"dependency_not_enforced", 0, 206, "SCHEMA_VALIDATION_BYPASS"},
    {"valid_refused", 0, 207, "SCHEMA_VALID_INPUT_REJECTED"},
    {"undeclared_method", 0, 310, "SECURITY_HIDDEN_ACCESSIBLE_ENDPOINT"},
    {"created_not_found", 0, 122, "HTTP_CREATED_RESOURCE_NOT_FOUND"},
    {"readable_after_delete", 0, 113, "HTTP_NONWORKING_DELETE"},
    {"refused_write_changed", 0, 114, "HTTP_SIDE_EFFECTS_FAILED_MODIFICATION"},
    {"put_not_idempotent", 0, 118, "HTTP_NON_IDEMPOTENT_PUT"},
    {"auth_not_enforced", 0, 311, "SECURITY_DECLARED_AUTH_NOT_ENFORCED"},
    {"invariant", 0, 950, "UNREST_INVARIANT"},
    {"relation", 0, 951, "UNREST_RELATION"},
    {"update_not_visible", 0, 952, "UNREST_UPDATE_NOT_VISIBLE"},
    {"object_access", 0, 953, "UNREST_OBJECT_ACCESS"},
    {"slow_answer", 0, 954, "UNREST_SLOW_ANSWER"},
    {"", 0, 959, "UNREST_OTHER"},
};
constexpr int highest_wfc_status = 599;

Json wfc_category(const Fault& fault) {
  const WfcCategory& row = *std::ranges::find_if(wfc_categories, [&](const WfcCategory& category) {
    return (category.check.empty() || category.check == fault.check) &&
           (category.status == 0 || category.status == fault.status);
  });
  return {
      {"id", row.id}, {"code", row.code}, {"context", fault.id + ": " + message_with_remarks(fault, "; ")}};
}

class WfcWriter {
 public:
  explicit WfcWriter(const Report& report) : report_(report) {
    for (const OperationReport& operation : report.operations) endpoint_of(operation.name);
    for (const Fault& fault : report.faults) {
      const std::string id = "fault-" + fault.id;
      add_test(id, fault.operations.front(), fault.steps.size(), fault.status);
      faults_.push_back({{"operationId", endpoint_of(fault.operations.front())},
                         {"testCaseId", id},
                         {"faultCategories", Json::array({wfc_category(fault)})}});
    }
    std::size_t number = 0;
    for (const CoveringCall& call : report.covering_calls)
      add_test("coverage-" + std::to_string(++number), call.operation, call.steps.size(), call.status);
  }

  Json whole() const {
    const Json rest = {{"outputHttpCalls", calls_},
                       {"evaluatedHttpCalls", report_.total.requests},
                       {"endpointIds", endpoints_},
                       {"coveredHttpStatus", statuses_}};
    return {{"schemaVersion", "0.12.1"},
            {"toolName", "Unrest"},
            {"toolVersion", version()},
            {"creationTime", format_date_time(report_.started + report_.elapsed)},
            {"executionTimeInSeconds", report_.elapsed / std::chrono::seconds(1)},
            {"faults", {{"totalNumber", faults_.size()}, {"foundFaults", faults_}}},
            {"problemDetails", {{"rest", rest}}},
            {"totalTests", tests_.size()},
            {"testFilePaths", Json::array()},
            {"testCases", tests_},
            {"extra", coverage()},
            {"warnings", warnings()}};
  }

 private:
  std::string endpoint_of(std::string_view operation) {
    const auto [method, path] = cut(operation, " ");
    return *endpoints_.insert(std::string(method) + ":" + std::string(path)).first;
  }

  void add_test(const std::string& id, const std::string& operation, std::size_t calls, int status) {
    calls_ += calls;
    tests_.push_back({{"id", id}, {"name", id + " " + operation}});
    statuses_.push_back(
        {{"endpointId", endpoint_of(operation)},
         {"testCaseId", id},
         {"httpStatus", status > 0 && status <= highest_wfc_status ? Json::array({status}) : Json::array()}});
  }

  Json coverage() const {
    if (report_.coverage.operations.empty()) return Json::array();
    Json criteria;
    for (std::size_t row = 0; row < criterion_table.size(); ++row) {
      const auto [covered, total] = report_.coverage.shares.at(row);
      criteria.push_back({{"name", criterion_table.at(row).name}, {"covered", covered}, {"total", total}});
    }
    return Json::array({{{"toolName", "Unrest"}, {"criteria", std::move(criteria)}}});
  }

  Json warnings() const {
    Json list = Json::array();
    for (const Problem& problem : report_.problems)
      list.push_back({{"message", problem.text()}, {"category", "problem"}, {"displayPriority", 1}});
    return list;
  }

  const Report& report_;
  std::set<std::string> endpoints_;
  Json faults_ = Json::array();
  Json tests_ = Json::array();
  Json statuses_ = Json::array();
  std::size_t calls_ = 0;
};

}  // namespace

std::string write_wfc_report(const Report& report) {
  return json_text(WfcWriter(report).whole(), 2) + "\n";
}

}  // namespace unrest
