#include "oracle/triage/fault_book.hpp"

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text/text.hpp"
#include "oracle/checks/check.hpp"

namespace unrest {
namespace {

// Evidence that is sure to repeat beats shorter evidence; then fewer steps win, then a valid request, then
// fewer bytes.
std::size_t evidence_cost(const Exchange& exchange) {
  std::size_t cost =
      (exchange.steps_complete ? 0 : 100'000) + (exchange.validity == Validity::valid ? 0 : 900);
  for (const Step& step : exchange.steps) {
    cost += 1000 + step.request.url.size() + step.request.body.value_or("").size();
    for (const auto& [name, value] : step.request.headers) cost += value.size();
  }
  return cost;
}

}  // namespace

bool breaks_oracle(const Fault& fault) {
  return is_one_of(fault.check, {"invariant", "relation"});
}

std::string fault_id(const Failure& failure) {
  return fmt::format("{:08x}", Random(stable_hash(failure.check + "\n" + failure.cause)).bits() >> 32);
}

void FaultBook::record(const Exchange& exchange) {
  for (const Failure& failure : exchange.failures) {
    const std::string id = fault_id(failure);
    if (entries_.size() >= max_faults && !entries_.contains(id)) continue;
    Entry& entry = entries_[id];
    Fault& fault = entry.fault;
    const bool first = fault.count++ == 0;
    if (first)
      fault = {.id = id,
               .check = failure.check,
               .severity = failure.severity,
               .count = 1,
               .first_seen = exchange.time};
    fault.last_seen = exchange.time;
    for (const std::string& operation : failure.operations) add_once(fault.operations, operation);

    if (first) fault.fuller_steps = exchange.fuller_steps;

    const std::size_t cost = evidence_cost(exchange);
    if (!first && std::pair(failure.severity, entry.cost) <= std::pair(fault.severity, cost)) continue;
    entry.cost = cost;
    fault.severity = failure.severity;
    fault.message = failure.message;
    fault.steps = exchange.steps;
    fault.status = exchange.response.status;
    fault.answer = shorten(exchange.response.body, longest_kept_answer);
    // The operations that the evidence shows come first.
    std::ranges::stable_partition(fault.operations,
                                  [&](const std::string& name) { return has(failure.operations, name); });
  }
}

std::size_t FaultBook::count(Severity severity) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      entries_, [&](const auto& entry) { return entry.second.fault.severity == severity; }));
}

std::vector<Fault> FaultBook::faults() const {
  std::vector<Fault> faults;
  faults.reserve(entries_.size());
  for (const auto& [id, entry] : entries_) faults.push_back(entry.fault);
  std::ranges::stable_sort(faults, {}, [](const Fault& fault) {
    const auto row = std::ranges::find(all_checks(), fault.check, &Check::name) - all_checks().begin();
    return std::tuple(fault.severity != Severity::error, row, std::string_view(fault.operations.front()));
  });
  return faults;
}

std::vector<Fault> FaultBook::take_news() {
  std::vector<Fault> news;
  for (auto& [id, entry] : entries_) {
    if (entry.fault.count == entry.taken) continue;
    news.emplace_back(entry.fault).count -= entry.taken;
    entry.taken = entry.fault.count;
  }
  return news;
}

}  // namespace unrest
