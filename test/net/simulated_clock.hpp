#pragma once

#include <map>
#include <utility>

#include "core/async/clock.hpp"
#include "net/async/wakeup.hpp"

namespace unrest::test {

// Time that passes only when every task sleeps, and then at once.
class SimulatedClock final : public Clock {
 public:
  Instant now() const override { return time; }

  Task<bool> sleep(Duration duration) override {
    Wakeup wakeup;
    sleepers_.emplace(time + duration + lateness, wakeup.trigger());
    co_await wakeup;
    co_return !std::exchange(interrupt_next_sleep, false);
  }

  template <class T>
  T run(Task<T> task) {
    for (task.start(); !task.done();) {
      const auto sleeper = sleepers_.extract(sleepers_.begin());
      if (!interrupt_next_sleep) time = sleeper.key();
      sleeper.mapped()();
    }
    return task.result();
  }

  Instant time = Day(std::chrono::year(2030) / 1 / 1);
  Duration lateness{};  // of every timer
  bool interrupt_next_sleep = false;

 private:
  std::multimap<Instant, Wakeup::Trigger> sleepers_;
};

}  // namespace unrest::test
