// Groups made-up failures into faults, and prints how many faults came of it and in how many seconds.
#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

constexpr std::size_t answer_bytes = 1000;
constexpr std::uint64_t operations_a_cause = 3;

Exchange failed_exchange(std::uint64_t number, std::uint64_t causes) {
  const std::uint64_t cause = number % causes;
  const std::string operation =
      fmt::format("PUT /kind{}/{{id}}", cause + number / causes % operations_a_cause);
  const Request request{"PUT",
                        fmt::format("http://api.test/kind{}/{}", cause, number),
                        {},
                        fmt::format(R"({{"name": "thing {}"}})", number)};
  return {.response = {.status = 200, .body = std::string(answer_bytes, 'x')},
          .failures = {{"response_schema",
                        Severity::error,
                        fmt::format("#/components/schemas/Kind{} type", cause),
                        fmt::format("in a 200, /id is {}, not a string", number),
                        {operation}}},
          .steps = {{request}, {request}}};
}

}  // namespace
}  // namespace unrest

int main(int argc, char** argv) {
  const auto failures = argc == 3 ? unrest::parse_integer(argv[1]) : std::nullopt;
  const auto causes = argc == 3 ? unrest::parse_integer(argv[2]) : std::nullopt;
  if (!failures || !causes || *failures < 0 || *causes < 1) {
    fmt::print(stderr, "usage: unrest_grouping_bench FAILURES CAUSES\n");
    return 2;
  }
  const auto start = std::chrono::steady_clock::now();
  unrest::FaultBook book;
  // From the last, so that later evidence is shorter and keeps replacing what is held.
  for (auto number = static_cast<std::uint64_t>(*failures); number-- > 0;)
    book.record(unrest::failed_exchange(number, static_cast<std::uint64_t>(*causes)));
  const std::size_t faults = book.faults().size();
  fmt::print("{} {:.2f}\n", faults,
             std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
