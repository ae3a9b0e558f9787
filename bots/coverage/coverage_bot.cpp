#include "bots/coverage/coverage_bot.hpp"

#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_calls_an_operation = 60;
// The calls end up in a file that people read.
constexpr std::size_t largest_covering_request = 4000;

// A conflict or a rate limit comes from what other requests did, and a 5xx is a fault.
bool is_fit_to_repeat(const Exchange& exchange) {
  const Request& request = exchange.request;
  const std::size_t size = request.url.size() + (request.body ? request.body->size() : 0);
  return exchange.response.status < 500 && !has(std::array{408, 409, 429}, exchange.response.status) &&
         size <= largest_covering_request;
}

}  // namespace

bool CoverageBot::wants_steps(const Exchange& exchange) {
  const Kept& kept = kept_[exchange.operation];
  return is_fit_to_repeat(exchange) && kept.calls.size() < most_calls_an_operation &&
         std::ranges::any_of(
             meter_.covered_by(exchange),
             [&](std::size_t item) { return !kept.calls_by_item.contains(item); });
}

void CoverageBot::consume(const Exchange& exchange) {
  // A faulty answer must not become what a test expects.
  if (!exchange.steps.empty() && exchange.steps_complete && exchange.failures.empty() &&
      wants_steps(exchange)) {
    Kept& kept = kept_[exchange.operation];
    kept.calls.emplace_back(CoveringCall{exchange.operation, exchange.steps, exchange.response.status},
                            meter_.covered_by(exchange));
    for (const std::size_t item : kept.calls.back().second) ++kept.calls_by_item[item];
  }
  meter_.record(exchange);
}

std::vector<CoveringCall> CoverageBot::covering_calls() const {
  std::vector<CoveringCall> needed;
  for (const auto& [operation, kept] : kept_) {
    std::map<std::size_t, std::size_t> holders = kept.calls_by_item;
    for (const auto& [call, items] : kept.calls) {
      if (std::ranges::any_of(items, [&](std::size_t item) { return holders[item] == 1; })) {
        needed.push_back(call);
      } else {
        for (const std::size_t item : items) --holders[item];
      }
    }
  }
  return needed;
}

}  // namespace unrest
