#include "bots/reporter/stored_report.hpp"

#include <ranges>

#include "core/text/text.hpp"
#include "store/records.hpp"
#include "store/snapshots.hpp"

namespace unrest {

// These names are a stored format. A member that a record lacks keeps its default.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Tally, requests, successes, statuses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(OperationReport, name, tally, left_out, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Note, kind, operation, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Leftover, operation, url, reason, certain)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Problem, where, message, remedy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CurlOptions, variables, flags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(LearnedRule, operation, rule)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Share, covered, total)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CoverageGap, criterion, element, why)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(OperationCoverage, operation, shares, gaps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Coverage, shares, operations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Report, document, seed, interrupted, total, failed_exchanges,
                                                operations, notes, left_behind, problems, curl, dependencies,
                                                known, fail_on, setback)

namespace {

constexpr std::size_t traffic_an_operation = 10;
constexpr std::size_t most_traffic_bytes = 16 << 20;

// A report is kept in parts, so that one that is too large for the store does not take the others along.
class ReportParts {
 public:
  ReportParts(Store& store, std::string api) : store_(store), api_(std::move(api)) {}

  void save(const std::string& name, Instant started, Json content) {
    store_.save_lesson(
        api_, topic, name,
        json_text({{"started", started.time_since_epoch().count()}, {"content", std::move(content)}}));
  }

  // Passes on each part that is not older than `since`, with the start of its run.
  void load(Instant since, const std::function<void(const std::string&, Instant, const Json&)>& take) {
    for (const auto& [name, text] : store_.lessons(api_, topic)) {
      try {
        const Json part = parse_own_json(text);
        const Instant started{Duration(part.at("started").get<std::int64_t>())};
        if (started >= since) take(name, started, part.at("content"));
      } catch (const Json::exception&) {
        throw Fatal({"", "the store's record of the last run is damaged", "run unrest fuzz again"});
      }
    }
  }

 private:
  static constexpr const char* topic = "report";

  Store& store_;
  std::string api_;
};

std::vector<Step> stored_steps(const Json& record) {
  return decode_steps(text_member(record, "steps")).value_or(std::vector<Step>());
}

void restore_calls(const Json& part, StoredReport& stored) {
  for (const Json& call : part.at("covering"))
    stored.report.covering_calls.push_back(
        {text_member(call, "operation"), stored_steps(call), call.at("status").get<int>()});
  for (const Json& example : part.at("examples")) {
    for (Step& step : stored_steps(example))
      stored.examples[text_member(example, "operation")] = std::move(step.request);
  }
}

void add_totals(Report& report, const std::vector<OperationTotals>& totals) {
  for (const auto& [operation, requests, successes] : totals) {
    report.operations.push_back({operation, {requests, successes}});
    report.total.requests += requests;
    report.total.successes += successes;
  }
}

}  // namespace

void save_report(Store& store, const std::string& api, const Report& report) {
  Json calls = {{"covering", Json::array()}, {"examples", Json::array()}};
  for (const auto& [operation, steps, status] : report.covering_calls)
    calls["covering"].push_back(
        {{"operation", operation}, {"steps", encode_steps(steps)}, {"status", status}});
  for (const auto& [operation, example] : report.subjects) {
    if (example)
      calls["examples"].push_back({{"operation", operation->name}, {"steps", encode_steps({{*example}})}});
  }
  Json run = report;
  run["microseconds"] = report.elapsed.count();
  ReportParts parts(store, api);
  parts.save("run", report.started, std::move(run));
  parts.save("coverage", report.started, report.coverage);
  parts.save("calls", report.started, std::move(calls));
}

void save_coverage(Store& store, const std::string& api, Instant started, const Coverage& coverage) {
  ReportParts(store, api).save("coverage", started, coverage);
}

void save_curl_options(Store& store, const std::string& api, Instant started, const CurlOptions& curl) {
  ReportParts(store, api).save("curl", started, curl);
}

// Without the record of a run, the steps themselves tell which secrets they name.
CurlOptions curl_options_for(const std::vector<Fault>& faults, CurlOptions options) {
  for (const Fault& fault : faults) {
    const std::vector<std::string> pieces = split(encode_steps(fault.steps), "${UNREST_");
    for (const std::string& piece : pieces | std::views::drop(1)) {
      const std::string_view name = cut(piece, "}").first;
      if (std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || c == '_'; }))
        add_once(options.variables, "UNREST_" + std::string(name));
    }
  }
  return options;
}

StoredReport load_last_run(Store& store, const Target& target) {
  StoredReport stored{{.document = target.document}};
  Report& report = stored.report;
  report.started = target.tested;
  ReportParts(store, target.api)
      .load(target.tested, [&](const std::string& name, Instant started, const Json& part) {
        if (name == "calls") restore_calls(part, stored);
        if (name == "coverage") part.get_to(report.coverage);
        if (name == "curl") part.get_to(report.curl);
        if (name != "run") return;
        part.get_to(report);
        report.started = started;
        report.elapsed = Duration(part.at("microseconds").get<std::int64_t>());
      });
  report.base_url = target.base_url;
  report.writes = target.writes;
  return stored;
}

StoredReport load_report(Store& store, const Target& target) {
  StoredReport stored = load_last_run(store, target);
  Report& report = stored.report;
  report.invariants = store.oracles(target.api);
  report.faults = store.faults(target.api);
  std::erase_if(report.faults, [](const Fault& fault) { return fault.fixed; });
  std::ranges::stable_sort(report.faults, std::greater(), &Fault::severity);
  report.curl = curl_options_for(report.faults, report.curl);
  if (report.operations.empty()) {
    add_totals(report, store.totals(target.api));
    report.failed_exchanges = store.history().total(target.api).failed;
    report.dependencies = load_rules(store, target.api);
  }
  for (const Fault& fault : report.faults) {
    if (fault.last_seen < target.tested) {
      report.notes.push_back({"earlier_fault", fault.operations.front(),
                              fault.id + " did not show in the last run; it was last seen at " +
                                  format_date_time(fault.last_seen)});
    }
  }
  return stored;
}

std::vector<KeptExchange> sample_of_traffic(Store& store, const std::string& api) {
  std::vector<KeptExchange> all = store.samples(api);
  std::vector<KeptExchange> sample;
  std::map<std::string, std::size_t> counts;
  std::size_t bytes = 0;
  for (KeptExchange& exchange : all | std::views::reverse) {
    const std::size_t size = exchange.body.size() + exchange.request.body.value_or("").size();
    if (bytes + size > most_traffic_bytes || ++counts[exchange.operation] > traffic_an_operation) continue;
    bytes += size;
    sample.push_back(std::move(exchange));
  }
  std::ranges::reverse(sample);
  return sample;
}

}  // namespace unrest
