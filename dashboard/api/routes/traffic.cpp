#include <utility>

#include "dashboard/api/routes/routes.hpp"
#include "dashboard/api/standing.hpp"

namespace unrest::dashboard {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t most_points = 150;
constexpr std::array<Duration, 12> chart_steps = {10s,   30s, 1min, 2min, 5min, 10min,
                                                  30min, 1h,  2h,   6h,   24h,  72h};
// Of a chart that is fitted to the traffic.
constexpr Duration shortest_fit = 3min;
constexpr Duration longest_fit = 24h;
constexpr std::int64_t most_coverage_events = 5000;

struct Stretch {
  Instant from;
  Instant to;
};

const Resolution& resolution_for(Duration length) {
  const auto* found =
      std::ranges::find_if(resolutions, [&](const Resolution& one) { return one.span * one.kept >= length; });
  return found == resolutions.end() ? resolutions.back() : *found;
}

// The latest traffic, which leads up to now while a monitor watches.
Stretch fit_to_traffic(const Inquiry& inquiry, const std::string& api) {
  Store& store = inquiry.view.store();
  const std::vector<Period> fine = store.history().periods(api, resolutions.front().span, Instant());
  const bool watched = std::ranges::any_of(
      store.fleet().bots(), [&](const BotRecord& bot) { return bot.api == api && !bot.worker.empty(); });
  const Instant to = watched || fine.empty() ? inquiry.now : fine.back().start;
  const bool has_all = std::cmp_less(fine.size(), resolutions.front().kept);
  const std::vector<Period> known =
      has_all ? fine : store.history().periods(api, resolution_for(longest_fit).span, to - longest_fit);
  const auto first = std::ranges::lower_bound(known, to - longest_fit, {}, &Period::start);
  return {std::min(first == known.end() ? to : first->start, to - shortest_fit), to};
}

Json milliseconds_at(const Flux& flux, double share) {
  if (flux.latencies == Flux().latencies) return nullptr;
  return std::chrono::duration<double, std::milli>(flux.latency_at(share)).count();
}

Json flux_as_json(const Flux& flux) {
  return {{"requests", flux.requests},
          {"successes", flux.successes},
          {"refusals", flux.refusals},
          {"errors", flux.errors},
          {"failed", flux.failed},
          {"valid", flux.valid},
          {"accepted", flux.accepted},
          {"p50", milliseconds_at(flux, 0.5)},
          {"p95", milliseconds_at(flux, 0.95)}};
}

// Each point gets the last share that was noted before its end. The last has the present one.
void add_coverage(const Inquiry& inquiry, const Target& target, Instant from, Duration step, Json& points) {
  const std::vector<Event> events =
      inquiry.view.store().history().events(target.api, event_kind::coverage, "", most_coverage_events);
  auto next = events.rbegin();
  Json share;
  for (Json& point : points) {
    for (from += step; next != events.rend() && next->time < from; ++next) share = next->value;
    point["coverage"] = share;
  }
  const Share present = sum_of(inquiry.view.last_run(target).coverage.shares);
  if (present.total > 0) points.back()["coverage"] = share_as_json(present.covered, present.total);
}

}  // namespace

Json get_traffic(const Inquiry& inquiry) {
  const Target target = inquiry.api();
  const std::optional<Duration> range = parse_duration(inquiry.text("range"));
  auto [from, to] = range ? Stretch{inquiry.now - *range, inquiry.now} : fit_to_traffic(inquiry, target.api);
  const Duration span = resolution_for(to - from).span;
  const Duration step = *std::min(
      std::ranges::lower_bound(chart_steps, std::max(span, (to - from) / most_points)), &chart_steps.back());
  from -= from.time_since_epoch() % step;

  std::vector<Flux> sums(static_cast<std::size_t>((to - from) / step) + 1);
  Flux total;
  for (const auto& [start, flux] : inquiry.view.store().history().periods(target.api, span, from)) {
    const auto index = static_cast<std::size_t>((start - from) / step);
    if (index >= sums.size()) break;  // another machine's clock is ahead
    sums[index] += flux;
    total += flux;
  }
  Json points = Json::array();
  for (Instant start = from; const Flux& flux : sums)
    points.emplace_back(flux_as_json(flux))["time"] = format_date_time(std::exchange(start, start + step));
  add_coverage(inquiry, target, from, step, points);
  return {{"api", target.api},
          {"step_seconds", step / 1s},
          {"total", flux_as_json(total)},
          {"points", std::move(points)}};
}

}  // namespace unrest::dashboard
