#include "bots/reporter/health_judge.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr Duration outage_that_counts = 3s;  // a quicker restart is no incident
constexpr Duration change_that_counts = 3s;
// A bot that no longer says so, while another gets answers, has been stopped.
constexpr Duration outage_forgotten = 60s;
constexpr std::uint64_t least_requests_graded = 20;
constexpr double graded_percentile = 0.95;

// Each period weighs the same, since few requests are sent while an API is down.
double availability_over(const std::vector<Period>& periods) {
  double sum = 0;
  for (const auto& [start, flux] : periods)
    sum += 1 - static_cast<double>(flux.unavailable) /
                   static_cast<double>(std::max<std::uint64_t>(flux.requests, 1));
  return sum / static_cast<double>(periods.size());
}

Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

// Nothing while there are too few requests to tell.
std::optional<std::pair<Grade, std::string>> grade_by_objectives(const Objectives& objectives,
                                                                 const std::vector<Period>& periods) {
  Flux all;
  for (const Period& period : periods) all += period.flux;
  if (all.requests < least_requests_graded) return std::nullopt;
  const double availability = availability_over(periods);
  const Duration latency = all.latency_at(graded_percentile);
  for (const auto& [grade, limit] :
       {std::pair(Grade::down, &Objective::down), std::pair(Grade::degraded, &Objective::degraded)}) {
    if (const auto least = objectives.availability.*limit; least && availability < *least)
      return std::pair{
          grade, fmt::format("its availability is {:.2f}%, below {:g}%", 100 * availability, 100 * *least)};
    if (const auto most = objectives.latency.*limit; most && in_seconds(latency) > *most) {
      return std::pair{grade,
                       fmt::format("one answer in twenty takes about {} or more, and the limit is {}",
                                   describe_duration(latency), describe_duration(from_seconds(*most)))};
    }
  }
  return std::pair{Grade::healthy, ""};
}

}  // namespace

HealthJudge::HealthJudge(Objectives objectives, Health health)
    : objectives_(objectives), health_(std::move(health)) {
  if (objectives_.has_limits() && health_.grade != Grade::unknown)
    by_objectives_ = {health_.grade, health_.reason};
}

void HealthJudge::observe(const Exchange& exchange, const std::string& bot) {
  if (exchange.response.trouble == Trouble::outage) {
    Outage& outage =
        outages_.try_emplace(bot, Outage{exchange.time, {}, exchange.response.detail}).first->second;
    outage.last = exchange.time;
    return;
  }
  if (exchange.response.status == 0 || exchange.response.status >= 500 || exchange.strategy == "login")
    return;
  has_answered_ = true;
  std::erase_if(outages_, [&](const auto& entry) {
    // Only testers probe until the API is back.
    return entry.first == bot || has(servant_kinds, entry.first) ||
           exchange.time - entry.second.last > outage_forgotten;
  });
}

// Nothing while there is no news either way.
std::optional<HealthJudge::Verdict> HealthJudge::verdict(Instant now) const {
  for (const auto& [bot, outage] : outages_) {
    if (outage.last - outage.first >= outage_that_counts) return Verdict{Grade::down, outage.reason};
  }
  if (!has_answered_ || !outages_.empty()) return std::nullopt;
  Verdict verdict = by_objectives_;
  if (const auto expiry = health_.certificate_expiry;
      verdict.first == Grade::healthy && expiry && *expiry - now < objectives_.certificate)
    verdict = {Grade::degraded,
               (*expiry > now ? "its certificate expires at " : "its certificate expired at ") +
                   format_date_time(*expiry)};
  return verdict;
}

const Health& HealthJudge::judge(const std::vector<Period>& periods,
                                 std::optional<Instant> certificate_expiry, Instant now) {
  health_.certificate_expiry = certificate_expiry;
  by_objectives_ = grade_by_objectives(objectives_, periods).value_or(by_objectives_);
  const std::optional<Verdict> found = verdict(now);
  if (!found || found->first == health_.grade) {
    pending_.reset();
    return health_;
  }
  if (!pending_ || pending_->first != found->first) pending_ = {found->first, now};
  const bool is_proved =
      !outages_.empty() || (health_.grade == Grade::unknown && found->first == Grade::healthy);
  if (is_proved || now - pending_->second >= change_that_counts)
    health_ = {found->first, found->second, now, certificate_expiry};
  return health_;
}

}  // namespace unrest
