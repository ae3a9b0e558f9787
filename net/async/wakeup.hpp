#pragma once

#include <coroutine>
#include <memory>
#include <utility>

namespace unrest {

// The bridge from callbacks to coroutines: awaiting it suspends until one of its triggers is called.
// Later calls do nothing, and neither do those that outlive it, so several events may race for it and
// a waiting task may be destroyed.
class Wakeup {
 public:
  class Trigger {
   public:
    explicit Trigger(const std::shared_ptr<std::coroutine_handle<>>& waiter) : waiter_(waiter) {}

    bool expired() const { return waiter_.expired(); }
    void operator()(const auto&... /*outcome*/) const {
      const auto waiter = waiter_.lock();
      if (waiter && *waiter) std::exchange(*waiter, {}).resume();
    }

   private:
    std::weak_ptr<std::coroutine_handle<>> waiter_;
  };

  Trigger trigger() const { return Trigger(waiter_); }

  bool await_ready() const noexcept { return false; }
  void await_suspend(std::coroutine_handle<> waiter) const noexcept { *waiter_ = waiter; }
  void await_resume() const noexcept {}

 private:
  std::shared_ptr<std::coroutine_handle<>> waiter_ = std::make_shared<std::coroutine_handle<>>();
};

}  // namespace unrest
