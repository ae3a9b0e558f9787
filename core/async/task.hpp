#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

namespace unrest {

template <class T>
class Task;

namespace detail {

template <class T>
struct TaskValue {
  std::optional<T> value;
  void return_value(T result) { value.emplace(std::move(result)); }
  T take() { return std::move(value).value(); }
};

template <>
struct TaskValue<void> {
  void return_void() {}
  void take() {}
};

template <class T>
struct TaskPromise : TaskValue<T> {
  struct ResumeCaller : std::suspend_always {
    std::coroutine_handle<> await_suspend(std::coroutine_handle<TaskPromise> finished) noexcept {
      return finished.promise().caller;
    }
  };

  std::coroutine_handle<> caller = std::noop_coroutine();
  std::exception_ptr exception;

  Task<T> get_return_object() { return Task<T>(std::coroutine_handle<TaskPromise>::from_promise(*this)); }
  std::suspend_always initial_suspend() noexcept { return {}; }
  ResumeCaller final_suspend() noexcept { return {}; }
  void unhandled_exception() { exception = std::current_exception(); }
};

}  // namespace detail

// A coroutine that starts when it is awaited. It knows no event loop, so bots can be written as
// straight-line code without including Asio.
//
// g++ 12 miscompiles temporaries inside a co_await. So: one co_await a statement, with no lambda,
// braced list or ?: in it or around it, and no coroutine lambda that captures.
template <class T = void>
class [[nodiscard]] Task {
 public:
  using promise_type = detail::TaskPromise<T>;

  explicit Task(std::coroutine_handle<promise_type> frame) : frame_(frame) {}
  Task(Task&& other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (frame_) frame_.destroy();
  }

  // For whoever drives the outermost task: start it, and take its result once it is done.
  void start() { frame_.resume(); }
  bool done() const { return frame_.done(); }
  void resume_when_done(std::coroutine_handle<> caller) { frame_.promise().caller = caller; }
  T result() {
    if (frame_.promise().exception) std::rethrow_exception(frame_.promise().exception);
    return frame_.promise().take();
  }

  bool await_ready() const noexcept { return false; }
  // Starting the task here, not by symmetric transfer, keeps the stack flat in unoptimised builds
  // when a loop awaits many tasks that finish at once.
  bool await_suspend(std::coroutine_handle<> caller) {
    start();
    if (done()) return false;
    resume_when_done(caller);
    return true;
  }
  T await_resume() { return result(); }

 private:
  std::coroutine_handle<promise_type> frame_;
};

// Runs tasks side by side, and ends when all have. The first exception among them is then thrown.
inline Task<> run_together(std::vector<Task<>> tasks) {
  struct Finish {
    Task<>& task;
    bool await_ready() const { return task.done(); }
    void await_suspend(std::coroutine_handle<> caller) const { task.resume_when_done(caller); }
    void await_resume() const {}
  };
  for (Task<>& task : tasks) task.start();
  for (Task<>& task : tasks) {
    Finish finish{task};
    co_await finish;
  }
  for (Task<>& task : tasks) task.result();
}

}  // namespace unrest
