#include "controller/controller.hpp"

#include <algorithm>

#include "controller/local_worker.hpp"
#include "core/random.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr Duration lease_term = 15s;
constexpr Duration lease_renewal = 3s;
constexpr Duration calm_tick = 1s;
constexpr Duration close_tick = 100ms;
// A longer gap between ticks was the controller's own stall, and no bot's silence.
constexpr Duration longest_tick = 2500ms;
// A bot that the workers with room have not taken by then goes to anyone.
constexpr Duration longest_vacancy = 4s;
constexpr Duration time_between_activities = 5s;
constexpr int most_starts_a_tick = 20;
constexpr int most_last_starts = 1;
constexpr std::size_t most_unsaved_log = 1000;

}  // namespace

Controller::Controller(Store& store, Roster roster, Runner::Log log)
    : store_(store), log_(std::move(log)), self_(this_worker()) {
  reassign(std::move(roster));
}

void Controller::reassign(Roster roster) {
  const auto log_and_keep = [this](const LogEntry& entry) {
    log_(entry);
    if (unsaved_log_.size() < most_unsaved_log) unsaved_log_.push_back(entry);
  };
  heartbeat_timeout_ = roster.heartbeat_timeout;
  for (auto& [key, seat] : seats_) seat.retired = true;
  std::uint64_t names = 0;
  for (Assignment& bot : roster.bots) {
    names += stable_hash(bot.api + "/" + bot.name);
    Seat& seat = seats_.try_emplace({bot.api, bot.name}, Seat{Runner(bot, log_and_keep)}).first->second;
    seat.runner.reassign(std::move(bot));
    seat.retired = false;
  }
  self_.roster = std::to_string(names);
  enrolled_ = false;
}

void Controller::begin_draining() {
  draining_ = true;
  for (auto& [key, seat] : seats_) seat.runner.skip_wait();
}

bool Controller::is_drained() const {
  return draining_ && std::ranges::none_of(seats_, [&](const auto& entry) {
           return entry.second.runner.is_alive() || has_last_duty(entry.second);
         });
}

void Controller::resign() {
  seats_.clear();
  try {
    store_.fleet().dismiss(self_.id);
  } catch (const Fatal&) {
    return;  // the lease will lapse
  }
}

Duration Controller::tick(Instant now) {
  const bool stalled = now - std::exchange(last_tick_, now) > longest_tick;
  for (auto& [key, seat] : seats_) {
    if (stalled) seat.runner.excuse_silence(now);
    seat.runner.watch(now, heartbeat_timeout_);
  }
  leaving_now_ = leaving_order("");
  for (const auto& [key, seat] : seats_) {
    if (seat.runner.is_alive() || has_last_duty(seat))
      leaving_now_ = std::min(leaving_now_, leaving_order(seat.runner.record.kind));
  }
  for (auto& [key, seat] : seats_) {
    if (must_leave(seat)) seat.runner.ask_to_leave(now);
  }

  starts_left_ = most_starts_a_tick;
  try {
    consult_store(now);
    if (std::exchange(trouble_, std::nullopt)) log_({now, "info", "", "", "the store can be used again"});
  } catch (const Fatal& fatal) {
    endure(fatal.problem(), now);
  }
  const bool unsettled =
      std::ranges::any_of(seats_, [&](const auto& entry) { return entry.second.runner.is_unsettled(now); });
  return unsettled || draining_ ? close_tick : calm_tick;
}

void Controller::endure(const Problem& problem, Instant now) {
  if (!trouble_) log_({now, "error", "", "", problem.text() + "; all work is paused until then"});
  trouble_ = problem;
  // Another worker may have them by now.
  if (renewed_ && now - *renewed_ < lease_term) return;
  for (auto& [key, seat] : seats_) seat.runner.kill();
}

void Controller::renew(Instant now) {
  Fleet& fleet = store_.fleet();
  for (const Worker& worker : fleet.workers()) {
    if (is_known_dead(worker, self_)) fleet.dismiss(worker.id);
  }
  fleet.renew(self_, lease_term);
  renewed_ = now;
  if (enrolled_) return;
  std::vector<BotRecord> roster;
  for (const auto& [key, seat] : seats_) {
    if (!seat.retired) roster.push_back(seat.runner.record);
  }
  fleet.enrol(roster);
  enrolled_ = true;
}

void Controller::consult_store(Instant now) {
  if (!renewed_ || !enrolled_ || now - *renewed_ >= lease_renewal) renew(now);
  const std::vector<BotRecord> stored = store_.fleet().bots();
  room_ = room_for_bots(self_, seats_.size(), store_.fleet().workers(), stored);
  for (const auto& [key, seat] : seats_) room_ += seat.yielding ? 1 : 0;

  std::size_t found = 0;
  for (const BotRecord& bot : stored) {
    const auto seat = seats_.find({bot.api, bot.name});
    if (seat == seats_.end()) continue;
    ++found;
    steer(seat->second, bot, now);
  }
  // A worker with another roster may have forgotten some of ours.
  const bool all_found = found == seats_.size();
  const std::size_t gone = std::erase_if(seats_, [](const auto& entry) {
    return entry.second.retired && !entry.second.held && !entry.second.runner.is_alive();
  });
  enrolled_ = all_found && gone == 0;

  for (; !unsaved_log_.empty(); unsaved_log_.pop_front()) {
    const LogEntry& entry = unsaved_log_.front();
    store_.history().add_event(entry.api,
                               {entry.time, event_kind::log, entry.bot, entry.level, entry.message});
  }
}

// The bots of an API that has left the roster go in the same order as when the monitor ends.
bool Controller::is_next_to_retire(const Seat& seat) const {
  const BotRecord& bot = seat.runner.record;
  return seat.retired && std::ranges::none_of(seats_, [&](const auto& entry) {
           const Runner& other = entry.second.runner;
           return entry.second.retired && other.is_alive() && other.record.api == bot.api &&
                  leaving_order(other.record.kind) < leaving_order(bot.kind);
         });
}

bool Controller::must_leave(const Seat& seat) const {
  const Runner& runner = seat.runner;
  return is_next_to_retire(seat) || seat.yielding || runner.is_outdated() ||
         runner.record.orders == Orders::stop ||
         (draining_ && leaving_order(runner.record.kind) <= leaving_now_);
}

// One that is down when the monitor ends is started once more, to delete or count what the testers left.
bool Controller::has_last_duty(const Seat& seat) const {
  const BotRecord& bot = seat.runner.record;
  return draining_ && !trouble_ && seat.held && !seat.retired &&
         (bot.kind == "collector" || bot.kind == "reporter") && bot.orders != Orders::stop &&
         !seat.runner.has_left() && seat.last_starts < most_last_starts && bot.state != "crashing" &&
         bot.state != "waiting";
}

bool Controller::claims(Seat& seat, const BotRecord& stored, Instant now) {
  if (!stored.worker.empty()) seat.vacant_since.reset();
  if (!stored.worker.empty() || seat.retired || draining_) return false;
  if (!seat.vacant_since) seat.vacant_since = now;
  if (room_ <= 0 && now - *seat.vacant_since < longest_vacancy) return false;
  --room_;
  seat.runner.record.restarts = std::max(seat.runner.record.restarts, stored.restarts);
  return true;
}

void Controller::steer(Seat& seat, const BotRecord& stored, Instant now) {
  Runner& runner = seat.runner;
  runner.record.orders = stored.orders;
  seat.held = stored.worker == self_.id;
  if (!seat.held) {
    runner.kill();
    seat.token.reset();
    seat.told = {};
    seat.yielding = false;
    if (!claims(seat, stored, now)) return;
  }
  if (seat.held && !seat.yielding && room_ < 0) {
    seat.yielding = true;
    ++room_;
  }
  if (!runner.is_alive() && (seat.retired || seat.yielding)) {
    store_.fleet().release(stored.api, stored.name, self_.id);
    seat.held = seat.yielding = false;
    seat.vacant_since = now;
    return;
  }
  // A new token at once, which also hands what a dead tester created to the collector.
  if (!runner.is_alive() && !seat.token) {
    seat.token = store_.fleet().take(stored.api, stored.name, self_.id);
    seat.held = seat.token.has_value();
    if (!seat.held) return;
  }
  if (!runner.is_alive() && stored.orders == Orders::stop) {
    runner.mark_stopped(now);
  } else if (runner.is_due(now) && (!draining_ || has_last_duty(seat)) && starts_left_ > 0) {
    --starts_left_;
    seat.last_starts += draining_ ? 1 : 0;
    runner.start(*std::exchange(seat.token, std::nullopt), now);
  }
  tell(seat, now);
}

void Controller::tell(Seat& seat, Instant now) {
  BotRecord& record = seat.runner.record;
  record.worker = self_.id;
  const bool same_state = record.state == seat.told.state && record.pid == seat.told.pid;
  const bool can_wait = same_state && record.state == "running" &&
                        now - record.since > time_between_activities &&
                        now - seat.told_at < time_between_activities;
  if (record == seat.told || can_wait) return;
  store_.fleet().tell(record);
  seat.told = record;
  seat.told_at = now;
}

}  // namespace unrest
