#include "net/pacing/paced_transport.hpp"

#include "test/net/simulated_clock.hpp"
#include "test/support/catch.hpp"

namespace unrest::paced_transport_test {

using namespace std::chrono_literals;

// Stands at the far end of a paced transport, and notes who came when.
struct Bench final : Transport {
  explicit Bench(Rate rate = {}) : limiter(rate) {}

  Task<Response> send(Request request) override {
    times.push_back(clock.now());
    senders += request.method;
    co_return answer;
  }

  Task<> work(std::string name, int count) {
    const Request request{.method = std::move(name)};
    while (count-- > 0) {
      const Response response = co_await paced.send(request);
      if (response.trouble == Trouble::cancelled) ++cancelled;
    }
  }

  void run_three_workers(int count_each) {
    std::vector<Task<>> workers;
    for (const char* name : {"a", "b", "c"}) workers.push_back(work(name, count_each));
    clock.run(run_together(std::move(workers)));
  }

  // How long the next request is held back.
  Duration hold_after(int status, Headers headers = {}) {
    answer = {.status = status, .headers = std::move(headers)};
    CHECK(clock.run(paced.send({})).status == status);
    return limiter.try_acquire(clock.now());
  }

  test::SimulatedClock clock;
  LocalRateLimiter limiter;
  PacedTransport paced{*this, limiter, clock};
  Response answer{.status = 200};
  std::vector<Instant> times;
  std::string senders;
  int cancelled = 0;
};

TEST_CASE("Late timers neither lower the rate nor cause a burst") {
  Bench bench({.count = 200});
  bench.clock.lateness = 2ms;
  bench.run_three_workers(200);
  const double rate = 599 / in_seconds(bench.times.back() - bench.times.front());
  CHECK(rate > 198);
  CHECK(rate <= 200);
  for (std::size_t at = 201; at < bench.times.size(); ++at)
    REQUIRE(bench.times[at] - bench.times[at - 201] >= 1s);
}

TEST_CASE("Turns are not saved up while nobody asks") {
  LocalRateLimiter limiter({.count = 30, .period = 1min});
  CHECK(limiter.try_acquire(Instant(1h)) == 0s);
  CHECK(limiter.try_acquire(Instant(1h + 3s)) == 0s);
  CHECK(limiter.try_acquire(Instant(1h + 3s)) == 2s);
}

TEST_CASE("Waiting workers all get their turns") {
  Bench bench({.count = 10});
  bench.run_three_workers(30);
  const std::string first_third = bench.senders.substr(0, 30);
  for (const char name : {'a', 'b', 'c'}) CHECK(std::ranges::count(first_third, name) >= 8);
}

TEST_CASE("Retry-After holds requests back on 429 and 503 only") {
  CHECK(Bench().hold_after(429, {{"Retry-After", "7"}}) == 7s);
  CHECK(Bench().hold_after(503, {{"retry-after", "0.5"}}) == 500ms);
  CHECK(Bench().hold_after(429, {{"Retry-After", "99999999999999999999999"}}) == 5min);
  for (const char* date :
       {"Tue, 01 Jan 2030 00:00:09 GMT", "Tuesday, 01-Jan-30 00:00:09 GMT", "Tue Jan  1 00:00:09 2030"}) {
    CHECK(Bench().hold_after(429, {{"Retry-After", date}}) == 9s);
    CHECK(Bench().hold_after(429, {{"Retry-After", date}, {"Date", "Tue, 01 Jan 2030 00:00:05 GMT"}}) == 4s);
  }
  for (const char* useless : {"0", "-3", "soon", "nan"})
    CHECK(Bench().hold_after(429, {{"Retry-After", useless}}) == 100ms);
  CHECK(Bench().hold_after(503) == 0s);
  CHECK(Bench().hold_after(202, {{"Retry-After", "7"}}) == 0s);
}

TEST_CASE("A bare 429 doubles the wait until another answer comes") {
  Bench bench;
  for (const Duration wait : {100ms, 200ms, 400ms, 800ms, 1600ms, 3200ms, 5000ms, 5000ms})
    CHECK(bench.hold_after(429) == wait);
  CHECK(bench.hold_after(400) == 0s);
  CHECK(bench.hold_after(429) == 100ms);
}

TEST_CASE("An interrupt cancels everyone who waits for a turn but nobody later") {
  Bench bench;
  bench.hold_after(429, {{"Retry-After", "60"}});
  bench.clock.interrupt_next_sleep = true;
  bench.run_three_workers(1);
  CHECK(bench.cancelled == 3);
  CHECK(bench.clock.run(bench.paced.send({})).trouble == Trouble::none);
}

TEST_CASE("Nobody waits for a turn that comes after the deadline") {
  Bench bench({.count = 1});
  const Instant start = bench.clock.now();
  bench.paced.set_deadline(start + 1500ms);
  bench.run_three_workers(1);
  CHECK(bench.cancelled == 1);
  CHECK(bench.clock.now() == start + 1s);
}

}  // namespace unrest::paced_transport_test
