#include "bots/reporter/alerts/herald.hpp"

#include <fmt/format.h>

#include "bots/reporter/alerts/wording.hpp"
#include "bots/reporter/json_report.hpp"
#include "bots/reporter/stored_report.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_related_in_alert = 50;

Json watched_fault_as_json(const Fault& fault, const CurlOptions& curl) {
  Json json = fault_as_json(fault, curl_options_for({fault}, curl));
  json.update({{"state", fault.state()},
               {"first_seen", format_date_time(fault.first_seen)},
               {"last_seen", format_date_time(fault.last_seen)}});
  return json;
}

}  // namespace

void Herald::post_alert(const std::string& event, const std::string& key, Json details) {
  const Instant now = post_.loop.now();
  details.update({{"event", event}, {"api", post_.api}, {"key", key}, {"time", format_date_time(now)}});
  const std::string headline = alert_headline(details);
  details["summary"] = headline;
  for (const std::string& channel : channels_)
    post_.store.outbox().save(post_.api, {channel, key, json_text(details), now, now});
  post_.store.history().add_event(post_.api, {now, event_kind::alert, key, event, headline});
  post_.log(event.ends_with("fixed") || event.ends_with("recovered") ? "info" : "warning",
            headline + ": " + std::string(cut(alert_details(details), "\n").first));
}

bool Herald::announce_health(const Health& before, const Health& health) {
  const bool is_news =
      health.grade != before.grade && (before.grade != Grade::unknown || health.grade != Grade::healthy);
  post_.store.atomically(post_.api, [&] {
    save_health(post_.store, post_.api, health);
    if (health.grade == before.grade) return;
    const std::string grade(name_of(health.grade));
    post_.store.history().add_event(post_.api, {health.since, event_kind::health, "", grade, health.reason});
    if (!is_news) return;
    const bool recovered = health.grade == Grade::healthy;
    const std::string reason = recovered ? fmt::format("it was {} for {}", name_of(before.grade),
                                                       describe_duration(health.since - before.since))
                                         : health.reason;
    post_alert(recovered ? "api.recovered" : "api." + grade,
               fmt::format("{}:health:{}", post_.api, health.since.time_since_epoch().count()),
               {{"health", {{"grade", grade}, {"was", name_of(before.grade)}, {"reason", reason}}}});
  });
  return is_news;
}

bool Herald::announce_faults(const std::function<bool(const Fault&)>& is_excused) {
  const auto plan = [&] { return plan_notices(post_.api, post_.store.fault_heads(post_.api), is_excused); };
  // The lock is taken only when there is something to say.
  if (plan().empty()) return false;
  post_.store.atomically(post_.api, [&] {
    for (const FaultNotice& notice : plan()) announce(notice);
  });
  return true;
}

void Herald::announce(const FaultNotice& notice) {
  const bool is_over = notice.kind == FaultNotice::Kind::fixed;
  Json details = {{"related", Json::array()}};
  bool muted = true;
  for (const std::string& id : notice.ids) {
    Fault fault = post_.store.fault(post_.api, id).value();
    muted = muted && fault.watch.muted;
    fault.watch.alert = is_over ? "" : notice.key;
    post_.store.save_watch(post_.api, id, fault.watch);
    if (id == notice.ids.front()) {
      details["fault"] = watched_fault_as_json(fault, curl_);
    } else if (details["related"].size() < most_related_in_alert) {
      details["related"].push_back(
          {{"id", id}, {"check", fault.check}, {"operations", fault.operations}, {"message", fault.message}});
    }
  }
  if (notice.kind == FaultNotice::Kind::joined || muted) return;
  if (is_over) details["resolves"] = notice.key;
  post_alert(is_over ? "fault.fixed" : "fault.opened", notice.key + (is_over ? ":fixed" : ""),
             std::move(details));
}

}  // namespace unrest
