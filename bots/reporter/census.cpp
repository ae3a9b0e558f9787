#include "bots/reporter/census.hpp"

#include <algorithm>
#include <utility>

#include "core/text/text.hpp"

namespace unrest {
namespace {

// Of text that starts as a JSON object. It only counts colons, since parsing each body again would cost more
// than all the rest of the reporter's work.
int count_members(std::string_view text) {
  if (!text.starts_with('{')) return text.empty() ? 0 : 1;
  int members = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') quoted = !quoted;
    if (quoted) {
      at += c == '\\' ? 1 : 0;
      continue;
    }
    depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    members += c == ':' && depth == 1 ? 1 : 0;
  }
  return members;
}

int count_inputs(const Request& request) {
  const std::string_view query = cut(request.url, "?").second;
  const int in_query = query.empty() ? 0 : 1 + static_cast<int>(std::ranges::count(query, '&'));
  return std::min(in_query + (request.body ? count_members(*request.body) : 0), most_inputs_told_apart);
}

}  // namespace

void Census::count(const Exchange& exchange) {
  const Response& response = exchange.response;
  periods_[exchange.time - exchange.time.time_since_epoch() % resolutions.front().span].count(exchange);
  if (exchange.operation.empty()) return;

  const std::uint64_t requests = exchange.addendum == Addendum::none ? 1 : 0;
  OperationTotals& totals = totals_[exchange.operation];
  totals.requests += requests;
  totals.successes += response.succeeded() ? requests : 0;
  if (response.trouble == Trouble::outage) return;

  Cell& cell = cells_[{exchange.operation, exchange.strategy, static_cast<int>(exchange.validity),
                       response.status, latency_class(response.elapsed), size_class(response.body.size()),
                       count_inputs(exchange.request)}];
  cell.tests += requests;
  cell.failures += !exchange.failures.empty() && exchange.addendum != Addendum::further_failure ? 1 : 0;
  cell.new_coverage += exchange.gain.coverage > 0 ? requests : 0;
  cell.new_faults += exchange.gain.faults > 0 ? requests : 0;
  cell.novelties += exchange.gain.novelty > 0 ? requests : 0;
}

void Census::move_into(Batch& batch) {
  for (const auto& [operation, totals] : std::exchange(totals_, {}))
    batch.totals.push_back({operation, totals.requests, totals.successes});
  for (const auto& [start, flux] : std::exchange(periods_, {})) batch.periods.push_back({start, flux});
  for (auto& [key, cell] : std::exchange(cells_, {})) {
    std::tie(cell.operation, cell.strategy, cell.validity, cell.status, cell.latency, cell.size,
             cell.inputs) = key;
    batch.cells.push_back(std::move(cell));
  }
}

}  // namespace unrest
