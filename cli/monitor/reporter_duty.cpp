#include <deque>

#include "bots/duty/journal_reader.hpp"
#include "bots/reporter/alerts/carrier.hpp"
#include "bots/reporter/alerts/herald.hpp"
#include "bots/reporter/census.hpp"
#include "bots/reporter/health_judge.hpp"
#include "bots/reporter/stored_report.hpp"
#include "cli/monitor/duties.hpp"
#include "cli/setup/ending.hpp"
#include "cli/setup/known_faults.hpp"
#include "cli/setup/oracle_files.hpp"
#include "core/text/text.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr Duration time_between_judgements = 1s;
constexpr Duration time_between_idle_judgements = 5s;
constexpr Duration time_between_reports = 5s;
constexpr Duration time_between_trims = 2s;
constexpr Duration time_between_idle_trims = 60s;

std::vector<AlertChannel> channels_of(const BotSetup& setup) {
  std::vector<AlertChannel> channels = setup.config.monitoring.alerts;
  std::erase_if(channels, [&](const AlertChannel& channel) {
    return !channel.apis.empty() && !has(channel.apis, setup.settings.api.name);
  });
  return channels;
}

std::vector<std::string> names_of(const std::vector<AlertChannel>& channels) {
  std::vector<std::string> names(channels.size());
  std::ranges::transform(channels, names.begin(), &AlertChannel::name);
  return names;
}

// Counts every exchange exactly once, grades the API, sends alerts, writes the reports and trims the journal.
class ReporterDuty {
 public:
  ReporterDuty(Post& post, BotSetup& setup)
      : post_(post),
        setup_(setup),
        reader_(post),
        health_(load_health(post.store, post.api)),
        judge_(setup.monitoring().objectives, health_),
        herald_(post, names_of(channels_of(setup)), curl_options(setup.settings)),
        reporting_(post.loop, time_between_reports) {
    for (AlertChannel& channel : channels_of(setup))
      carriers_.emplace_back(post, std::move(channel), connection_for({}));
    for (const Letter& letter : post.store.outbox().letters(post.api)) {
      if (has(names_of(channels_of(setup)), letter.channel)) continue;
      post.store.history().add_event(post.api, {post.loop.now(), event_kind::alert, letter.key, "undelivered",
                                                letter.channel + " is no longer configured"});
      post.store.outbox().erase(post.api, letter);
    }
  }

  void run() {
    std::vector<Task<>> tasks;
    tasks.push_back(report());
    for (Carrier& carrier : carriers_) tasks.push_back(carrier.run([this] { return done_; }));
    post_.run_side_by_side(std::move(tasks));
  }

 private:
  Task<> report() {
    post_.doing("reporting");
    std::exception_ptr failure;
    while (!post_.is_leaving()) {
      try {
        if (!post_.is_paused()) do_what_is_due();
      } catch (const StoreUnavailable&) {
        // It must end, since it has read what it could not commit; but not before a letter that is on its way
        // is struck off.
        failure = std::current_exception();
        break;
      }
      co_await post_.rest_until_beat(reader_.pause());
    }
    while (failure && post_.is_on_errand()) co_await post_.loop.sleep(time_between_judgements);
    if (failure) std::rethrow_exception(failure);
    post_.refresh();
    while (!post_.is_paused() && count_news()) continue;
    if (!post_.is_paused()) judge();
    if (unreported_) write_reports();
    done_ = true;
    for (Carrier& carrier : carriers_) carrier.wake();
  }

  void do_what_is_due() {
    const Instant now = post_.loop.now();
    if (count_news()) last_news_ = now;
    const bool is_lively = now - last_news_ < time_between_idle_judgements;
    if (now - last_judgement_ >= (is_lively ? time_between_judgements : time_between_idle_judgements))
      judge();
    if (unreported_) reporting_.run_if_due([this] { write_reports(); });
    if (now - last_trim_ >= (is_lively ? time_between_trims : time_between_idle_trims)) trim();
  }

  bool count_news() {
    FaultBook book;
    Census census;
    std::map<std::string, std::string> finders;  // by fault
    const bool any = reader_.read([&](const Exchange& exchange) {
      const std::string bot = Post::bot_of(exchange.producer);
      for (const Failure& failure : exchange.failures) finders[fault_id(failure)] = bot;
      book.record(exchange);
      census.count(exchange);
      judge_.observe(exchange, bot);
    });
    if (!any) return false;
    Batch batch = reader_.batch();
    batch.faults = book.take_news();
    for (Fault& fault : batch.faults) fault.watch.finder = finders[fault.id];
    batch.keeps_proof = true;
    census.move_into(batch);
    post_.store.commit(batch);
    unreported_ = true;
    return true;
  }

  void judge() {
    Store& store = post_.store;
    const Instant now = last_judgement_ = post_.loop.now();
    if (post_.has_changed(certificate_snapshot)) {
      const auto seconds = parse_integer(store.snapshot(post_.api, certificate_snapshot).content);
      certificate_ = seconds ? std::optional(Instant(std::chrono::seconds(*seconds))) : std::nullopt;
    }
    const Objectives& objectives = setup_.monitoring().objectives;
    const std::vector<Period> periods =
        objectives.has_limits()
            ? store.history().periods(post_.api, resolutions.front().span, now - objectives.window)
            : std::vector<Period>();
    const Health health = judge_.judge(periods, certificate_, now);
    bool posted = health != health_ && herald_.announce_health(health_, health);
    health_ = health;
    posted = herald_.announce_faults([this](const Fault& fault) { return is_excused(fault); }) || posted;
    if (!posted) return;
    unreported_ = true;
    for (Carrier& carrier : carriers_) carrier.wake();
  }

  bool has_waivers() const {
    return !setup_.settings.api.ignore.empty() || !setup_.settings.api.baseline.empty();
  }

  // Only a few things need the document, which takes memory. There is one once there has been traffic.
  Api& document() { return setup_.stored_document(post_).api(); }

  void mark_known(Report& report) {
    if (has_waivers() && !report.faults.empty())
      KnownFaults(Options(), setup_.settings.api, document(), post_.loop.now()).apply(report, false);
  }

  bool is_excused(const Fault& fault) {
    if (!has_waivers()) return false;
    // A waiver may expire overnight.
    const Day today = std::chrono::floor<std::chrono::days>(post_.loop.now());
    const auto [known, is_new] =
        excused_.try_emplace(fault.id + format_date(today) + join(fault.operations, " "));
    if (!is_new) return known->second;
    Report report{.faults = {fault}};
    mark_known(report);
    return known->second = !report.known.empty();
  }

  void write_reports() {
    const std::vector<Target> targets =
        setup_.monitoring().reports.empty() ? std::vector<Target>() : post_.store.targets();
    const auto target = std::ranges::find(targets, post_.api, &Target::api);
    if (target == targets.end()) return;
    unreported_ = false;
    StoredReport stored = load_report(post_.store, *target);
    Report& report = stored.report;
    report.curl = curl_options_for(report.faults, curl_options(setup_.settings));
    report.elapsed = post_.loop.now() - report.started;
    mark_known(report);
    for (const auto& [format, path] : setup_.monitoring().reports) {
      if (is_one_of(format, {"pytest", "postman"}))
        report.subjects = subjects_of(report.invariants, document(), {});
      if (format == "har") report.traffic = sample_of_traffic(post_.store, post_.api);
      if (const auto problem = write_report_file(format, path, report))
        post_.log_once("error", problem->text());
    }
  }

  void trim() {
    last_trim_ = post_.loop.now();
    // With the disk nearly full, the journal is the first to give way.
    const std::uint64_t share = post_.store.shortage() ? 0 : setup_.journal_share();
    post_.store.journal().trim(post_.api, reader_.position(),
                               last_trim_ - setup_.config.monitoring.keep_exchanges, share);
  }

  Post& post_;
  BotSetup& setup_;
  JournalReader reader_;
  Health health_;
  HealthJudge judge_;
  Herald herald_;
  std::deque<Carrier> carriers_;
  Cadence reporting_;
  std::optional<Instant> certificate_;
  std::map<std::string, bool> excused_;
  Instant last_news_;
  Instant last_judgement_;
  Instant last_trim_;
  bool unreported_ = true;
  bool done_ = false;
};

}  // namespace

void work_as_reporter(Post& post, BotSetup& setup) {
  ReporterDuty(post, setup).run();
}

}  // namespace unrest
