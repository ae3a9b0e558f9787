#include "bots/tester/comparer.hpp"

#include "core/text/text.hpp"

namespace unrest {
namespace {

// Of all other requests, one in so many may be matched by one for relations.
constexpr std::uint64_t requests_to_one_comparison = 9;
// A round waits for the slowest worker, so rounds grow rarer as a run goes on.
constexpr std::uint64_t least_round_gap = 200;  // requests
constexpr std::uint64_t greatest_round_gap = 5000;
constexpr int visits_a_round = 6;
constexpr int cost_of_barren_visit = 3;

std::optional<ListPlan> plan_list(const Operation& operation, const Session& session) {
  const Part& part = session.world.model.part_of(operation);
  ListPlan plan{.operation = &operation, .controls = controls_of(operation)};
  if (!part.yields.empty() && part.yields.front().evidence != Evidence::own_path)
    plan.kind = part.yields.front().kind;
  const bool readable = plan.kind != nullptr && session.tests(plan.kind->reader) &&
                        plan.kind->reader != &operation &&
                        (plan.kind->parent == nullptr || plan.kind->parent == part.subject);
  if (readable) plan.reader = plan.kind->reader;
  const bool lists = plan.controls.paging || !plan.controls.sorts.empty() || readable ||
                     (!part.on_item && !plan.controls.filters.empty());
  return operation.method == "GET" && lists ? std::optional(std::move(plan)) : std::nullopt;
}

}  // namespace

Comparer::Comparer(Session& session, RelationBook& book)
    : session_(session), book_(book), next_round_(least_round_gap) {
  const TesterSettings& settings = session.settings;
  if (!has(settings.strategies, &strategy_named("stateful")) || !settings.checks.includes(relation_kind) ||
      settings.mode == Mode::negative)
    return;
  for (const Operation* operation : settings.operations) {
    if (auto plan = plan_list(*operation, session)) lists_.push_back({.plan = std::move(*plan)});
  }
}

Task<> Comparer::run_round() {
  const std::uint64_t start = session_.sent();
  const std::uint64_t allowance = (start - spent_) / requests_to_one_comparison;
  round_end_ = start + allowance - std::min(allowance, spent_);
  for (Rota& list : lists_)
    list.visits_left = session_.standing_of(*list.plan.operation).successes > 0 ? visits_a_round : 0;
  std::vector<Task<>> workers;
  workers.reserve(session_.settings.workers);
  for (std::size_t i = 0; i < session_.settings.workers; ++i) workers.push_back(work());
  co_await run_together(std::move(workers));
  spent_ += session_.sent() - start;
  next_round_ = session_.sent() + std::clamp(session_.sent() / 4, least_round_gap, greatest_round_gap);
}

// The least burdened. A list of resources that we have never seen is likely to be empty.
Comparer::Rota* Comparer::choose() {
  const auto place = [&](const Rota& list) {
    const bool promising =
        list.plan.kind != nullptr && !session_.inventory.things_of(*list.plan.kind).empty();
    return list.burden + (promising ? 0 : cost_of_barren_visit);
  };
  Rota* chosen = nullptr;
  for (Rota& list : lists_) {
    if (list.visits_left > 0 && !list.busy && (chosen == nullptr || place(list) < place(*chosen)))
      chosen = &list;
  }
  return chosen;
}

Task<> Comparer::work() {
  while (session_.sent() < round_end_ && !session_.exhausted()) {
    Rota* list = choose();
    if (list == nullptr) co_return;
    list->busy = true;
    ListVisit visit(session_, book_, list->plan);
    const bool fruitful = co_await visit.run();
    const int cost = fruitful ? 1 : cost_of_barren_visit;
    // A short budget is better spent on trusting a few relations than on trying each once.
    const bool earns_trust = fruitful && ++list->fruitful_visits < RelationBook::trials_for_trust;
    list->burden += earns_trust ? 0 : static_cast<std::uint64_t>(cost);
    list->visits_left -= cost;
    list->busy = false;
  }
}

}  // namespace unrest
