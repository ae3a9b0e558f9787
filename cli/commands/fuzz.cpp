#include <filesystem>

#include <fmt/format.h>
#include <unistd.h>

#include "bots/replayer/triage.hpp"
#include "bots/reporter/stored_report.hpp"
#include "bots/tester/tester.hpp"
#include "cli/commands/commands.hpp"
#include "cli/setup/credentials.hpp"
#include "cli/setup/document.hpp"
#include "cli/setup/ending.hpp"
#include "cli/setup/known_faults.hpp"
#include "cli/setup/link.hpp"
#include "cli/setup/oracle_files.hpp"
#include "cli/setup/plan.hpp"
#include "cli/setup/run_oracles.hpp"
#include "cli/terminal/advice.hpp"
#include "cli/terminal/summary.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "store/snapshots.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr Duration wait_past_budget = 5s;
constexpr Duration longest_wait_to_clean = 120s;

void print_dry_run(Terminal& terminal, const Plan& plan) {
  for (const Heading* heading : plan.selected) {
    const std::string reason = plan.reason_to_leave_out(*heading);
    const bool reads = is_read_method(heading->method);
    terminal
        .add(!reason.empty() ? "left out  "
             : reads         ? "read      "
                             : "write     ",
             !reason.empty() ? Tone::faint
             : reads         ? Tone::good
                             : Tone::warning)
        .add(heading->name)
        .line(reason.empty() ? "" : "  (" + reason + ")", Tone::faint);
  }
  terminal.line("This was a dry run: nothing was sent to these operations.");
}

// The tester, the collector, the miner, the coverage bot and the reporter, in one process and on one stream.
class FuzzRun {
 public:
  FuzzRun(EventLoop& loop, Settings& settings, Plan& plan, Store& store, RunOracles& oracles)
      : loop_(loop),
        plan_(plan),
        store_(store),
        started_(loop.now()),
        link_(loop, settings,
              {.producer = fmt::format("fuzz-{}-{}", started_.time_since_epoch().count(), getpid()),
               .base_url = plan.base_url,
               .operation_of = [this](const Request& request) { return plan_.operation_of(request); }}),
        reporter_(store, plan.api_name),
        collector_(store, plan.api_name, link_.courier(), settings.supplied),
        coverage_(plan.model) {
    link_.stream().subscribe(reporter_);
    link_.stream().subscribe(collector_);
    link_.stream().subscribe(oracles.miner());
    link_.stream().subscribe(coverage_);
    plan_.tester.oracles = &oracles.enforcer();
    plan_.tester.wants_steps = [this](const Exchange& exchange) { return coverage_.wants_steps(exchange); };
    plan_.tester.next_wish = [this](const Operation& operation) {
      return coverage_.meter().next_wish(operation);
    };
    plan_.tester.relations = oracles.known();
    plan_.tester.doubts_about = [&oracles](const Operation& operation) {
      return oracles.miner().miner().doubts(operation);
    };
  }

  void run(Terminal& terminal, const std::function<bool(const FaultBook&)>& has_enough) {
    Courier& courier = link_.courier();
    if (const auto problem = loop_.run(courier.prepare())) throw Fatal(*problem);
    for (const Identity& identity : courier.identities()) plan_.policy.know_self(identity.own_names());
    plan_.tester.should_stop = [&] { return link_.interrupted() || has_enough(reporter_.book()); };
    plan_.tester.lessons = store_.lessons(plan_.api_name, Learning::topic);
    Tester& tester = tester_.emplace(plan_.tester, plan_.model, plan_.policy, courier, collector_);

    std::string_view stage = "testing";
    loop_.every(terminal.is_live() ? 100ms : 10s, [&] { terminal.show_progress(progress(stage)); });
    if (const auto limit = plan_.tester.budget.time_limit()) link_.wait_at_most(*limit + wait_past_budget);
    try {
      loop_.run(tester.run());
    } catch (const std::exception& error) {
      // Whatever went wrong, what was created must still be deleted.
      cut_short_ = Problem{"", std::string("the run was cut short: ") + error.what()};
    }
    relations_ = tester.relations();
    stage = "cleaning up";
    clean_up();
    stage = "confirming and shrinking";
    if (!cut_short_ && reporter_.book().size() > 0) triage(tester);
    loop_.run(tester.take_leave());
    loop_.every({}, nullptr);
    terminal.clear_progress();
    reporter_.flush();
    for (const auto& [operation, lesson] : tester.learning().lessons())
      store_.save_lesson(plan_.api_name, Learning::topic, operation, lesson);
    if (courier.outage()) cut_short_ = courier.outage();
  }

  const std::optional<Problem>& cut_short() const { return cut_short_; }
  Request as_evidence(Request request) { return link_.courier().as_evidence(std::move(request), {}); }

  Report report(Document& document, const Settings& settings) {
    const Api& api = document.api();
    Report report{.document = api.location(),
                  .base_url = plan_.base_url,
                  .writes = plan_.writes,
                  .seed = plan_.tester.seed,
                  .elapsed = loop_.now() - started_,
                  .interrupted = link_.interrupted(),
                  .total = reporter_.total(),
                  .failed_exchanges = reporter_.failed_exchanges(),
                  .faults = reporter_.book().faults(),
                  .notes = {reporter_.notes().begin(), reporter_.notes().end()},
                  .left_behind = collector_.left_behind(),
                  .problems = api.problems(),
                  .curl = curl_options(settings)};
    report.invariants = relations_.earned();
    for (const Note& note : relations_.notes())
      report.notes.push_back({note.kind, note.operation, settings.secrets.mask(note.message)});
    const Learning& learning = tester_->learning();
    report.dependencies = learning.rules();
    report.lessons_recalled = learning.recalled();
    std::ranges::move(learning.notes(), std::back_inserter(report.notes));
    if (const auto writes = tester_->writes_before_lockout(); writes && has_credentials(settings.api))
      report.notes.push_back(lockout_note(*writes));
    if (cut_short_) report.problems.insert(report.problems.begin(), *cut_short_);
    std::map<std::string, std::string> left_out;
    for (const Heading* heading : plan_.selected) {
      left_out[heading->name] = plan_.reason_to_leave_out(*heading);
      const auto tally = reporter_.by_operation().find(heading->name);
      report.operations.push_back({heading->name,
                                   tally != reporter_.by_operation().end() ? tally->second : Tally{},
                                   left_out[heading->name], document.line_of(heading->name)});
    }
    report.started = started_;
    report.coverage = coverage_.meter().result(left_out);
    report.covering_calls = coverage_.covering_calls();
    return report;
  }

 private:
  void clean_up() {
    link_.wait_at_most(longest_wait_to_clean +
                       static_cast<std::int64_t>(collector_.live()) * 4 * link_.gap());
    loop_.run(collector_.collect_all(plan_.tester.workers));
  }

  void triage(Tester& tester) {
    const std::uint64_t before = link_.courier().requests();
    try {
      for (const Fault& fault : loop_.run(triage_faults(tester.crew(), reporter_.book().faults())))
        reporter_.revise(fault);
    } catch (const std::exception& error) {
      cut_short_ = Problem{"", std::string("shrinking was cut short: ") + error.what()};
    }
    if (link_.courier().requests() > before) clean_up();
  }

  std::string progress(std::string_view stage) const {
    const auto reached = std::ranges::count_if(reporter_.by_operation(),
                                               [](const auto& entry) { return entry.second.successes > 0; });
    return fmt::format("{} s, {}: {}, {} of {} operations reached, {}, {}", (loop_.now() - started_) / 1s,
                       stage, counted(reporter_.total().requests, "request"), reached,
                       plan_.tester.operations.size(),
                       counted(reporter_.book().count(Severity::error), "error"),
                       counted(reporter_.book().count(Severity::warning), "warning"));
  }

  EventLoop& loop_;
  Plan& plan_;
  Store& store_;
  Instant started_;
  ApiLink link_;
  Reporter reporter_;
  Collector collector_;
  CoverageBot coverage_;
  RelationBook relations_;
  std::optional<Tester> tester_;
  std::optional<Problem> cut_short_;
};

// For the dashboard. A monitor that watches this API keeps its own, and its bots run by that.
void keep_document(Store& store, const std::string& api, const Document& document) {
  const std::vector<BotRecord> bots = store.fleet().bots();
  const bool watched =
      std::ranges::any_of(bots, [&](const BotRecord& bot) { return bot.api == api && !bot.worker.empty(); });
  if (!watched && load_document_files(store, api) != document.files())
    save_document_files(store, api, document.files());
}

void require_operations(const Plan& plan, const Api& api) {
  if (!plan.tester.operations.empty()) return;
  for (const Problem& problem : api.problems()) print_problem(problem, "warning");
  if (api.headings().empty())
    throw Fatal({api.location(), "the document has no operations", "add some under `paths`"});
  if (plan.selected.empty()) throw Fatal({"", "the filters leave no operation", "unrest inspect lists them"});
  throw Fatal({"", "every operation is left out, such as " + plan.selected.front()->name + ": " +
                       plan.reason_to_leave_out(*plan.selected.front())});
}

}  // namespace

int run_fuzz(const Options& options, Settings settings) {
  const Ending ending(options);
  EventLoop loop;
  Document document(options, settings, loop);
  Api& api = document.api();
  Plan plan(options, settings, api);
  const std::vector<Oracle> from_files = oracles_to_enforce(settings.api.oracles, api);
  KnownFaults known(options, settings.api, api, loop.now());
  Terminal terminal(options.no_color);
  terminal.add("Testing ")
      .add(plan.base_url, Tone::strong)
      .line(fmt::format(" with writes {}, rate limit {}, seed {}", name_of(plan.writes),
                        describe_rate(rate_for(settings.api, plan.base_url)), plan.tester.seed));
  if (options.dry_run) {
    print_dry_run(terminal, plan);
    return exit_status::passed;
  }
  require_operations(plan, api);

  const std::unique_ptr<Store> store = open_store(settings.store);
  const std::size_t stale = store->ledger(plan.api_name, Entries::unheld).size();
  const std::string lasting_location =
      is_http_url(api.location()) ? api.location() : std::filesystem::absolute(api.location()).string();
  store->save_target({plan.api_name, lasting_location, plan.base_url, plan.writes, loop.now()});
  RunOracles oracles(from_files, *store, plan.api_name, plan.tester.operations, settings.secrets);
  for (const std::string& name : settings.api.redact) oracles.miner().discretion().shun(name);
  FuzzRun run(loop, settings, plan, *store, oracles);
  run.run(terminal, [&](const FaultBook& book) {
    return options.max_failures && known.count_new(book, ending.fail_on) >= *options.max_failures;
  });

  Report report = run.report(document, settings);
  oracles.finish(report, api, [&](Request request) { return run.as_evidence(std::move(request)); });
  known.apply(report, !run.cut_short() && !report.interrupted);
  int status = ending.conclude(report, run.cut_short(), plan.tester.mode);
  if (report.total.requests > 0 || !run.cut_short()) print_summary(terminal, report);
  oracles.print(terminal, report, plan.tester.checks.includes("invariant"));
  std::vector<std::string> steps = run.cut_short() && report.total.requests == 0
                                       ? std::vector<std::string>()
                                       : advise(report, api, has_credentials(settings.api));
  if (stale > 0) steps.emplace_back("an earlier run did not finish cleaning up; run `unrest clean`");
  print_next_steps(terminal, steps);
  if (run.cut_short()) print_problem(*run.cut_short());
  if (!run.cut_short() && status == exit_status::could_not_test)
    print_problem(
        {"", "not one request got a 2xx, so nothing was tested", steps.empty() ? "" : steps.front()});
  if (ending.reached_too_few(report))
    print_problem(
        {"--min-reached", fmt::format("fewer than {}% of the operations gave a 2xx", ending.min_reached)});
  if (!known.save(terminal)) status = exit_status::could_not_test;
  if (ending.writes("har")) report.traffic = sample_of_traffic(*store, plan.api_name);
  if (!ending.write_reports(report)) status = exit_status::could_not_test;
  save_report(*store, plan.api_name, report);
  keep_document(*store, plan.api_name, document);
  return status;
}

}  // namespace unrest
