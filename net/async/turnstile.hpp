#pragma once

#include <deque>
#include <optional>

#include "core/async/task.hpp"
#include "net/async/wakeup.hpp"

namespace unrest {

// Runs tasks one at a time, in the order in which they came.
class Turnstile {
 public:
  template <class T>
  Task<T> pass(Task<T> task) {
    Wakeup turn;
    forget_abandoned();
    line_.push_back(turn.trigger());
    if (line_.size() > 1) co_await turn;
    std::optional<T> result;
    try {
      T value = co_await task;
      result.emplace(std::move(value));
    } catch (...) {
      admit_next();
      throw;
    }
    admit_next();
    co_return std::move(*result);
  }

  bool is_busy() const { return !line_.empty(); }

 private:
  void forget_abandoned() {
    while (!line_.empty() && line_.front().expired()) line_.pop_front();
  }

  void admit_next() {
    line_.pop_front();
    forget_abandoned();
    if (line_.empty()) return;
    const Wakeup::Trigger next = line_.front();
    next();
  }

  std::deque<Wakeup::Trigger> line_;  // the first one is running
};

}  // namespace unrest
