#include "cli/monitor/fault_minder.hpp"

#include "bots/replayer/follow_up.hpp"
#include "core/text/text.hpp"
#include "oracle/invariants/oracle_set.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

// Old faults get at most a quarter of the time, so that testing goes on however many there are.
constexpr int rest_for_routine_try = 3;
constexpr Budget shrinking_budget{10s, 60};

}  // namespace

FaultMinder::FaultMinder(Post& post, BotSetup& setup, Outpost& outpost, const std::vector<Oracle>& oracles)
    : post_(post), setup_(setup), outpost_(outpost), oracles_(oracles), looks_(post.loop, 500ms) {}

// Its finder's, or the first tester's if that is no more.
bool FaultMinder::is_mine(const Fault& fault) const {
  const std::vector<BotConfig>& bots = setup_.monitoring().bots;
  auto minder = std::ranges::find(bots, fault.watch.finder, &BotConfig::name);
  if (minder == bots.end())
    minder = std::ranges::find_if(bots, [](const BotConfig& bot) { return bot.command.empty(); });
  return minder->name == post_.name;
}

std::vector<Fault> FaultMinder::due_faults(bool in_round) {
  const Instant now = post_.loop.now();
  std::vector<Fault> due;
  looks_.run_if_due([&] { due = post_.store.fault_heads(post_.api); });
  std::erase_if(due, [&](const Fault& fault) {
    const bool is_routine = !is_urgent(fault);
    return fault.watch.next_try > now || !is_mine(fault) || needs_no_try(fault, now) ||
           (is_routine && (fault.fixed || !in_round || now < next_routine_try_));
  });
  std::ranges::sort(due, {}, [](const Fault& fault) {
    return std::tuple(!is_urgent(fault), fault.watch.next_try, fault.severity != Severity::error);
  });
  // One routine try at a time, so that a new fault never waits for many.
  const auto routine = std::ranges::find_if_not(due, is_urgent);
  due.erase(routine == due.end() ? routine : routine + 1, due.end());
  return due;
}

Task<> FaultMinder::mind(bool in_round) {
  if (post_.is_paused()) co_return;
  for (const Fault& fault : due_faults(in_round)) {
    // During a round, it is the round that clears the way.
    bool clear = !outpost_.is_hindered();
    if (!clear && !in_round && outpost_.lacks_only_login()) clear = co_await outpost_.clear_the_way();
    if (!clear) co_return;
    const Instant start = post_.loop.now();
    co_await examine(fault.id);
    if (!is_urgent(fault))
      next_routine_try_ = post_.loop.now() + rest_for_routine_try * (post_.loop.now() - start);
  }
}

std::string FaultMinder::reason_to_close(const Fault& fault) const {
  if (fault.check == custom_check) return "its bot is no longer configured";
  if (!breaks_oracle(fault)) return "";
  const auto oracle = std::ranges::find(oracles_, fault.id, oracle_id);
  const bool in_force = oracle == oracles_.end() ? fault.check == "relation" : is_enforced(*oracle);
  return in_force ? "" : "its oracle is no longer enforced";
}

Task<> FaultMinder::examine(std::string id) {
  Store& store = post_.store;
  const std::optional<Fault> fault = store.fault(post_.api, id);
  if (!fault) co_return;
  if (const std::string reason = reason_to_close(*fault); !reason.empty()) {
    close_fault(store, post_.api, id, reason, post_.loop.now());
    co_return;
  }
  Plan& plan = setup_.plan();
  Courier& courier = outpost_.courier();
  for (const Identity& identity : courier.identities()) plan.policy.know_self(identity.own_names());
  Collector collector(store, post_.api, courier, setup_.settings.supplied);
  collector.inherit(outpost_.backlog());
  const Subscription collecting(outpost_.stream(), collector);
  const std::vector<OperationTotals> totals = store.totals(post_.api);
  TesterSettings settings = plan.tester;
  settings.seed =
      stable_hash(post_.producer(), static_cast<std::uint64_t>(post_.loop.now().time_since_epoch().count()));
  Examiner examiner(std::move(settings), plan.model, plan.policy, courier, collector, totals, oracles_);

  const std::uint64_t missed = courier.missed();
  Try attempt;
  attempt.replay = co_await examiner.replay(*fault, plan.base_url);
  attempt.time = post_.loop.now();
  for (const OperationTotals& sent : totals)
    attempt.requests += has(fault->operations, sent.operation) ? sent.requests : 0;
  // A try that was cut short says nothing.
  if (courier.missed() == missed && !outpost_.is_hindered()) {
    const bool is_newly_steady = attempt.replay.status == Replay::Status::failing && !fault->watch.confirmed;
    bool shrunk = false;
    if (is_newly_steady) shrunk = co_await shrink(&examiner, id);
    if (shrunk) attempt.replay.steps.clear();
    const std::string what = record_try(store, post_.api, id, attempt);
    if (!what.empty())
      post_.log("info",
                "fault " + id + " is " + what + ": " + fault->check + " in " + fault->operations.front());
  }
  co_await outpost_.clean_up(&collector, 1);
}

Task<bool> FaultMinder::shrink(Examiner* examiner, std::string id) {
  const std::optional<Fault> found = post_.store.fault(post_.api, id);
  if (!found) co_return false;
  const std::optional<Fault> least = co_await examiner->shrink(*found, shrinking_budget);
  if (!least) co_return false;
  post_.store.atomically(post_.api, [&] {
    const std::optional<Fault> stored = post_.store.fault(post_.api, id);
    if (stored && stored->fixed == least->fixed) post_.store.revise_fault(post_.api, *least);
  });
  co_return true;
}

}  // namespace unrest
