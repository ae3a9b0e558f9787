#pragma once

#include "store/store.hpp"

namespace unrest::store_test {

using namespace std::chrono_literals;
using namespace std::string_literals;

// What test/store/format_1.sql holds.
inline Target sample_target(const std::string& api = "shop") {
  return {api, "openapi.yaml", "http://shop.test", Writes::own, Instant(1s)};
}

inline Fault sample_fault(const std::string& id = "9f3c21ab") {
  return {
      .id = id,
      .check = "server_error",
      .severity = Severity::warning,
      .operations = {"POST /pets"},
      .message = "it broke",
      .count = 3,
      .steps = {{{"POST", "http://shop.test/pets", {{"Accept", "*/*"}}, "\xff\0"s}, {{"PET", "/id", "4"}}}},
      .status = 500,
      .answer = "oops",
      .first_seen = Instant(1s),
      .last_seen = Instant(2s)};
}

inline LedgerEntry sample_entry(const std::string& id = "e2") {
  return {.id = id,
          .parent = "e1",
          .order = 2,
          .operation = "POST /pets",
          .base_url = "http://shop.test",
          .user = "alice",
          .marker = "unrest-1",
          .marked_fields = {"name"},
          .located = true,
          .answered = true,
          .removal = {"DELETE", "http://shop.test/pets/4"},
          .read_url = "http://shop.test/pets/4",
          .fingerprint = {{"/name", "unrest-1"}},
          .list_urls = {"http://shop.test/pets"},
          .key_pointers = {"/id"},
          .removal_pattern = {"DELETE", "http://shop.test/pets/${0}"}};
}

inline Batch sample_batch(std::uint64_t position, const std::string& producer = "steady") {
  return {"shop", "reporter", producer, position, {sample_fault()}, {{"POST /pets", 10, 8}}};
}

// What test/store/format_2.sql adds.
inline Oracle sample_oracle(const std::string& expression = "response.id >= 1",
                            OracleState state = OracleState::trusted) {
  return {"POST /pets", 201, expression, state, "bound", 40, 3};
}

inline KeptExchange sample_exchange(const std::string& operation = "POST /pets",
                                    const std::string& body = "\xff\0"s) {
  return {operation, {"POST", "http://shop.test/pets", {}, "{}"}, 201, {{"ETag", "1"}}, body};
}

// What the fixtures of format 3 add.
inline std::vector<Exchange> sample_segment(std::uint64_t first, std::size_t count = 1,
                                            const std::string& producer = "steady") {
  std::vector<Exchange> exchanges;
  for (std::uint64_t number = first; exchanges.size() < count; ++number) {
    exchanges.push_back({.producer = producer,
                         .number = number,
                         .time = Instant(std::chrono::seconds(number)),
                         .operation = "POST /pets",
                         .request = {"POST", "http://shop.test/pets", {}, "{}"},
                         .response = {.status = 201, .body = "\xff\0"s}});
  }
  return exchanges;
}

inline Period sample_period(Duration start = 10s) {
  return {Instant(start), {.requests = 10, .successes = 8, .latencies = {1, 9}}};
}

inline Cell sample_cell(const std::string& operation = "POST /pets", int status = 201,
                        std::uint64_t tests = 10) {
  return {operation, "random", 1, status, 2, 3, 4, tests, 5, 6, 7, 8};
}

inline Event sample_event(const std::string& subject = "api", const std::string& what = "down") {
  return {Instant(3s), event_kind::health, subject, what, "no answer", -0.25};
}

inline Letter sample_letter(const std::string& key = "k1") {
  return {"webhook", key, "{}", Instant(4s), Instant(5s), 2};
}

}  // namespace unrest::store_test
