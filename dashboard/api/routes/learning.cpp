#include "dashboard/api/routes/routes.hpp"
#include "generator/strategies/strategy.hpp"
#include "store/snapshots.hpp"

namespace unrest::dashboard {
namespace {

Json as_it_is(const Json& item) {
  return item;
}

}  // namespace

Json gains_as_json(const Cell& cell) {
  return {{"tests", cell.tests},
          {"failures", cell.failures},
          {"new_coverage", cell.new_coverage},
          {"new_faults", cell.new_faults},
          {"novelties", cell.novelties}};
}

Json list_rules(const Inquiry& inquiry) {
  std::vector<Json> rules;
  for (const Target& target : inquiry.apis()) {
    // A monitor's testers publish theirs, and a run of `fuzz` leaves its own in its report.
    std::set<std::pair<std::string, std::string>> learned;
    for (const auto& found :
         {load_rules(inquiry.view.store(), target.api), inquiry.view.last_run(target).dependencies}) {
      for (const auto& [operation, rule] : found) learned.emplace(operation, rule);
    }
    for (const auto& [operation, rule] : learned)
      rules.push_back({{"api", target.api}, {"operation", operation}, {"rule", rule}});
  }
  return inquiry.page("rules", rules, as_it_is);
}

Json list_strategies(const Inquiry& inquiry) {
  std::vector<Json> strategies;
  for (const Target& target : inquiry.apis()) {
    for (const Cell& cell : inquiry.view.store().history().cells(target.api, {Feature::strategy})) {
      const auto known = std::ranges::find(all_strategies(), cell.strategy, &Strategy::name);
      strategies.emplace_back(gains_as_json(cell))
          .update({{"api", target.api},
                   {"name", cell.strategy},
                   {"summary", known == all_strategies().end() ? Json() : Json(known->summary)}});
    }
  }
  return inquiry.page("strategies", strategies, as_it_is);
}

}  // namespace unrest::dashboard
