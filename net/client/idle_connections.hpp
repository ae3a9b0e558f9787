#pragma once

#include <deque>
#include <memory>

#include "net/socket/connection.hpp"

namespace unrest {

// One origin's connections between requests. A server may close one just as a request sets out, and a
// request that cannot be repeated would then blame the API for our timing. So such a request gets only
// a connection that is very likely to last.
class IdleConnections {
 public:
  // Nothing if the request should have a fresh one.
  std::unique_ptr<Connection> take(bool repeatable, Instant now);
  void put(std::unique_ptr<Connection> connection, Instant now);
  // What came of a request on a connection from `take`.
  void note_reuse(bool answered);

 private:
  enum class Habit { unknown, keeps_open, closes_unannounced };
  struct Idle {
    std::unique_ptr<Connection> connection;
    Instant since;
  };

  void learn_habit(Instant now);
  bool is_sound(Idle& idle, Instant now);

  std::deque<Idle> idle_;  // oldest first
  Habit habit_ = Habit::unknown;
};

}  // namespace unrest
