// Groups made-up failures into faults, and prints how many faults came of it and in how many seconds.
#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/checks/check.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

constexpr std::size_t answer_padding = 800;
constexpr std::uint64_t operations_a_cause = 3;

// A word of its own for each number.
std::string word_for(std::uint64_t number) {
  std::string word = "ko";
  for (; number > 0; number /= 10) word += std::string(1, "hjklmnprst"[number % 10]) + "u";
  return word + "x";
}

// A crash whose text holds a time, an id and an input. The checks find its cause.
Exchange failed_exchange(std::uint64_t number, std::uint64_t causes, const CheckSet& checks) {
  const std::uint64_t cause = number % causes;
  const std::uint64_t kind = cause + number / causes % operations_a_cause;
  Operation operation;
  operation.path = fmt::format("/kind{}/{{id}}", kind);
  operation.name = "PUT " + operation.path;
  const Json body = {{"name", word_for(causes + number)}};
  const Request request{"PUT", fmt::format("http://api.test/kind{}/{}", kind, number), {}, json_text(body)};
  const Json error = {{"message", fmt::format("cannot save {} after {} ms: ledger {} refuses {}", number,
                                              number % 97, word_for(cause), text_member(body, "name"))},
                      {"padding", std::string(answer_padding, 'x')}};
  Exchange exchange{.response = {.status = 500, .body = json_text(error)}, .steps = {{request}, {request}}};
  const Verdict verdict{.values = {{"body", body}}};
  exchange.failures = checks.judge({operation, request, verdict, exchange.response, ParsedJson()}).failures;
  return exchange;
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
  const unrest::CheckSet checks = *unrest::CheckSet::select({"server_error"}, {});
  unrest::FaultBook book;
  // From the last, so that later evidence is shorter and keeps replacing what is held.
  for (auto number = static_cast<std::uint64_t>(*failures); number-- > 0;)
    book.record(unrest::failed_exchange(number, static_cast<std::uint64_t>(*causes), checks));
  const std::size_t faults = book.faults().size();
  fmt::print("{} {:.2f}\n", faults,
             std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
