#include "bots/replayer/examiner.hpp"

#include "bots/replayer/triage.hpp"
#include "oracle/invariants/oracle_set.hpp"

namespace unrest {
namespace {

constexpr Duration longest_replay = std::chrono::hours(24);

}  // namespace

Examiner::Examiner(TesterSettings settings, const ResourceModel& model, WritePolicy& policy, Courier& courier,
                   Collector& collector, const std::vector<OperationTotals>& sent,
                   std::vector<Oracle> oracles)
    : oracles_(std::move(oracles)),
      tester_(for_retrying(std::move(settings), sent), model, policy, courier, collector) {}

TesterSettings Examiner::for_retrying(TesterSettings settings, const std::vector<OperationTotals>& sent) {
  // The run's filters are not stored, so what it never sent is not used to prepare a step either.
  std::erase_if(settings.operations, [&](const Operation* operation) {
    return std::ranges::find(sent, operation->name, &OperationTotals::operation) == sent.end();
  });
  settings.oracles = &enforcer_;
  settings.mode = Mode::all;
  settings.budget = {};
  settings.strategies = {&strategy_named("stateful")};
  return settings;
}

// A check that is off would pass anything.
std::optional<Problem> Examiner::prepare_check(const Fault& fault) {
  const TesterSettings& settings = tester_.crew().session.settings;
  if (fault.check == custom_check)
    return Problem{"", "only the bot that found it can judge it", "run unrest bot run " + fault.watch.finder};
  if (!settings.checks.includes(fault.check))
    return Problem{"", "the check " + fault.check + " cannot be made with these settings"};
  if (fault.check == "slow_answer" && !settings.max_response_time)
    return Problem{"", "there is no limit to hold it to", "pass --max-response-time"};
  if (fault.check != "invariant") return std::nullopt;
  const auto found = std::ranges::find(oracles_, fault.id, oracle_id);
  if (found == oracles_.end())
    return Problem{"", "its oracle is not in the store", "pass the run's file as --oracles"};
  // Alone, so that no other oracle takes the blame. One that a person has since rejected passes.
  Oracle oracle = *found;
  if (oracle.state == OracleState::candidate) oracle.state = OracleState::trusted;
  enforcer_ = Enforcer({oracle});
  return std::nullopt;
}

Task<Replay> Examiner::replay(Fault fault, std::string earlier_url) {
  if (const auto lacking = prepare_check(fault)) co_return Replay{.why = *lacking};
  tester_.crew().session.begin_retrying({longest_replay});
  Replay replay = co_await replay_fault(tester_.crew(), std::move(fault), std::move(earlier_url));
  co_return replay;
}

Task<std::optional<Fault>> Examiner::shrink(Fault fault, Budget budget) {
  if (prepare_check(fault)) co_return std::nullopt;
  std::vector<Fault> faults = {std::move(fault)};
  faults = co_await triage_faults(tester_.crew(), std::move(faults), budget);
  co_return faults.empty() || faults.front().repeats == 0 ? std::nullopt : std::optional(faults.front());
}

}  // namespace unrest
