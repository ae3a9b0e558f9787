#include "core/findings/waiver.hpp"
#include "core/text/text.hpp"
#include "dashboard/api/routes/routes.hpp"

namespace unrest::dashboard {
namespace {

constexpr std::size_t most_questions = 10;
// They come first, since they are about what is failing now, but must not crowd out the invariants.
constexpr std::size_t most_pair_questions = 2;

Json pair_as_json(const Inquiry& inquiry, const Target& target, const review::PairQuestion& pair,
                  const review::FaultGroups& groups) {
  Json faults = Json::array();
  for (const Fault* head : {pair.first, pair.second}) {
    const Fault fault = inquiry.view.store().fault(target.api, head->id).value_or(*head);
    faults.push_back(fault_in_full(inquiry.view, target, fault, groups));
  }
  return {{"id", pair.id()},
          {"api", target.api},
          {"kind", "grouping"},
          {"likelihood", pair.likelihood},
          {"likenesses", pair.likenesses},
          {"faults", std::move(faults)}};
}

std::vector<Json> questions_about(const Inquiry& inquiry, const Target& target) {
  const ReviewNotes notes = inquiry.view.review_notes(target.api);
  const std::set<std::string> skipped(notes.skipped.begin(), notes.skipped.end());
  const std::vector<Fault> heads = inquiry.view.store().fault_heads(target.api);
  const review::FaultGroups groups(notes.pairings);
  std::vector<Json> questions;
  for (const auto& pair : review::choose_pairs(heads, notes.pairings, skipped, most_pair_questions))
    questions.push_back(pair_as_json(inquiry, target, pair, groups));

  const review::OracleReview review(inquiry.view.oracles(target.api), heads);
  for (const auto* question : review.choose(most_questions - questions.size(), skipped)) {
    questions.push_back({{"id", question->id},
                         {"api", target.api},
                         {"kind", "invariant"},
                         {"likelihood", review.likelihood(*question)},
                         {"similar", review.count_similar(*question)},
                         {"invariant", invariant_as_json(target.api, *question, review)}});
  }
  return questions;
}

void answer_pair(const Inquiry& inquiry, const std::string& api, const review::Pairing& pairing) {
  for (const std::string& id : {pairing.first, pairing.second}) {
    if (!inquiry.view.store().fault(api, id)) throw not_found("fault", id);
  }
  inquiry.view.revise_review_notes(api, [&](ReviewNotes& notes) {
    std::erase_if(notes.pairings, [&](const review::Pairing& old) {
      return std::minmax(old.first, old.second) == std::minmax(pairing.first, pairing.second);
    });
    notes.pairings.push_back(pairing);
  });
}

}  // namespace

// The APIs take turns.
Json list_questions(const Inquiry& inquiry) {
  std::vector<std::vector<Json>> queues;
  for (const Target& target : inquiry.apis()) {
    if (queues.size() == most_questions) break;
    if (auto queue = questions_about(inquiry, target); !queue.empty()) queues.push_back(std::move(queue));
  }
  Json questions = Json::array();
  for (std::size_t turn = 0; turn < most_questions; ++turn) {
    for (std::vector<Json>& queue : queues) {
      if (turn < queue.size() && questions.size() < most_questions)
        questions.push_back(std::move(queue[turn]));
    }
  }
  return {{"questions", std::move(questions)}};
}

Json answer_question(const Inquiry& inquiry) {
  const std::string api = inquiry.api_to_change().api;
  const std::string id = inquiry.text("id");
  const std::string answer = inquiry.text("answer");
  const auto [first, second] = cut(id, "-");
  if (!is_one_of(answer, {"yes", "no", "skip"})) throw Refusal(400, "the answer must be yes, no or skip");
  if (!is_fault_id(first) || (id != first && (!is_fault_id(second) || first == second)))
    throw not_found("question", id);

  if (answer == "skip") {
    inquiry.view.revise_review_notes(api, [&](ReviewNotes& notes) { add_once(notes.skipped, id); });
  } else if (second.empty()) {
    set_oracle_state(inquiry, api, id, answer == "yes" ? OracleState::confirmed : OracleState::rejected);
  } else {
    answer_pair(inquiry, api, {std::string(first), std::string(second), answer == "yes"});
  }
  return list_questions(inquiry);
}

}  // namespace unrest::dashboard
