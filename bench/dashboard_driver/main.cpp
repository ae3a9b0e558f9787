// Fills a store for the dashboard's benchmarks, through the store's own interface.
#include <iostream>

#include <fmt/format.h>

#include "bots/reporter/census.hpp"
#include "bots/reporter/stored_report.hpp"
#include "core/random.hpp"
#include "core/text/text.hpp"
#include "generator/strategies/strategy.hpp"
#include "oracle/triage/fault_book.hpp"
#include "store/snapshots.hpp"

namespace unrest {
namespace {

constexpr const char* large_api = "large";
constexpr const char* large_url = "http://api.test";
constexpr std::size_t operation_count = 500;
constexpr std::size_t fields_an_operation = 10;  // each with an oracle
constexpr std::size_t items_an_answer = 20;
constexpr std::size_t samples_an_operation = 50;
constexpr std::size_t causes_an_operation = 2;
constexpr double failing_share = 0.01;
constexpr std::uint64_t exchanges_a_batch = 2000;
constexpr Duration history_length = std::chrono::days(7);

std::string path_at(std::size_t index) {
  return fmt::format("/kind{}", index);
}

Exchange made_up_exchange(Random& random) {
  const std::string path = path_at(random.below(operation_count));
  const int status = random.chance(0.8) ? 200 : random.pick(std::array{400, 404, 422});
  Exchange exchange{
      .producer = "tester",
      .operation = "GET " + path,
      .strategy = std::string(random.pick(all_strategies()).name),
      .validity = status == 200 ? Validity::valid : Validity::invalid,
      .request = {"GET", large_url + path + (random.chance(0.5) ? "?limit=5" : "")},
      .response = {.status = status,
                   .body = std::string(std::size_t{50} << random.below(5), 'x'),
                   .elapsed = std::chrono::milliseconds(4 << random.below(4))},
      .gain = {.coverage = random.chance(0.01) ? 1.0 : 0.0, .novelty = random.chance(0.01) ? 1.0 : 0.0}};
  if (!random.chance(failing_share)) return exchange;
  const std::string message =
      fmt::format("/field{} is null, not a number", random.below(causes_an_operation));
  exchange.failures = {{"response_schema", Severity::error, path + message, message, {exchange.operation}}};
  exchange.steps = {{exchange.request}};
  return exchange;
}

void add_traffic(Store& store, std::uint64_t count, Instant start) {
  Random random(1);
  Census census;
  FaultBook book;
  std::vector<Exchange> segment;
  for (std::uint64_t number = 1; number <= count; ++number) {
    Exchange& exchange = segment.emplace_back(made_up_exchange(random));
    exchange.number = number;
    exchange.time = start + history_length / count * number;
    census.count(exchange);
    book.record(exchange);
    if (number % exchanges_a_batch != 0 && number != count) continue;
    store.journal().append(large_api, segment);
    store.history().add_event(large_api, {exchange.time, event_kind::coverage, "", "TCL2", "",
                                          static_cast<double>(number) / static_cast<double>(count)});
    Batch batch{large_api, "reporter", "tester", number, book.take_news()};
    census.move_into(batch);
    store.commit(batch);
    segment.clear();
  }
}

void add_knowledge(Store& store, Instant start) {
  Json document = {{"openapi", "3.0.3"}, {"info", {{"title", large_api}, {"version", "1"}}}};
  std::vector<Oracle> oracles;
  std::vector<KeptExchange> samples;
  Coverage coverage;
  for (std::size_t index = 0; index < operation_count; ++index) {
    const std::string operation = "GET " + path_at(index);
    document["paths"][path_at(index)]["get"]["responses"]["200"]["description"] = "Some";
    Json item;
    for (std::size_t field = 0; field < fields_an_operation; ++field) {
      const std::string name = fmt::format("field{}", index % 50 * fields_an_operation + field);
      item[name] = "text";
      oracles.push_back({operation, 200,
                         fmt::format("response.all(item, item.{}.matches(\"^[a-z]+$\"))", name),
                         OracleState::trusted, "alphabet", 100 + field});
    }
    samples.insert(samples.end(), samples_an_operation,
                   {operation,
                    {"GET", large_url + path_at(index)},
                    200,
                    {{"Content-Type", "application/json"}},
                    json_text(std::vector(items_an_answer, item))});
    OperationCoverage& covered = coverage.operations.emplace_back(OperationCoverage{operation});
    covered.shares.fill({1, 2});
    covered.gaps.assign(criterion_table.size(), {"status_codes", "status 409", "it was never answered"});
  }
  coverage.shares.fill({operation_count, 2 * operation_count});
  save_document_files(store, large_api, {{"large.json", json_text(document)}});
  save_coverage(store, large_api, start, coverage);
  store.save_mined(large_api, oracles, {});
  store.add_samples(large_api, samples);
}

void fill_large_api(Store& store, std::uint64_t exchanges) {
  const Instant start = std::chrono::floor<Duration>(std::chrono::system_clock::now()) - history_length;
  store.save_target({large_api, "large.json", large_url, Writes::none, start});
  add_traffic(store, exchanges, start);
  add_knowledge(store, start);
  fmt::print("{}\n", store.journal().extent(large_api).exchanges);
}

// From {"API": [{"expression": …, "kind": …}, …], …} on standard input.
void fill_with_candidates(Store& store) {
  const Json apis = Json::parse(std::cin);
  for (const auto& [api, given] : members_of(apis)) {
    std::vector<Oracle> oracles;
    for (const Json& one : given)
      oracles.push_back({.operation = "GET /",
                         .expression = text_member(one, "expression"),
                         .kind = text_member(one, "kind")});
    store.save_target({api});
    store.save_mined(api, oracles, {});
  }
}

}  // namespace
}  // namespace unrest

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::int64_t exchanges = words.size() == 3 ? unrest::parse_integer(words[2]).value_or(0) : 0;
  if (exchanges > 0 && words[0] == "traffic") {
    unrest::fill_large_api(*unrest::open_store(words[1]), static_cast<std::uint64_t>(exchanges));
  } else if (words.size() == 2 && words[0] == "candidates") {
    unrest::fill_with_candidates(*unrest::open_store(words[1]));
  } else {
    fmt::print(stderr, "usage: unrest_dashboard_bench traffic STORE EXCHANGES | candidates STORE\n");
    return 2;
  }
}
