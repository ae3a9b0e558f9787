#include "bots/duty/outpost.hpp"

#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "store/record_codec.hpp"

namespace unrest {

void each_field(Backlog& backlog, auto&& visit) {
  visit("abandoned", backlog.abandoned);
  visit("stubborn", backlog.stubborn);
}

namespace {

using namespace std::chrono_literals;

constexpr const char* backlog_snapshot = "backlog";
constexpr std::size_t most_canaries_saved = 12;
constexpr Duration busy_tempo = 250ms;
constexpr Duration first_outage_pause = 500ms;
constexpr Duration longest_outage_pause = 8s;
// Many servers lock an account after a few wrong logins.
constexpr Duration longest_login_pause = 5min;
// A bot that writes stops so long before a maintenance window, to clean up.
constexpr Duration time_to_clean = 10s;
// A wait that the API asks for is not sat out by a bot that has been dismissed.
constexpr Duration longest_parting_hold = 10s;

}  // namespace

void forgive_backlog(Post& post) {
  post.store.atomically(post.api, [&] {
    auto backlog = load_record<Backlog>(post.store, post.api, backlog_snapshot);
    if (!std::exchange(backlog.stubborn, {}).empty())
      save_record(post.store, post.api, backlog_snapshot, backlog);
  });
}

Outpost::Outpost(Post& post, OutpostSettings settings, Secrets& secrets)
    : post_(post),
      settings_(std::move(settings)),
      maintenance_(settings_.maintenance, local_offset),
      client_(post.loop, settings_.connection),
      limiter_(post.store.fleet(), post.api, post.loop, settings_.rate, settings_.daily_quota,
               [this] { return is_barred(); }),
      paced_(client_, limiter_, post.loop),
      journal_(post.store.journal(), post.api, secrets),
      courier_(settings_.courier, paced_, post.loop, secrets, stream_),
      lookout_(courier_, [this](Duration pause) {
        post_.log_once("warning", "the API answers much more slowly than usual, so its bots slow down");
        limiter_.hold_until(post_.loop.now() + pause);
      }) {
  stream_.subscribe(journal_);
  // So that a bot which starts during an outage can tell it for one.
  for (const auto& [operation, url] :
       load_record<NamedValues>(post.store, post.api, "canaries " + post.name)) {
    const Request request{"GET", url};
    if (settings_.courier.operation_of(request) == operation) lookout_.add_canary(operation, request);
  }
  look_around();
  set_busy(false);
}

Outpost::~Outpost() {
  post_.set_tempo(Post::idle_tempo);
}

void Outpost::set_busy(bool busy) {
  if (std::exchange(busy_, busy) == busy) return;
  post_.set_tempo(busy ? busy_tempo : Post::idle_tempo, [this] {
    journal_.flush();
    look_around();
    if (post_.is_dismissed() && cleaning_ == 0) client_.cancel_reads();
  });
}

void Outpost::look_around() {
  limiter_.learn(post_.pulse());
  const std::string obstacle = find_obstacle();
  if (!obstacle.empty() && obstacle != obstacle_) post_.log("warning", "testing is paused: " + obstacle);
  obstacle_ = obstacle;
  save_certificate();
  save_canaries();
}

std::string Outpost::find_obstacle() {
  if (const auto end = maintenance_.end_of_window(post_.loop.now(), settings_.writes ? time_to_clean : 0s))
    return "maintenance until " + format_date_time(*end);
  if (const auto shortage = post_.store.shortage()) return shortage->text();
  // The reporter trims the journal to its share, so it is only past that while the reporter is away.
  constexpr std::uint64_t slack = 1 << 20;
  if (post_.pulse().journal_bytes > settings_.journal_bytes + settings_.journal_bytes / 4 + slack)
    return "the journal is full, and waits for the reporter";
  return limiter_.is_quota_spent() ? "the daily quota is spent, until midnight UTC" : "";
}

bool Outpost::is_barred() {
  if (maintenance_.end_of_window(post_.loop.now())) return true;
  if (post_.is_dismissed() && post_.pulse().hold > longest_parting_hold) return true;
  return cleaning_ == 0 && (post_.is_leaving() || is_obstructed());
}

void Outpost::save_certificate() {
  const auto& expiries = client_.certificate_expiries();
  const auto found =
      expiries.empty() ? expiries.end() : expiries.find(parse_url(courier_.base_url())->origin());
  if (found == expiries.end() || std::exchange(certificate_, found->second) == found->second) return;
  post_.store.save_snapshot(post_.api, certificate_snapshot,
                            std::to_string(found->second.time_since_epoch() / 1s));
}

void Outpost::save_canaries() {
  const std::size_t count = std::min(lookout_.count_canaries(), most_canaries_saved);
  if (std::exchange(canaries_saved_, count) >= count) return;
  NamedValues canaries;
  for (auto& [operation, request] : lookout_.canaries(most_canaries_saved)) {
    // A query may hold anything, and a URL that needs masking could not be sent again.
    if (!has(request.url, '?') &&
        courier_.as_evidence(request, {0, Sender::Credentials::none}).url == request.url)
      canaries.emplace_back(operation, request.url);
  }
  save_record(post_.store, post_.api, "canaries " + post_.name, canaries);
}

Backlog Outpost::backlog() const {
  return load_record<Backlog>(post_.store, post_.api, backlog_snapshot);
}

void Outpost::add_to_backlog(const Backlog& more) {
  post_.store.atomically(post_.api, [&] {
    const Backlog before = backlog();
    Backlog all = before;
    for (const auto& [operation, count] : more.abandoned) all.abandoned[operation] += count;
    // The collector bot has the last word, since it gets all that the testers could not delete.
    if (post_.name == "collector") all.stubborn = more.stubborn;
    if (all.abandoned != before.abandoned || all.stubborn != before.stubborn)
      save_record(post_.store, post_.api, backlog_snapshot, all);
  });
}

Task<bool> Outpost::log_in() {
  const std::optional<Problem> problem = co_await courier_.prepare();
  logged_in_ = !problem;
  if (logged_in_ || is_barred()) co_return logged_in_;
  post_.log_once("error", problem->text());
  post_.waiting(problem->text());
  lookout_.report_lockout(problem->text());
  co_return false;
}

Task<bool> Outpost::clear_the_way() {
  if (post_.is_leaving()) co_return false;
  if (!is_hindered()) {
    outage_pause_ = {};
    co_return true;
  }
  journal_.flush();
  look_around();
  if (is_obstructed()) {
    set_busy(false);
    post_.waiting(obstacle_);
    co_await post_.rest_until_beat(Post::idle_tempo);
    co_return false;
  }
  if (lookout_.outage()) {
    post_.waiting("the API is down: " + *lookout_.outage());
    outage_pause_ = std::max(outage_pause_, first_outage_pause);
  }
  co_await post_.rest(outage_pause_);
  outage_pause_ = std::clamp(2 * outage_pause_, first_outage_pause,
                             logged_in_ ? longest_outage_pause : longest_login_pause);
  if (logged_in_) {
    co_await lookout_.probe();
  } else {
    co_await log_in();
  }
  co_return !is_hindered();
}

Task<> Outpost::clean_up(Collector* collector, std::size_t workers) {
  ++cleaning_;
  limiter_.exceed_quota(true);
  if (!logged_in_) co_await log_in();
  if (lookout_.outage() && !collector->entry_ids().empty()) co_await lookout_.probe();
  const std::uint64_t missed = courier_.missed();
  if (logged_in_) co_await collector->collect_all(workers);
  limiter_.exceed_quota(--cleaning_ > 0);
  journal_.flush();
  for (const Leftover& left : collector->left_behind()) {
    if (left.retriable && courier_.missed() != missed) continue;
    post_.log("warning", "left behind by " + left.operation + (left.url.empty() ? "" : ": " + left.url) +
                             " (" + left.reason + ")");
  }
  add_to_backlog(collector->backlog());
  for (const std::string& id : collector->entry_ids()) post_.store.release_entry(post_.api, id);
}

}  // namespace unrest
