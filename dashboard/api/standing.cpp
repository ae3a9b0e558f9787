#include "dashboard/api/standing.hpp"

#include "core/text/text.hpp"

namespace unrest::dashboard {
namespace {

void count_open_faults(StoreView& view, Standing& standing) {
  const std::string& api = standing.target.api;
  const review::FaultGroups groups(view.review_notes(api).pairings);
  std::map<std::string, std::uint64_t*> counters;  // by group
  for (const Fault& fault : view.store().fault_heads(api)) {
    if (fault.fixed) continue;
    std::uint64_t*& counter = counters.try_emplace(groups.group_of(fault.id), &standing.muted).first->second;
    if (fault.watch.muted) continue;
    if (counter != &standing.errors)
      counter = fault.severity == Severity::error ? &standing.errors : &standing.warnings;
    if (standing.faulty_since == Instant() || open_since(fault) < standing.faulty_since)
      standing.faulty_since = open_since(fault);
  }
  for (const auto& [group, counter] : counters) ++*counter;
}

}  // namespace

Standing standing_of(StoreView& view, const Target& target) {
  Store& store = view.store();
  Standing standing{.target = target,
                    .health = load_health(store, target.api),
                    .traffic = store.history().total(target.api),
                    .undelivered_alerts = store.outbox().letters(target.api).size(),
                    .ledger_entries = store.ledger(target.api).size()};
  count_open_faults(view, standing);
  // A store of an earlier format counted requests only by operation.
  if (standing.traffic.requests == 0) {
    for (const OperationTotals& totals : store.totals(target.api))
      standing.traffic.requests += totals.requests;
  }
  const Coverage& coverage = view.last_run(target).coverage;
  if (!coverage.operations.empty()) standing.coverage = coverage.shares;
  return standing;
}

Instant open_since(const Fault& fault) {
  return fault.watch.since == Instant() ? fault.first_seen : fault.watch.since;
}

Share sum_of(const Shares& shares) {
  Share sum;
  for (const auto& [covered, total] : shares) {
    sum.covered += covered;
    sum.total += total;
  }
  return sum;
}

std::string state_of(const BotRecord& bot) {
  return bot.worker.empty() ? "stopped" : bot.state.empty() ? "starting" : bot.state;
}

bool is_up(const BotRecord& bot) {
  return is_one_of(state_of(bot), {"running", "paused", "waiting"});
}

}  // namespace unrest::dashboard
