#include "dashboard/api/routes/routes.hpp"
#include "dashboard/api/standing.hpp"

namespace unrest::dashboard {
namespace {

// Those that a list of events has unless it is asked for one kind.
constexpr const char* newsworthy_kinds[] = {event_kind::fault, event_kind::health, event_kind::document,
                                            event_kind::alert};

Json bot_counts(const std::vector<BotRecord>& bots, const std::string& api) {
  const auto count = [&](auto test) {
    return std::ranges::count_if(bots, [&](const BotRecord& bot) { return bot.api == api && test(bot); });
  };
  return {{"total", count([](const BotRecord&) { return true; })},
          {"held", count([](const BotRecord& bot) { return !bot.worker.empty(); })},
          {"up", count(is_up)},
          {"crashing", count([](const BotRecord& bot) { return state_of(bot) == "crashing"; })}};
}

Json standing_as_json(const Standing& standing) {
  const auto& [api, document, base_url, writes, tested] = standing.target;
  const Health& health = standing.health;
  const Share covered = sum_of(standing.coverage.value_or(Shares()));
  return {{"name", api},
          {"url", base_url},
          {"document", document},
          {"writes", name_of(writes)},
          {"tested", time_as_json(tested)},
          {"health",
           {{"grade", name_of(health.grade)},
            {"reason", health.reason},
            {"since", time_as_json(health.since)},
            {"certificate_expiry", time_as_json(health.certificate_expiry.value_or(Instant()))}}},
          {"faults",
           {{"errors", standing.errors},
            {"warnings", standing.warnings},
            {"muted", standing.muted},
            {"since", time_as_json(standing.faulty_since)}}},
          {"requests", standing.traffic.requests},
          {"failed_exchanges", standing.traffic.failed},
          {"coverage", share_as_json(covered.covered, covered.total)},
          {"coverage_level", standing.coverage ? Json(level_name(*standing.coverage)) : Json()},
          {"undelivered_alerts", standing.undelivered_alerts},
          {"ledger_entries", standing.ledger_entries}};
}

struct ApiEvent {
  std::string api;
  Event event;
};

}  // namespace

Json list_apis(const Inquiry& inquiry) {
  const std::vector<BotRecord> bots = inquiry.view.store().fleet().bots();
  Json page = inquiry.page("apis", inquiry.apis(), [&](const Target& target) {
    Json api = standing_as_json(standing_of(inquiry.view, target));
    api["bots"] = bot_counts(bots, target.api);
    return api;
  });
  const std::optional<Problem> shortage = inquiry.view.store().shortage();
  page["shortage"] = shortage ? Json(shortage->text()) : Json();
  return page;
}

Json list_events(const Inquiry& inquiry) {
  std::vector<std::string> kinds(std::begin(newsworthy_kinds), std::end(newsworthy_kinds));
  if (!inquiry.text("kind").empty()) kinds = {inquiry.text("kind")};
  // One more than the page tells whether another follows.
  const auto wanted = static_cast<std::int64_t>(inquiry.window().end() + 1);
  std::vector<ApiEvent> events;
  for (const Target& target : inquiry.apis()) {
    for (const std::string& kind : kinds) {
      for (Event& event :
           inquiry.view.store().history().events(target.api, kind, inquiry.text("subject"), wanted))
        events.push_back({target.api, std::move(event)});
    }
  }
  std::ranges::stable_sort(events, std::greater(), [](const ApiEvent& one) { return one.event.time; });
  Json page = inquiry.page("events", events, [](const ApiEvent& one) -> Json {
    const auto& [time, kind, subject, what, text, value] = one.event;
    return {{"api", one.api}, {"time", format_date_time(time)},
            {"kind", kind},   {"subject", subject},
            {"what", what},   {"text", text},
            {"value", value}};
  });
  page.erase("total");
  return page;
}

}  // namespace unrest::dashboard
