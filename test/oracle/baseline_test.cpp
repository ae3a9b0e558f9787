#include "oracle/triage/baseline.hpp"

#include "core/text/text.hpp"
#include "test/support/catch.hpp"

namespace unrest::baseline_test {

using namespace std::chrono_literals;

const Day today(2031y / 4 / 9);

std::string refusal(const std::string& text) {
  const auto baseline = read_baseline("b.json", text);
  return baseline ? "accepted" : baseline.problem().text();
}

TEST_CASE("A baseline is sorted and keeps what people wrote in it") {
  BaselineEntries baseline = *read_baseline(
      "b.json",
      "\xef\xbb\xbf"
      "format: 1\r\nfaults:\r\n- {id: 0012E456, operation: GET /b, reason: SHOP-7, expires: 2031-04-09}");
  const Fault old{.id = "0012e456", .operations = {"GET /b"}};
  CHECK(add_to_baseline(baseline,
                        {old, {.id = "ffffffff", .check = "relation", .operations = {"PUT /a", "GET /a"}}}) ==
        1);
  CHECK(write_baseline(baseline) == R"({
  "format": 1,
  "faults": [
    {"id": "ffffffff", "check": "relation", "operation": "GET /a"},
    {"id": "0012e456", "operation": "GET /b", "reason": "SHOP-7", "expires": "2031-04-09"}
  ]
}
)");
  CHECK(excuse_for(old, baseline, {}, today) == "in the baseline until 2031-04-09: SHOP-7");
  CHECK_FALSE(excuse_for(old, baseline, {}, today + std::chrono::days(1)));
  CHECK(refusal(write_baseline({})) == "accepted");
}

TEST_CASE("A faulty baseline is refused at its place") {
  CHECK(contains(refusal(R"({"format": 2, "faults": []})"), "upgrade Unrest"));
  CHECK(contains(refusal(R"({"format": 1, "faults": [], "requests": 7})"), "not a baseline"));
  CHECK(refusal("format: 1\nfaults:\n- {id: 12}").starts_with("b.json:3:4: the entry has no fault id"));
  CHECK(
      contains(refusal("format: 1\nfaults: [{id: 0012e456, expirs: 2031-04-09}]"), "did you mean expires?"));
  CHECK(contains(refusal("format: 1\nfaults: [{id: 0012e456, expires: 01/02/2031}]"), "not a date"));
}

TEST_CASE("Ignoring one operation does not hide a fault that others have too") {
  const Waiver first{.operations = {"GET /a"}, .reason = "old"};
  const Waiver second{.operations = {"PUT /a"}, .reason = "old"};
  const Fault shared{.check = "server_error", .operations = {"GET /a", "PUT /a"}};
  CHECK_FALSE(excuse_for(shared, {}, {first}, today));
  CHECK(excuse_for(shared, {}, {first, second}, today) == "ignored: old");
  CHECK(excuse_for({.check = "update_not_visible", .operations = shared.operations}, {}, {second}, today));
}

}  // namespace unrest::baseline_test
