#include "core/async/task.hpp"

#include <stdexcept>

#include "test/support/catch.hpp"

namespace unrest::task_test {

// Holds a coroutine until the test lets it go.
struct Gate : std::suspend_always {
  std::coroutine_handle<> waiting;
  void await_suspend(std::coroutine_handle<> coroutine) { waiting = coroutine; }
};

Task<int> one() {
  co_return 1;
}

Task<int> count_to(int limit) {
  int count = 0;
  while (count < limit) {
    const int step = co_await one();
    count += step;
  }
  co_return count;
}

Task<> pass(Gate* gate, bool throws) {
  Gate& held = *gate;
  co_await held;
  if (throws) throw std::runtime_error("planted");
}

TEST_CASE("A task starts when asked and awaits many others on a flat stack") {
  Task<int> task = count_to(100'000);
  CHECK_FALSE(task.done());
  task.start();
  REQUIRE(task.done());
  CHECK(task.result() == 100'000);
}

TEST_CASE("Tasks run together all end before an exception among them is thrown") {
  Gate first;
  Gate second;
  std::vector<Task<>> tasks;
  tasks.push_back(pass(&first, true));
  tasks.push_back(pass(&second, false));
  Task<> both = run_together(std::move(tasks));
  both.start();
  REQUIRE((first.waiting && second.waiting));
  first.waiting.resume();
  CHECK_FALSE(both.done());
  second.waiting.resume();
  REQUIRE(both.done());
  CHECK_THROWS_AS(both.result(), std::runtime_error);
}

}  // namespace unrest::task_test
