#include "core/time.hpp"

#include "test/support/catch.hpp"

namespace unrest::time_test {

using namespace std::chrono_literals;

TEST_CASE("A duration is seconds unless it has a unit") {
  CHECK(parse_duration("90") == Duration(90s));
  CHECK(parse_duration("1.5 M") == Duration(90s));
  CHECK(parse_duration("250ms") == Duration(250ms));
  for (const char* text : {"", "s", "-1", "1.2.3", "5 weeks", "3651d", "99999999999999999999"})
    CHECK_FALSE(parse_duration(text));
}

TEST_CASE("A rate is shown as it was given") {
  for (const char* text : {"20/s", "0.5/m", "1000/h", "none"})
    CHECK(describe_rate(parse_rate(text).value()) == text);
  for (const char* text : {"20", "0/s", "-1/s", "/s", "20/week"}) CHECK_FALSE(parse_rate(text));
}

TEST_CASE("Durations and moments are written for people") {
  CHECK(describe_duration(250ms) == "250 ms");
  CHECK(describe_duration(4200ms) == "4.2 s");
  CHECK(describe_duration(185s) == "3 min 5 s");
  CHECK(format_date_time(Day(2032y / 2 / 29) + 12h + 5min + 999ms) == "2032-02-29T12:05:00Z");
  CHECK(format_date_time(Instant() - 1s) == "1969-12-31T23:59:59Z");
}

}  // namespace unrest::time_test
