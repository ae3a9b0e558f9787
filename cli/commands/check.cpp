#include "oracle/checks/check.hpp"

#include <fmt/format.h>

#include "bots/miner/discretion.hpp"
#include "cli/commands/commands.hpp"
#include "cli/setup/document.hpp"
#include "cli/setup/ending.hpp"
#include "cli/setup/known_faults.hpp"
#include "cli/setup/oracle_files.hpp"
#include "cli/setup/recordings.hpp"
#include "cli/terminal/summary.hpp"
#include "core/text/text.hpp"
#include "oracle/invariants/enforcer.hpp"
#include "oracle/triage/recurrence.hpp"
#include "oracle/triage/shared_triggers.hpp"

namespace unrest {
namespace {

// What a recording left out cannot be held against the API.
bool rests_on_a_gap(const Failure& failure, const Record& record) {
  return (!record.has_response_headers && is_one_of(failure.check, {"response_headers", "content_type"})) ||
         (!record.has_response_body && is_one_of(failure.check, {"unparsable_body", "response_schema"}));
}

// Judges recorded exchanges as the tester judges its own.
class Audit {
 public:
  Audit(const Settings& settings, Api& api)
      : settings_(settings),
        api_(api),
        checks_(*CheckSet::select(settings.api.checks, settings.api.exclude_checks)),
        oracles_(oracles_to_enforce(settings.api.oracles, api)),
        enforcer_(oracles_),
        recurrence_(api.headings().size()),
        variables_(settings.secrets.variables()) {}

  void take(Record record, std::uint64_t index) {
    if (base_url_.empty()) base_url_ = record.base_url;
    const Verdict verdict = judge_request(*record.operation, record.request, record.base_url);
    const ParsedJson body = parse_answer(record.response);
    Findings findings = judge(record, verdict, body, index + 1);
    Exchange exchange{.number = index + 1,
                      .operation = record.operation->name,
                      .response = std::move(record.response),
                      .failures = std::move(findings.failures),
                      .notes = std::move(findings.notes)};
    const bool is_example = exchange.response.succeeded() && !examples_.contains(exchange.operation);
    if (is_example || !exchange.failures.empty()) add_evidence(exchange, record.request, verdict, body);
    if (is_example) {
      Request& example = examples_[exchange.operation] = exchange.steps.front().request;
      example.url.erase(0, record.base_url.size());
    }
    if (!exchange.failures.empty()) failed_records_.push_back(index);
    reporter_.consume(exchange);
  }

  Report report(const Recordings& recordings) const {
    Report report{.document = api_.location(),
                  .base_url = base_url_,
                  .total = reporter_.total(),
                  .failed_exchanges = reporter_.failed_exchanges(),
                  .faults = reporter_.book().faults(),
                  .notes = enforcer_.notes(),
                  .problems = api_.problems(),
                  .curl = {variables_}};
    report.invariants = oracles_;
    report.subjects = subjects_of(oracles_, api_, examples_);
    report.recorded = {failed_records_, recordings.unmatched()};
    std::ranges::copy(reporter_.notes(), std::back_inserter(report.notes));
    for (const auto& [operation, tally] : reporter_.by_operation())
      report.operations.push_back({operation, tally});
    return report;
  }

 private:
  Findings judge(const Record& record, const Verdict& verdict, const ParsedJson& body, std::uint64_t moment) {
    Observation seen{*record.operation,
                     record.request,
                     verdict,
                     record.response,
                     body,
                     false,
                     settings_.api.max_response_time};
    seen.oracles = &enforcer_;
    seen.has_headers = record.has_response_headers;
    Findings findings = checks_.judge(seen);
    shared_triggers_.attribute(seen, findings.failures);
    std::erase_if(findings.failures, [&](const Failure& failure) {
      return rests_on_a_gap(failure, record) || (Recurrence::applies_to(failure, record.response.status) &&
                                                 !recurrence_.confirms(failure, moment, moment));
    });
    if (record.response.succeeded()) recurrence_.saw_success(moment, moment);
    return findings;
  }

  // A recording holds the credentials of whoever made it.
  void add_evidence(Exchange& exchange, const Request& request, const Verdict& verdict,
                    const ParsedJson& body) {
    Secrets secrets = settings_.secrets;
    find_secrets(request, secrets);
    find_secrets(verdict.values, secrets);
    for (const std::string& variable : secrets.variables()) add_once(variables_, variable);
    exchange.steps = {{secrets.mask(request)}};
    if (body.value) find_secrets(*body.value, secrets);
    for (Failure& failure : exchange.failures) failure.message = secrets.mask(failure.message);
    exchange.response.body = secrets.mask(exchange.response.body);
  }

  const Settings& settings_;
  Api& api_;
  CheckSet checks_;
  std::vector<Oracle> oracles_;
  Enforcer enforcer_;
  Recurrence recurrence_;
  SharedTriggers shared_triggers_;
  std::unique_ptr<Store> nowhere_ = open_store("none");
  Reporter reporter_{*nowhere_, ""};
  std::string base_url_;
  std::vector<std::string> variables_;
  std::map<std::string, Request> examples_;
  std::vector<std::uint64_t> failed_records_;
};

}  // namespace

int run_check(const Options& options) {
  const Ending ending(options);
  Settings settings = read_settings(options);
  EventLoop loop;
  const Instant started = loop.now();
  Document document(options, settings, loop);
  KnownFaults known(options, settings.api, document.api(), started);
  Recordings recordings(options, document.api());
  Audit audit(settings, document.api());
  std::optional<Problem> cut_short;
  try {
    recordings.read([&](Record record, std::uint64_t index) { audit.take(std::move(record), index); });
  } catch (const Fatal& fatal) {
    if (recordings.count() == 0) throw;
    cut_short = fatal.problem();
  }

  Report report = audit.report(recordings);
  report.started = started;
  report.elapsed = loop.now() - started;
  for (OperationReport& operation : report.operations) operation.line = document.line_of(operation.name);
  known.apply(report, !cut_short);
  Terminal terminal(options.no_color);
  terminal.line(recordings.summary());
  print_audit_summary(terminal, report);
  int status = ending.conclude(report, cut_short, Mode::all);
  if (cut_short) status = exit_status::could_not_test;
  if (cut_short) report.problems.insert(report.problems.begin(), *cut_short);
  if (status == exit_status::could_not_test)
    print_problem(cut_short.value_or(Problem{"", "not one record has a 2xx", "record calls that succeed"}));
  if (!known.save(terminal)) status = exit_status::could_not_test;
  if (!ending.write_reports(report)) status = exit_status::could_not_test;
  return status;
}

}  // namespace unrest
