#include "net/client/idle_connections.hpp"

namespace unrest {
namespace {

constexpr std::size_t max_idle_connections = 128;
// Routers forget idle connections without a word, and a request on one would time out.
constexpr Duration longest_idle = std::chrono::seconds(30);
// Below the keep-alive timeouts in use, of which two seconds is a common one.
constexpr Duration longest_idle_unrepeatable = std::chrono::seconds(1);
// A server that closes after every answer has done so by then.
constexpr Duration idle_that_proves_keep_alive = std::chrono::milliseconds(250);

}  // namespace

std::unique_ptr<Connection> IdleConnections::take(bool repeatable, Instant now) {
  while (!idle_.empty() && now - idle_.front().since > longest_idle) idle_.pop_front();
  if (!repeatable && habit_ == Habit::unknown) learn_habit(now);
  if (!repeatable && habit_ == Habit::unknown) return nullptr;
  while (!idle_.empty()) {
    Idle idle = std::move(idle_.back());
    idle_.pop_back();
    if (!is_sound(idle, now)) continue;
    const bool safe = habit_ == Habit::keeps_open && now - idle.since <= longest_idle_unrepeatable;
    // One that is passed over is closed, since the fresh one will take its place.
    return repeatable || safe ? std::move(idle.connection) : nullptr;
  }
  return nullptr;
}

void IdleConnections::put(std::unique_ptr<Connection> connection, Instant now) {
  if (idle_.size() < max_idle_connections) idle_.push_back({std::move(connection), now});
}

void IdleConnections::note_reuse(bool answered) {
  if (!answered) habit_ = Habit::closes_unannounced;
  if (habit_ == Habit::unknown) habit_ = Habit::keeps_open;
}

void IdleConnections::learn_habit(Instant now) {
  if (idle_.empty()) return;
  if (!is_sound(idle_.front(), now)) {
    idle_.pop_front();
  } else if (now - idle_.front().since >= idle_that_proves_keep_alive) {
    habit_ = Habit::keeps_open;
  }
}

bool IdleConnections::is_sound(Idle& idle, Instant now) {
  if (idle.connection->is_quiet()) return true;
  // A later close is an ordinary idle timeout, which no unrepeatable request can meet.
  if (now - idle.since <= longest_idle_unrepeatable) habit_ = Habit::closes_unannounced;
  return false;
}

}  // namespace unrest
