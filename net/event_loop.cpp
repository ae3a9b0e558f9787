#include "net/event_loop.hpp"

#include <algorithm>
#include <csignal>
#include <stdexcept>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include "net/async/wakeup.hpp"

namespace unrest {
namespace {

// Timers count nanoseconds, in which Duration::max() overflows.
constexpr Duration longest_sleep = std::chrono::years(100);

}  // namespace

struct EventLoop::State {
  void await_signal() {
    signals->async_wait([this](const boost::system::error_code& error, int /*signal*/) {
      if (error) return;
      await_signal();
      ++interrupts;
      if (const auto handler = on_interrupt) handler();
      for (const auto& sleeper : sleepers) {
        if (const auto timer = sleeper.lock()) timer->cancel();
      }
    });
  }

  Duration until_multiple_of(Duration length) const {
    if (length <= Duration::zero()) return {};
    return length - std::chrono::floor<Duration>(std::chrono::steady_clock::now() - steady_origin) % length;
  }

  void await_tick() {
    ticker.expires_after(until_multiple_of(period));
    ticker.async_wait([this](const boost::system::error_code& error) {
      if (error || !tick) return;
      await_tick();
      const auto current = tick;  // which may replace itself
      current();
    });
  }

  boost::asio::io_context context{1};
  Instant origin = std::chrono::floor<Duration>(std::chrono::system_clock::now());
  std::chrono::steady_clock::time_point steady_origin = std::chrono::steady_clock::now();

  std::vector<std::weak_ptr<boost::asio::steady_timer>> sleepers;
  std::unique_ptr<boost::asio::signal_set> signals;
  std::function<void()> on_interrupt;
  std::uint64_t interrupts = 0;

  boost::asio::steady_timer ticker{context};
  Duration period{};
  std::function<void()> tick;
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {}
EventLoop::~EventLoop() = default;

Instant EventLoop::now() const {
  return state_->origin +
         std::chrono::floor<Duration>(std::chrono::steady_clock::now() - state_->steady_origin);
}

Duration EventLoop::until_beat(Duration period) const {
  return state_->until_multiple_of(period);
}

Task<bool> EventLoop::sleep(Duration duration) {
  const std::uint64_t interrupts_before = state_->interrupts;
  const auto timer = std::make_shared<boost::asio::steady_timer>(state_->context);
  std::erase_if(state_->sleepers, [](const auto& sleeper) { return sleeper.expired(); });
  state_->sleepers.push_back(timer);
  Wakeup wakeup;
  timer->expires_after(std::clamp(duration, Duration::zero(), longest_sleep));
  timer->async_wait(wakeup.trigger());
  co_await wakeup;
  co_return state_->interrupts == interrupts_before;
}

void EventLoop::on_interrupt(std::function<void()> handler) {
  state_->on_interrupt = std::move(handler);
  if (state_->signals) return;
  state_->signals = std::make_unique<boost::asio::signal_set>(state_->context, SIGINT, SIGTERM);
  state_->await_signal();
}

void EventLoop::every(Duration period, std::function<void()> tick) {
  state_->period = std::min(period, longest_sleep);
  state_->tick = std::move(tick);
  state_->ticker.cancel();
  if (state_->tick) state_->await_tick();
}

void EventLoop::post(std::function<void()> action) {
  boost::asio::post(state_->context, std::move(action));
}

boost::asio::io_context& EventLoop::context() {
  return state_->context;
}

void EventLoop::run_one() {
  if (state_->context.stopped()) state_->context.restart();
  if (state_->context.run_one() == 0) throw std::logic_error("a task waits for something that cannot happen");
}

}  // namespace unrest
