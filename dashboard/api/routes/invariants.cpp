#include <list>

#include "bots/replayer/follow_up.hpp"
#include "core/text/text.hpp"
#include "dashboard/api/routes/routes.hpp"
#include "dashboard/api/trial.hpp"
#include "oracle/expression/predicate.hpp"
#include "oracle/invariants/oracle_set.hpp"
#include "oracle/relations/relation.hpp"
#include "oracle/review/paraphrase.hpp"

namespace unrest::dashboard {
namespace {

struct ListedOracle {
  const std::string* api;
  const review::OracleQuestion* question;
  const review::OracleReview* review;
};

const review::OracleQuestion* find_question(StoreView& view, const std::string& api, const std::string& id) {
  const std::vector<review::OracleQuestion>& questions = view.oracles(api);
  const auto found = std::ranges::find(questions, id, &review::OracleQuestion::id);
  return found == questions.end() ? nullptr : &*found;
}

Oracle stored_oracle(StoreView& view, const std::string& api, const std::string& id) {
  const review::OracleQuestion* question = find_question(view, api, id);
  if (question == nullptr) throw not_found("invariant", id);
  return question->oracle;
}

std::string api_of_oracle(const Inquiry& inquiry) {
  std::vector<Target> targets = inquiry.apis();
  std::erase_if(targets, [&](const Target& target) {
    return find_question(inquiry.view, target.api, inquiry.text("id")) == nullptr;
  });
  if (targets.empty()) throw not_found("invariant", inquiry.text("id"));
  if (targets.size() > 1) throw needs_api();
  return targets.front().api;
}

Json invariant_with_id(StoreView& view, const std::string& api, const std::string& id) {
  const review::OracleReview review = view.oracle_review(api);
  const auto question = std::ranges::find(review.questions(), id, &review::OracleQuestion::id);
  if (question == review.questions().end()) throw not_found("invariant", id);
  return invariant_as_json(api, *question, review);
}

// As it is stored.
Result<std::string> read_expression(const std::string& text) {
  if (is_relation_expression(text)) return read_relation(text);
  const Result<Predicate> predicate = Predicate::parse(text);
  if (!predicate) return predicate.problem();
  return std::string(trim(text));
}

bool knows_operation(StoreView& view, const std::string& api, const std::string& name) {
  if (const Api* document = view.document(api))
    return std::ranges::find(document->headings(), name, &Heading::name) != document->headings().end();
  const std::vector<OperationTotals> totals = view.store().totals(api);
  return std::ranges::find(totals, name, &OperationTotals::operation) != totals.end();
}

Oracle drafted_oracle(const Inquiry& inquiry, const std::string& api) {
  const std::string operation = inquiry.text("operation");
  if (!knows_operation(inquiry.view, api, operation)) throw not_found("operation", operation);
  const Json& status = member(inquiry.body(), "status");
  return {.operation = operation,
          .status = status.is_number() ? static_cast<int>(std::clamp(status.get<double>(), 200.0, 599.0)) : 0,
          .expression = inquiry.text("expression"),
          .state = OracleState::confirmed};
}

}  // namespace

Json invariant_as_json(const std::string& api, const review::OracleQuestion& question,
                       const review::OracleReview& review) {
  Json json = oracle_as_json(question.oracle);
  json.update({{"api", api},
               {"words", review::paraphrase(question.oracle.expression)},
               {"broken", review.is_broken(question)},
               {"likelihood", review.likelihood(question)}});
  return json;
}

void set_oracle_state(const Inquiry& inquiry, const std::string& api, const std::string& id,
                      OracleState state) {
  Oracle oracle = stored_oracle(inquiry.view, api, id);
  oracle.state = state;
  inquiry.view.store().save_verdicts(api, {oracle});
  if (state == OracleState::rejected)
    close_fault(inquiry.view.store(), api, id, "its oracle was rejected", inquiry.now);
}

Json list_invariants(const Inquiry& inquiry) {
  const std::vector<Target> targets = inquiry.apis();
  std::list<review::OracleReview> reviews;
  std::vector<ListedOracle> listed;
  std::map<std::string_view, std::uint64_t> states;
  for (const std::string_view state : oracle_state_names) states[state] = 0;
  for (const Target& target : targets) {
    const review::OracleReview& review = reviews.emplace_back(inquiry.view.oracle_review(target.api));
    for (const review::OracleQuestion& question : review.questions()) {
      const Oracle& oracle = question.oracle;
      if (!inquiry.allows("operation", oracle.operation) ||
          !inquiry.finds({question.id, oracle.operation, oracle.expression, oracle.kind}))
        continue;
      ++states[name_of(oracle.state)];
      if (inquiry.allows("state", name_of(oracle.state))) listed.push_back({&target.api, &question, &review});
    }
  }
  if (inquiry.text("sort") == "doubt") {
    std::vector<std::pair<double, ListedOracle>> ranked;
    ranked.reserve(listed.size());
    for (const ListedOracle& one : listed)
      ranked.emplace_back(is_verdict(one.question->oracle.state) ? 1 : one.review->likelihood(*one.question),
                          one);
    std::ranges::stable_sort(ranked, {}, [](const auto& one) { return one.first; });
    std::ranges::transform(ranked, listed.begin(), [](const auto& one) { return one.second; });
  }
  Json page = inquiry.page("invariants", listed, [](const ListedOracle& one) {
    return invariant_as_json(*one.api, *one.question, *one.review);
  });
  for (const auto& [state, count] : states) page["states"][std::string(state)] = count;
  return page;
}

Json get_invariant(const Inquiry& inquiry) {
  const std::string api = api_of_oracle(inquiry);
  const std::string id = inquiry.text("id");
  Json json = invariant_with_id(inquiry.view, api, id);
  json["trial"] = try_on_samples(inquiry.view, api, stored_oracle(inquiry.view, api, id));
  json["has_fault"] = inquiry.view.store().fault(api, id).has_value();
  return json;
}

Json judge_invariant(const Inquiry& inquiry) {
  const std::string api = api_of_oracle(inquiry);
  const std::optional<OracleState> state = parse_oracle_state(inquiry.text("state"));
  if (!state) throw Refusal(400, "the state must be candidate, trusted, confirmed or rejected");
  set_oracle_state(inquiry, api, inquiry.text("id"), *state);
  return invariant_with_id(inquiry.view, api, inquiry.text("id"));
}

Json write_invariant(const Inquiry& inquiry) {
  const std::string api = inquiry.api_to_change().api;
  Oracle oracle = drafted_oracle(inquiry, api);
  const Result<std::string> expression = read_expression(oracle.expression);
  if (!expression) throw Refusal(400, expression.problem().text());
  oracle.expression = *expression;
  const std::string id = oracle_id(oracle);
  const std::string replaced = inquiry.text("replaces");
  // One that was mined keeps its evidence.
  if (const auto* known = find_question(inquiry.view, api, id);
      known != nullptr && key_of(known->oracle) == key_of(oracle))
    oracle = known->oracle;
  oracle.state = OracleState::confirmed;
  Store& store = inquiry.view.store();
  store.atomically(api, [&] {
    if (!replaced.empty() && replaced != id) set_oracle_state(inquiry, api, replaced, OracleState::rejected);
    store.save_verdicts(api, {oracle});
  });
  return invariant_with_id(inquiry.view, api, id);
}

Json try_invariant(const Inquiry& inquiry) {
  const std::string api = inquiry.api().api;
  const Oracle oracle = drafted_oracle(inquiry, api);
  const Result<std::string> expression = read_expression(oracle.expression);
  return {{"mistake", expression ? Json() : Json(expression.problem().text())},
          {"words", review::paraphrase(oracle.expression)},
          {"trial", expression ? try_on_samples(inquiry.view, api, oracle) : Json()}};
}

}  // namespace unrest::dashboard
