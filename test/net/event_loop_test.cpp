#include "net/event_loop.hpp"

#include <csignal>
#include <stdexcept>

#include "test/support/catch.hpp"

namespace unrest::event_loop_test {

using namespace std::chrono_literals;

Task<> nap(EventLoop& loop, Duration duration, std::vector<std::string>& log, std::string name) {
  const bool slept = co_await loop.sleep(duration);
  log.push_back(slept ? name : name + " interrupted");
}

TEST_CASE("Sleeps overlap and last at least as long as asked") {
  EventLoop loop;
  std::vector<std::string> log;
  std::vector<Task<>> naps;
  naps.push_back(nap(loop, -1s, log, "none"));
  naps.push_back(nap(loop, 20ms, log, "short"));
  const Instant start = loop.now();
  loop.run(run_together(std::move(naps)));
  CHECK(log == std::vector<std::string>{"none", "short"});
  CHECK(loop.now() - start >= 20ms);
}

TEST_CASE("An interrupt calls the handler and ends the sleeps in progress but no later one") {
  for (const int signal : {SIGINT, SIGTERM}) {
    EventLoop loop;
    std::vector<std::string> log;
    loop.on_interrupt([&] { log.emplace_back("handler"); });
    loop.post([signal] { std::raise(signal); });
    std::vector<Task<>> naps;
    naps.push_back(nap(loop, 1h, log, "nap"));
    naps.push_back(nap(loop, Duration::max(), log, "nap"));
    loop.run(run_together(std::move(naps)));
    CHECK(log == std::vector<std::string>{"handler", "nap interrupted", "nap interrupted"});
    CHECK(loop.run(loop.sleep(1ms)));
  }
}

TEST_CASE("A tick repeats until it is stopped and the loop survives one that throws") {
  EventLoop loop;
  int ticks = 0;
  loop.every(1ms, [&] {
    if (++ticks < 3) return;
    loop.every({}, nullptr);
    throw std::runtime_error("planted");
  });
  CHECK_THROWS_AS(loop.run(loop.sleep(1h)), std::runtime_error);
  CHECK(loop.run(loop.sleep(10ms)));
  CHECK(ticks == 3);
}

}  // namespace unrest::event_loop_test
