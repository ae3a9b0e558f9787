#include "controller/policy.hpp"

#include "test/support/catch.hpp"

namespace unrest::policy_test {

using namespace std::chrono_literals;

TEST_CASE("A bot that keeps crashing waits ever longer, but not after a kill or a long life") {
  BackOff back_off;
  CHECK(back_off.after_crash(1s, true) == 100ms);
  CHECK_FALSE(back_off.keeps_crashing());
  for (int crash = 0; crash < 100; ++crash) back_off.after_crash(1s, true);
  CHECK(back_off.keeps_crashing());
  CHECK(back_off.after_crash(1s, true) == 60s);
  CHECK(back_off.after_crash(1s, false) == 2s);
  CHECK(back_off.after_crash(1h, true) == 100ms);
  CHECK_FALSE(back_off.keeps_crashing());
}

TEST_CASE("Workers with one roster share it evenly, and give up no more than the others have room for") {
  const Worker first{.id = "1", .roster = "r"};
  const Worker second{.id = "2", .roster = "r"};
  const Worker stranger{.id = "3", .roster = "other"};
  std::vector<BotRecord> bots(5, {.worker = "1"});
  CHECK(room_for_bots(first, 5, {first, stranger}, bots) == 0);
  CHECK(room_for_bots(first, 5, {first, second}, bots) == -2);
  CHECK(room_for_bots(second, 5, {first, second}, bots) == 3);
  bots[0].worker = bots[1].worker = "2";
  CHECK(room_for_bots(first, 5, {first, second}, bots) == 0);
}

}  // namespace unrest::policy_test
