#pragma once

#include <deque>
#include <map>

#include "bots/collector/collector.hpp"
#include "bots/tester/chronicle.hpp"
#include "bots/tester/learning.hpp"
#include "bots/tester/settings.hpp"
#include "generator/strategies/bandit.hpp"
#include "generator/strategies/novelty.hpp"
#include "generator/strategies/state_graph.hpp"
#include "oracle/triage/recurrence.hpp"
#include "oracle/triage/shared_triggers.hpp"

namespace unrest {

// What a tester's workers share: its knowledge, its budget, and the sending and judging of one request.
class Session {
 public:
  Session(TesterSettings settings, const ResourceModel& model, WritePolicy& policy, Courier& courier);

  // Sends a bound case, judges the answer, learns from it and publishes the exchange.
  Task<Outcome> perform(Case sent, Handling handling = {});

  Request encode(const Draft& draft) const { return draft.encode(settings.base_url_of(*draft.operation)); }
  Verdict judge(const Draft& draft) const;
  // A plain request of that operation about exactly that thing, if one can be made. The `widest` has every
  // switch on, such as include_drafts.
  std::optional<Case> case_about(const Operation& operation, const ThingPtr& thing, bool widest = false);

  OperationMemory& memory_of(const Operation& operation);
  Standing& standing_of(const Operation& operation) { return standings_[operation.index]; }
  StateGraph& states_of(const Kind& kind) { return states_[kind.index]; }
  bool tests(const Operation* operation) const {
    return operation != nullptr && tested_.contains(operation->index);
  }

  // From now on requests only try known faults again, within a budget of their own: their failures go to
  // the caller, and no learner hears of them. What was created until now must have been collected.
  void begin_retrying(Budget budget);
  // Ceases to know what it has created, and returns their ledger entries, the latest first.
  std::vector<std::string> abandon_own();
  // The collector's deletions do not pass through here, but a fault's steps may need them.
  void note_retirement(const Thing& retired) { chronicle_.record_retirement(retired, ++sent_); }

  bool exhausted() const;
  // Lets so many more requests be sent, within a few seconds, whatever is left of the budget.
  void grant_overtime(std::uint64_t requests);
  bool is_busy() const { return in_flight_ > 0; }
  std::uint64_t sent() const { return sent_; }
  std::uint64_t last_novelty() const { return last_novelty_; }
  // Changes whenever someone else's write may have affected the thing; nothing while one is in flight.
  std::optional<std::uint64_t> calm_around(const Thing& thing) const;

  // Whether there is no need to make sure of it: its fault is known, or its check is off.
  bool has_reported(const Failure& failure) const;
  // A request whose failure is not yet believed, once it is time to try it again.
  std::optional<Case> take_suspect();
  // Reports what could be judged only at the end: the refusals that no rule explains and, if the API has gone
  // for good, the request that it was cut off in.
  void conclude();

  const TesterSettings settings;
  Courier& courier;
  Random random;
  Marker marker;
  Inventory inventory;
  const World world;
  Learning learning;

 private:
  class InFlight;

  void set_limits(Budget budget);
  Findings check(const Case& sent, const Request& request, const Outcome& outcome, const ParsedJson& body);
  void learn(const Case& sent, Outcome& outcome, const std::vector<Failure>& failures);
  Exchange exchange_of(const Case& sent, Request request, const Outcome& outcome, const Handling& handling,
                       Findings findings);

  WritePolicy& policy_;
  std::set<std::size_t> tested_;
  std::map<std::size_t, OperationMemory> memories_;
  std::map<std::size_t, Standing> standings_;
  std::map<std::size_t, StateGraph> states_;
  std::set<std::string> reported_;
  Chronicle chronicle_;
  Novelty novelty_;
  Recurrence recurrence_;
  SharedTriggers shared_triggers_;
  std::deque<std::pair<Case, std::uint64_t>> suspects_;  // each with when it failed
  std::map<std::string, int> retries_;                   // by cause
  std::optional<Exchange> last_cut_;
  Thing everything_;  // stands for what a write with no target may change
  Instant deadline_;
  std::optional<std::uint64_t> most_requests_;
  bool retrying_ = false;
  std::uint64_t sent_ = 0;
  std::uint64_t in_flight_ = 0;
  std::uint64_t last_success_ = 0;
  std::uint64_t last_novelty_ = 0;
};

}  // namespace unrest
