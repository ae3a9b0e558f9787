#include "bots/duty/journal_reader.hpp"
#include "bots/miner/miner_bot.hpp"
#include "bots/miner/probation.hpp"
#include "bots/miner/shared_doubts.hpp"
#include "cli/monitor/document_keeper.hpp"
#include "cli/monitor/duties.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

// What a miner knows lives in its memory, so a new one first reads so much of what the last had read.
constexpr std::uint64_t exchanges_read_again = 20'000;
constexpr Duration time_between_oracles = 2s;
constexpr Duration time_between_samples = 30s;

class MinerDuty {
 public:
  MinerDuty(Post& post, BotSetup& setup)
      : post_(post),
        plan_(setup.plan()),
        reader_(post, exchanges_read_again),
        miner_(post.store, post.api, plan_.tester.operations, setup.settings.secrets),
        changes_(load_change_times(post.store, post.api)),
        publishing_(post.loop, time_between_oracles),
        sampling_(post.loop, time_between_samples) {
    for (const std::string& name : setup.settings.api.redact) miner_.discretion().shun(name);
  }

  void run() {
    post_.doing("mining");
    while (!post_.is_leaving()) {
      if (!post_.is_paused() && reader_.read([this](Exchange& exchange) { take(exchange); }))
        unpublished_ = unsampled_ = true;
      if (unpublished_) publishing_.run_if_due([this] { publish(); });
      if (unsampled_)
        sampling_.run_if_due([this] {
          miner_.save_samples();
          unsampled_ = false;
        });
      post_.loop.run(post_.rest_until_beat(reader_.pause()));
    }
    if (unpublished_) publish();
    miner_.save_samples();
  }

 private:
  void take(Exchange& exchange) {
    const auto change = changes_.find(exchange.operation);
    // A wrong answer must not teach what is right.
    if (!exchange.failures.empty() || (change != changes_.end() && exchange.time < change->second)) return;
    with_parsed(exchange, plan_, [&] {
      if (!exchange.sound) return;
      shun_masked(exchange);
      probation_.count_answer(exchange.operation, exchange.response.status);
      miner_.consume(exchange);
    });
  }

  void shun_masked(const Exchange& exchange) {
    Discretion& discretion = miner_.discretion();
    if (contains(exchange.response.body, "${")) discretion.shun_masked(*exchange.sound->body);
    discretion.shun_masked(*exchange.sound->values);
    for (const auto& [name, value] : exchange.response.headers) {
      if (contains(value, "${")) discretion.shun_masked(value, name);
    }
  }

  void publish() {
    const std::vector<Oracle> oracles = probation_.review(miner_.oracles());
    DoubtsByOperation doubts;
    for (const Operation* operation : plan_.tester.operations)
      doubts[operation->name] = miner_.miner().doubts(*operation);
    const std::string encoded = encode_doubts(doubts);
    Store& store = post_.store;
    store.atomically(post_.api, [&] {
      if (post_.is_outdated()) return;
      store_mined(store, post_.api, oracles);
      if (encoded != doubts_) store.save_snapshot(post_.api, doubts_snapshot, encoded);
      store.commit(reader_.batch());
    });
    doubts_ = encoded;
    unpublished_ = false;
    const auto trusted = std::ranges::count_if(store.oracles(post_.api), is_enforced);
    post_.doing("trusts " + counted(static_cast<std::uint64_t>(trusted), "oracle"));
  }

  Post& post_;
  Plan& plan_;
  JournalReader reader_;
  MinerBot miner_;
  Probation probation_;
  ChangeTimes changes_;
  Cadence publishing_;
  Cadence sampling_;
  std::string doubts_;
  bool unpublished_ = false;
  bool unsampled_ = false;
};

}  // namespace

void work_as_miner(Post& post, BotSetup& setup) {
  if (setup.await_document(post)) MinerDuty(post, setup).run();
}

}  // namespace unrest
