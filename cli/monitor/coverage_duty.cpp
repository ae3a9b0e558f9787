#include "bots/coverage/coverage_bot.hpp"
#include "bots/duty/journal_reader.hpp"
#include "bots/reporter/stored_report.hpp"
#include "cli/monitor/document_keeper.hpp"
#include "cli/monitor/duties.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr Duration time_between_coverage = 3s;
constexpr Duration time_between_first_looks = 500ms;

double share_covered(const Shares& shares) {
  Share all;
  for (const Share& share : shares) all = {all.covered + share.covered, all.total + share.total};
  return all.total == 0 ? 0 : static_cast<double>(all.covered) / static_cast<double>(all.total);
}

// Measures the traffic against the document, and so is also the one that keeps the document.
class CoverageDuty {
 public:
  CoverageDuty(Post& post, BotSetup& setup, DocumentKeeper& keeper)
      : post_(post),
        plan_(setup.plan()),
        keeper_(keeper),
        reader_(post),
        meter_(plan_.model),
        publishing_(post.loop, time_between_coverage),
        started_(post.loop.now()) {
    meter_.recall(parse_own_json(post.store.snapshot(post.api, coverage_snapshot).content));
    for (const Heading* heading : plan_.selected)
      left_out_[heading->name] = plan_.reason_to_leave_out(*heading);
    post.store.atomically(post.api, [&] {
      save_curl_options(post.store, post.api, started_, curl_options(setup.settings));
      post.store.save_target(
          {post.api, setup.document().api().location(), plan_.base_url, plan_.writes, started_});
      publish();
    });
  }

  void run() {
    while (!post_.is_leaving()) {
      if (!post_.is_paused()) {
        const bool has_news = reader_.read(
            [this](Exchange& exchange) { with_parsed(exchange, plan_, [&] { meter_.record(exchange); }); });
        unpublished_ = unpublished_ || has_news;
        keeper_.tend(has_news);
      }
      if (unpublished_) publishing_.run_if_due([this] { publish(); });
      post_.loop.run(post_.rest_until_beat(reader_.pause()));
    }
    if (unpublished_) publish();
  }

 private:
  void publish() {
    const std::string memory = json_text(meter_.memory());
    Store& store = post_.store;
    store.atomically(post_.api, [&] {
      store.commit(reader_.batch());
      if (memory == memory_) return;
      store.save_snapshot(post_.api, coverage_snapshot, memory);
      const Coverage coverage = meter_.result(left_out_);
      save_coverage(store, post_.api, started_, coverage);
      const double share = share_covered(coverage.shares);
      if (std::exchange(share_, share) != share)
        store.history().add_event(
            post_.api, {post_.loop.now(), event_kind::coverage, "", level_name(coverage.shares), "", share});
      post_.doing(describe_coverage(coverage.shares));
    });
    memory_ = memory;
    unpublished_ = false;
  }

  Post& post_;
  Plan& plan_;
  DocumentKeeper& keeper_;
  JournalReader reader_;
  CoverageMeter meter_;
  Cadence publishing_;
  Instant started_;
  std::map<std::string, std::string> left_out_;
  std::string memory_;
  double share_ = -1;
  bool unpublished_ = false;
};

}  // namespace

void work_as_coverage(Post& post, BotSetup& setup) {
  DocumentKeeper keeper(post, setup);
  for (keeper.tend(false); !keeper.has_document() && !post.is_leaving(); keeper.tend(false))
    post.loop.run(post.rest(time_between_first_looks));
  if (setup.await_document(post)) CoverageDuty(post, setup, keeper).run();
}

}  // namespace unrest
