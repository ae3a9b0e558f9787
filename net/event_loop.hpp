#pragma once

#include <functional>
#include <memory>

#include "core/async/clock.hpp"

namespace boost::asio {
class io_context;
}

namespace unrest {

// The one thread on which a process's bots run.
class EventLoop final : public Clock {
 public:
  EventLoop();
  ~EventLoop() override;

  // Drives a task to its end.
  template <class T>
  T run(Task<T> task) {
    task.start();
    while (!task.done()) run_one();
    return task.result();
  }

  Instant now() const override;
  Task<bool> sleep(Duration duration) override;

  // From now on SIGINT and SIGTERM end every sleep in progress, after calling the handler on this thread.
  void on_interrupt(std::function<void()> handler);
  // A beat is a whole multiple of the period since the loop began. Loops that keep to beats wake together,
  // and waking is most of what an idle process costs.
  Duration until_beat(Duration period) const;
  // Calls `tick` at each beat while the loop runs. An empty one stops it.
  void every(Duration period, std::function<void()> tick);
  // Has the loop call `action` soon. This alone may be called from another thread.
  void post(std::function<void()> action);

  boost::asio::io_context& context();

 private:
  struct State;
  void run_one();

  std::unique_ptr<State> state_;
};

}  // namespace unrest
