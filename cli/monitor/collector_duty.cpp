#include "cli/monitor/duties.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

// A dead tester's last request may still be on its way through the server.
constexpr Duration time_to_land = 1s;
constexpr Duration longest_time_between_passes = 10min;

// Deletes what testers have released, or left by dying.
class CollectorDuty {
 public:
  CollectorDuty(Post& post, BotSetup& setup) : post_(post), setup_(setup) {}

  void run() {
    for (bool last = false; !last;) {
      last = post_.is_leaving();
      if (!post_.is_paused()) look(post_.is_dismissed());
      if (!last) post_.loop.run(post_.rest_until_beat(Post::idle_tempo));
    }
  }

 private:
  void look(bool is_last_chance) {
    const std::vector<LedgerEntry> released = post_.store.ledger(post_.api, Entries::released);
    if (released.empty()) {
      stubborn_.clear();
      // `unrest clean` may have deleted them, and then the testers may create more.
      if (std::exchange(may_have_backlog_, false)) forgive_backlog(post_);
      return post_.doing("nothing to delete");
    }
    const bool has_news = std::ranges::any_of(
        released, [&](const LedgerEntry& entry) { return !stubborn_.contains(entry.id); });
    if (!has_news && !is_last_chance && post_.loop.now() < next_pass_) return;

    post_.doing("deleting");
    may_have_backlog_ = true;
    post_.loop.run(post_.loop.sleep(time_to_land));
    stubborn_ = collect(released);
    pause_ = has_news ? Post::idle_tempo : std::min(2 * pause_, longest_time_between_passes);
    next_pass_ = post_.loop.now() + pause_;
    post_.doing(stubborn_.empty() ? "nothing to delete"
                                  : counted(stubborn_.size(), "resource") + " could not be deleted yet");
  }

  // Returns the entries that remain.
  std::set<std::string> collect(const std::vector<LedgerEntry>& released) {
    std::set<std::string> remaining;
    for (const LedgerEntry& entry : released) remaining.insert(entry.id);
    if (!has_document_) has_document_ = setup_.await_document(post_);
    if (!has_document_) return remaining;
    // It lasts, so that each pass does not log in again.
    if (!outpost_) outpost_.emplace(post_, setup_.outpost_settings(post_), setup_.settings.secrets);
    add_known_canaries(outpost_->lookout(), setup_.plan(), post_.store.totals(post_.api));

    Collector collector(post_.store, post_.api, outpost_->courier(), setup_.settings.supplied);
    collector.resume(setup_.plan().base_url, released);
    // Those that were made on another server are for `unrest clean`.
    for (const std::string& id : collector.entry_ids()) remaining.erase(id);
    post_.loop.run(outpost_->clean_up(&collector, setup_.plan().tester.workers));
    if (collector.deleted() > 0)
      post_.log("info", "deleted " + counted(collector.deleted(), "resource") + " that a tester had left");
    for (const std::string& id : collector.entry_ids()) remaining.insert(id);
    return remaining;
  }

  Post& post_;
  BotSetup& setup_;
  std::optional<Outpost> outpost_;
  std::set<std::string> stubborn_;
  Duration pause_{};
  Instant next_pass_;
  bool has_document_ = false;
  bool may_have_backlog_ = true;
};

}  // namespace

void work_as_collector(Post& post, BotSetup& setup) {
  CollectorDuty(post, setup).run();
}

}  // namespace unrest
