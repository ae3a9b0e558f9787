#include "bots/replayer/follow_up.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/checks/check.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

// A fault is tried the less often the older it is.
constexpr int tries_a_lifetime = 10;
constexpr Duration least_time_between_tries = 8s;
constexpr Duration most_time_between_tries = 5min;
constexpr Duration time_between_passes = 3s;
constexpr int passes_that_fix = 2;
constexpr int most_passes_wanted = 10;
constexpr std::uint64_t returns_that_confirm = 2;
// Without steps that prove it, a fault is fixed once it has stayed away for so many times its usual gap.
constexpr std::uint64_t gaps_that_fix = 10;
constexpr std::uint64_t least_requests_that_fix = 25;
// Fewer sightings say little of its gap.
constexpr std::uint64_t sightings_that_tell = 5;
constexpr std::uint64_t requests_that_fix_a_rare_one = 100;

Duration time_between_tries(const Fault& fault, Instant now) {
  const Duration age = now - std::max(fault.watch.since, fault.first_seen);
  return std::clamp(age / tries_a_lifetime, least_time_between_tries, most_time_between_tries);
}

// One answer shows it, whatever other clients did meanwhile, and the network cannot have caused it.
bool is_self_evident(const Fault& fault) {
  const auto check = std::ranges::find(all_checks(), fault.check, &Check::name);
  return check != all_checks().end() && check->judge != nullptr &&
         !is_one_of(fault.check, {"no_answer", "slow_answer"});
}

bool has_stayed_away(const Fault& fault, std::uint64_t requests) {
  const Watch& watch = fault.watch;
  const std::uint64_t sightings = watch.count_at_try - watch.count_at_start;
  const std::uint64_t gap =
      (watch.requests_at_return - watch.requests_at_start) / std::max<std::uint64_t>(sightings, 1);
  const std::uint64_t least =
      sightings < sightings_that_tell ? requests_that_fix_a_rare_one : least_requests_that_fix;
  return requests >= watch.requests_at_return + std::max(least, gaps_that_fix * gap);
}

// Says whether ordinary traffic has shown it since the last try.
bool note_sightings(Fault& fault, std::uint64_t requests) {
  Watch& watch = fault.watch;
  const std::uint64_t before = std::exchange(watch.count_at_try, fault.count);
  if (before == 0) std::tie(watch.count_at_start, watch.requests_at_start) = std::pair(fault.count, requests);
  if (fault.count == before) return false;
  watch.returns += before == 0 ? 0 : 1;
  watch.requests_at_return = std::max(requests, watch.requests_at_start);
  return true;
}

void mark_fixed(Fault& fault, Instant now) {
  fault.fixed = true;
  fault.watch.since = now;
  fault.watch.next_try = Instant::max();
}

void save_state(Store& store, const std::string& api, const Fault& fault) {
  store.revise_fault(api, fault);
  store.save_watch(api, fault.id, fault.watch);
}

std::string describe_try(const Replay& replay) {
  return replay.tries == 0 ? "it could not be tried: " + replay.why.text()
                           : fmt::format("its steps showed it {} of {} times", replay.repeats, replay.tries);
}

}  // namespace

std::string note_try(Fault& fault, const Try& attempt) {
  Watch& watch = fault.watch;
  const Replay& replay = attempt.replay;
  const bool regressed = fault.fixed && replay.repeats > 0;
  if (regressed) {
    fault.fixed = false;
    watch = {watch.finder, false, watch.muted, watch.alert, watch.regressions + 1, attempt.time};
  }
  watch.next_try = fault.fixed ? Instant::max() : attempt.time + time_between_tries(fault, attempt.time);
  if (fault.fixed) return "";

  if (!replay.steps.empty()) fault.steps = replay.steps;
  fault.fuller_steps.clear();
  const bool was_proved = fault.repeats > 0;
  const bool seen_anew = note_sightings(fault, attempt.requests);
  const bool passed = replay.status == Replay::Status::fixed && (was_proved || attempt.conclusive);
  if (replay.repeats > 0 || (!was_proved && replay.tries > 0))
    std::tie(fault.tries, fault.repeats) = std::pair(replay.tries, replay.repeats);
  // What its steps name may be gone. Without their proof, the next sighting replaces them.
  if (replay.status == Replay::Status::untried) fault.tries = fault.repeats = 0;
  watch.passes = !passed ? 0 : seen_anew ? 1 : watch.passes + 1;

  // One that has come back before must stay away for longer.
  const int wanted =
      static_cast<int>(std::min<std::uint64_t>(passes_that_fix + watch.regressions, most_passes_wanted));
  if (watch.passes >= wanted ||
      (!passed && replay.repeats == 0 && has_stayed_away(fault, attempt.requests))) {
    mark_fixed(fault, attempt.time);
    return "fixed";
  }
  if (watch.passes == 1) watch.next_try = attempt.time + time_between_passes;

  const bool recurs =
      is_self_evident(fault) && std::max(watch.returns, watch.regressions) >= returns_that_confirm;
  const bool shown = replay.repeats > 1 || (replay.repeats == 1 && watch.returns > 0);
  if (watch.confirmed || !(shown || (recurs && seen_anew))) return regressed ? "regressed" : "";
  watch.confirmed = true;
  return regressed ? "regressed" : "confirmed";
}

bool needs_no_try(const Fault& fault, Instant now) {
  return fault.watch.confirmed && fault.repeats > 0 && !is_urgent(fault) &&
         now - fault.last_seen < least_time_between_tries;
}

bool is_urgent(const Fault& fault) {
  return fault.watch.next_try == Instant() || (!fault.fixed && fault.watch.passes == 1);
}

std::string record_try(Store& store, const std::string& api, const std::string& id, const Try& attempt) {
  std::string what;
  store.atomically(api, [&] {
    std::optional<Fault> fault = store.fault(api, id);
    if (!fault) return;
    const bool was_asked = fault->watch.next_try == Instant();
    what = note_try(*fault, attempt);
    save_state(store, api, *fault);
    if (!what.empty() || was_asked)
      store.history().add_event(api, {attempt.time, event_kind::fault, id, what.empty() ? "replayed" : what,
                                      describe_try(attempt.replay)});
  });
  return what;
}

void close_fault(Store& store, const std::string& api, const std::string& id, const std::string& reason,
                 Instant now) {
  store.atomically(api, [&] {
    std::optional<Fault> fault = store.fault(api, id);
    if (!fault) return;
    const bool was_open = !fault->fixed;
    mark_fixed(*fault, was_open ? now : fault->watch.since);
    save_state(store, api, *fault);
    if (was_open) store.history().add_event(api, {now, event_kind::fault, id, "fixed", reason});
  });
}

}  // namespace unrest
