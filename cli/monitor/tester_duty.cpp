#include <random>

#include "bots/coverage/coverage_bot.hpp"
#include "bots/duty/journal_reader.hpp"
#include "bots/duty/rounds.hpp"
#include "bots/miner/miner_bot.hpp"
#include "bots/miner/shared_doubts.hpp"
#include "cli/monitor/duties.hpp"
#include "cli/monitor/fault_minder.hpp"
#include "cli/setup/oracle_files.hpp"
#include "store/snapshots.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr Duration time_between_news = 1s;
constexpr Duration time_between_lessons = 15s;

// Tests in rounds, each of them as a run of `fuzz` is, and meanwhile listens to the miner and tries faults
// again.
class TesterDuty {
 public:
  TesterDuty(Post& post, BotSetup& setup)
      : post_(post),
        setup_(setup),
        plan_(setup.plan()),
        from_files_(oracles_to_enforce(setup.settings.api.oracles, setup.document().api())),
        oracles_(from_files_),
        enforcer_(from_files_),
        outpost_(post, setup.outpost_settings(post), setup.settings.secrets),
        rounds_(post, outpost_, *setup.tester),
        minder_(post, setup, outpost_, oracles_),
        lessons_(post.loop, time_between_lessons) {
    plan_.tester.oracles = &enforcer_;
    plan_.tester.should_stop = [this] { return outpost_.is_hindered(); };
    plan_.tester.doubts_about = [this](const Operation& operation) { return doubts_[operation.name]; };
  }

  void run() {
    take_news();
    std::vector<Task<>> tasks;
    tasks.push_back(rounds_.run([this] { return test(); }));
    tasks.push_back(keep_up());
    post_.run_side_by_side(std::move(tasks));
    outpost_.flush();
  }

 private:
  Task<> test() {
    Courier& courier = outpost_.courier();
    for (const Identity& identity : courier.identities()) plan_.policy.know_self(identity.own_names());
    add_known_canaries(outpost_.lookout(), plan_, post_.store.totals(post_.api));

    Collector collector(post_.store, post_.api, courier, setup_.settings.supplied);
    collector.inherit(outpost_.backlog());
    CoverageBot coverage(plan_.model);
    coverage.meter().recall(parse_own_json(post_.store.snapshot(post_.api, coverage_snapshot).content));
    const Subscription collecting(outpost_.stream(), collector);
    const Subscription covering(outpost_.stream(), coverage);

    TesterSettings settings = plan_.tester;
    settings.seed = Random(std::random_device()()).bits() ^ stable_hash(post_.producer());
    if (settings.budget.requests) *settings.budget.requests += courier.requests();
    settings.relations = oracles_;
    settings.lessons = post_.store.lessons(post_.api, Learning::topic);
    settings.next_wish = [&](const Operation& operation) { return coverage.meter().next_wish(operation); };
    Tester tester(std::move(settings), plan_.model, plan_.policy, courier, collector);
    tester_ = &tester;
    co_await tester.run();
    tester_ = nullptr;
    save_learning(tester);
    warn_of_credentials(tester);
    co_await outpost_.clean_up(&collector, plan_.tester.workers);
  }

  Task<> keep_up() {
    while (!post_.is_leaving()) {
      take_news();
      if (tester_ != nullptr) lessons_.run_if_due([&] { save_learning(*tester_); });
      if (tester_ != nullptr) warn_of_credentials(*tester_);
      co_await minder_.mind(rounds_.is_on());
      const Duration pause = rounds_.is_on() ? time_between_news : Post::idle_tempo;
      co_await post_.rest_until_beat(pause);
    }
  }

  void warn_of_credentials(Tester& tester) {
    if (warned_of_credentials_ || !tester.is_turned_away()) return;
    warned_of_credentials_ = true;
    post_.log("warning", "most operations answer only 401, and so are not tested; check its credentials");
  }

  void take_news() {
    Store& store = post_.store;
    if (post_.has_changed(snapshot_name::steering)) *plan_.tester.steering = load_steering(store, post_.api);
    if (post_.has_changed(doubts_snapshot))
      doubts_ = decode_doubts(store.snapshot(post_.api, doubts_snapshot).content);
    if (!post_.has_changed(oracles_snapshot)) return;
    std::vector<Oracle> oracles = overlay_oracles(from_files_, store.oracles(post_.api));
    std::erase_if(oracles, [](const Oracle& oracle) { return oracle.state == OracleState::candidate; });
    const auto in_force = [](const Oracle& oracle) {
      return std::tie(oracle.operation, oracle.expression, oracle.status, oracle.state);
    };
    if (!std::ranges::equal(oracles, oracles_, {}, in_force, in_force)) enforcer_ = Enforcer(oracles);
    oracles_ = std::move(oracles);
  }

  void save_learning(const Tester& tester) {
    Store& store = post_.store;
    store.atomically(post_.api, [&] {
      // What was learned under an earlier document is to be learned again.
      if (post_.is_outdated()) return;
      store_mined(store, post_.api, tester.relations().earned());
      const auto lessons = tester.learning().lessons();
      if (lessons.empty()) return;
      for (const auto& [operation, lesson] : lessons)
        store.save_lesson(post_.api, Learning::topic, operation, lesson);
      std::vector<LearnedRule> rules = load_rules(store, post_.api);
      std::erase_if(rules, [&](const LearnedRule& rule) { return lessons.contains(rule.operation); });
      std::ranges::copy_if(tester.learning().rules(), std::back_inserter(rules),
                           [&](const LearnedRule& rule) { return lessons.contains(rule.operation); });
      std::ranges::stable_sort(rules, {}, &LearnedRule::operation);
      save_rules(store, post_.api, rules);
    });
  }

  Post& post_;
  BotSetup& setup_;
  Plan& plan_;
  std::vector<Oracle> from_files_;
  std::vector<Oracle> oracles_;  // but for candidates
  Enforcer enforcer_;
  DoubtsByOperation doubts_;
  Outpost outpost_;
  Rounds rounds_;
  FaultMinder minder_;
  Cadence lessons_;
  Tester* tester_ = nullptr;  // during a round
  bool warned_of_credentials_ = false;
};

}  // namespace

void work_as_tester(Post& post, BotSetup& setup) {
  if (setup.await_document(post)) TesterDuty(post, setup).run();
}

}  // namespace unrest
