#include "cli/monitor/document_keeper.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "bots/replayer/follow_up.hpp"
#include "bots/stored_document.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "store/snapshots.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr const char* changes_snapshot = "changes";
// A served document is fetched so often, for each megabyte of it, but takes no more than a fiftieth of the
// limits.
constexpr Duration usual_time_between_fetches = 30s;
constexpr int requests_for_a_fetch = 50;
constexpr Duration longest_first_retry = 30s;

std::string stamp_of(const std::string& path) {
  std::error_code absent;
  return fmt::format("{} {}", std::filesystem::last_write_time(path, absent).time_since_epoch().count(),
                     std::filesystem::file_size(path, absent));
}

Duration gap_of(Rate rate) {
  return rate.count > 0 ? std::chrono::ceil<Duration>(rate.period / rate.count) : Duration();
}

}  // namespace

ChangeTimes load_change_times(Store& store, const std::string& api) {
  const Json all = parse_own_json(store.snapshot(api, changes_snapshot).content);
  ChangeTimes times;
  for (const auto& [operation, time] : members_of(all))
    times[operation] = Instant(Duration(parse_integer(plain_text(time)).value_or(0)));
  return times;
}

DocumentKeeper::DocumentKeeper(Post& post, const BotSetup& setup)
    : post_(post),
      setup_(setup),
      maintenance_(setup.monitoring().maintenance, local_offset),
      runs_done_(post.pulse().runs_asked),
      has_document_(post.store.snapshot(post.api, source_snapshot).content == setup.source_of_document()) {
  if (!is_http_url(setup.settings.api.spec)) stamps_[setup.settings.api.spec];
}

bool DocumentKeeper::have_files_changed() {
  bool changed = false;
  for (auto& [path, stamp] : stamps_) {
    const std::string now = stamp_of(path);
    changed = std::exchange(stamp, now) != now || changed;
  }
  return changed;
}

// A fetch takes its turn as any request does.
bool DocumentKeeper::may_fetch() {
  const ApiConfig& api = setup_.settings.api;
  if (maintenance_.end_of_window(post_.loop.now())) return false;
  const Turns turns =
      post_.store.fleet().take_turns(post_.api, {1, gap_of(*api.rate_limit), api.monitoring.daily_quota});
  return turns.count > 0 && post_.loop.run(post_.loop.sleep(turns.wait));
}

void DocumentKeeper::tend(bool is_being_tested) {
  const bool served = is_http_url(setup_.settings.api.spec);
  const bool asked = std::exchange(runs_done_, post_.pulse().runs_asked) != post_.pulse().runs_asked;
  const bool is_time = post_.loop.now() >= next_look_ && (!has_document_ || (served && is_being_tested));
  if (!(have_files_changed() || asked || is_time) || (served && !may_fetch())) return;
  try {
    look();
  } catch (const StoreUnavailable&) {
    throw;
  } catch (const Fenced&) {
    throw;
  } catch (const Fatal& fatal) {
    post_.log_once(has_document_ ? "warning" : "error",
                   fatal.problem().text() + (has_document_ ? "; the last good document stays in use" : ""));
    retry_pause_ = std::clamp<Duration>(2 * retry_pause_, 1s, longest_first_retry);
    next_look_ = post_.loop.now() + (has_document_ ? time_between_looks(0) : retry_pause_);
    if (has_document_) return;
    post_.waiting(fatal.problem().text());
    // An API that has never been seen is no less down.
    const Exchange failed{.producer = post_.producer(),
                          .number = static_cast<std::uint64_t>(next_look_.time_since_epoch().count()),
                          .time = post_.loop.now(),
                          .strategy = "document",
                          .response = {.trouble = Trouble::outage, .detail = fatal.problem().message}};
    if (served) post_.store.journal().append(post_.api, {failed});
  }
}

Duration DocumentKeeper::time_between_looks(std::size_t bytes) const {
  const ApiConfig& api = setup_.settings.api;
  const auto quota = static_cast<double>(api.monitoring.daily_quota.value_or(0));
  return api.monitoring.spec_refresh.value_or(std::max(
      {usual_time_between_fetches * static_cast<std::int64_t>(1 + bytes / 1'000'000),
       requests_for_a_fetch * gap_of(*api.rate_limit), requests_for_a_fetch * gap_of({quota, 24h})}));
}

void DocumentKeeper::look() {
  BotSetup fresh(setup_.config, post_.api, post_.name);
  fresh.fetch_document(post_.loop);
  const NamedValues& files = fresh.document().files();
  next_look_ = post_.loop.now() + time_between_looks(files.front().second.size());
  for (const auto& [location, bytes] : files) {
    const std::string path = location.substr(location.starts_with(overlay_mark) ? overlay_mark.size() : 0);
    if (!contains(path, "://")) stamps_.try_emplace(path, stamp_of(path));
  }
  if (!has_document_ || files != load_document_files(post_.store, post_.api)) adopt(fresh);
}

void DocumentKeeper::adopt(BotSetup& fresh) {
  Store& store = post_.store;
  const Result<std::unique_ptr<Api>> before = open_stored_document(load_document_files(store, post_.api));
  const DocumentChanges changes =
      before ? changes_between(**before, fresh.document().api()) : DocumentChanges();
  if (has_document_ && before && changes.lines.empty()) return;

  store.atomically(post_.api, [&] {
    save_document_files(store, post_.api, fresh.document().files());
    store.save_snapshot(post_.api, source_snapshot, setup_.source_of_document());
    if (changes.lines.empty()) return;
    store.history().add_event(
        post_.api, {post_.loop.now(), event_kind::document, "", "changed", join(changes.lines, "\n")});
    forget_lessons(changes);
  });
  has_document_ = true;
  if (!changes.lines.empty()) post_.log("info", "the document has changed: " + join(changes.lines, "; "));
}

// Oracles become candidates, which the testers challenge and which must earn their trust anew. A person's
// stay.
void DocumentKeeper::forget_lessons(const DocumentChanges& changes) {
  Store& store = post_.store;
  const auto is_affected = [&](const std::string& name) {
    return changes.changed.contains(name) || changes.removed.contains(name);
  };
  std::vector<Oracle> demoted;
  std::vector<Oracle> dropped;
  for (Oracle oracle : store.oracles(post_.api)) {
    if (is_verdict(oracle.state) || !is_affected(oracle.operation)) continue;
    std::tie(oracle.state, oracle.support, oracle.challenges) = std::tuple(OracleState::candidate, 0, 0);
    (changes.removed.contains(oracle.operation) ? dropped : demoted).push_back(std::move(oracle));
  }
  store.save_mined(post_.api, demoted, dropped);

  for (const auto& [operation, lesson] : store.lessons(post_.api, Learning::topic)) {
    if (is_affected(operation)) store.save_lesson(post_.api, Learning::topic, operation, "null");
  }
  std::vector<LearnedRule> rules = load_rules(store, post_.api);
  std::erase_if(rules, [&](const LearnedRule& rule) { return is_affected(rule.operation); });
  save_rules(store, post_.api, rules);

  const Instant now = post_.loop.now();
  for (const Fault& fault : store.fault_heads(post_.api)) {
    if (std::ranges::all_of(fault.operations,
                            [&](const std::string& name) { return changes.removed.contains(name); }))
      close_fault(store, post_.api, fault.id, "its operation is no longer in the document", now);
  }

  Json times = Json::object();
  for (const auto& [operation, time] : load_change_times(store, post_.api)) {
    if (!changes.removed.contains(operation)) times[operation] = time.time_since_epoch().count();
  }
  for (const std::string& operation : changes.changed) times[operation] = now.time_since_epoch().count();
  store.save_snapshot(post_.api, changes_snapshot, json_text(times));
}

}  // namespace unrest
