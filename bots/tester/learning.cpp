#include "bots/tester/learning.hpp"

#include "core/text/text.hpp"
#include "generator/strategies/memory.hpp"
#include "oracle/checks/error_text.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_withheld = 96;  // an operation
constexpr std::size_t longest_withheld_answer = 4000;

// Whether the refusal is of the request's inputs, and not of its sender, its pace or the state of the data.
bool refuses_inputs(const Case& sent, const Response& response) {
  const bool may_be_state =
      has(sent.operation->path, '{') || !sent.referred.empty() || sent.guessed || !sent.is_read();
  const bool ambiguous = response.status == 404 || response.status == 409;
  return (response.status == 400 || response.status == 422 || (ambiguous && !may_be_state)) &&
         !blames_state(response);
}

std::vector<std::string> fixed_inputs(const Operation& operation, const World& world) {
  if (world.rules.empty()) return {};
  Inputs inputs = ValueMaker(world.random, world.today, fill::most).make_inputs(operation);
  return apply_value_rules(world.rules, operation, inputs, "", world.random).fixed;
}

// Whether it has something that may have been refused for itself, and that a learner does not see.
bool is_odd(const Case& sent) {
  return !sent.ordinary || sent.guessed || !sent.varied.empty() ||
         (has(sent.operation->path, '{') && sent.target == nullptr);
}

}  // namespace

Learning::Learning(const World& world, const std::vector<const Operation*>& operations, bool enabled,
                   const Lessons& lessons)
    : world_(world) {
  for (const Operation* operation : enabled ? operations : std::vector<const Operation*>()) {
    InputSpace space(*operation, fixed_inputs(*operation, world));
    if (!space.can_have_rules()) continue;
    auto learner = std::make_unique<Learner>(*operation, std::move(space), world.random, world.today);
    const auto lesson = lessons.find(operation->name);
    if (lesson != lessons.end() && learner->recall(lesson->second)) ++recalled_;
    pupils_[operation->name].learner = std::move(learner);
  }
}

Learner* Learning::learner_of(const Operation& operation) const {
  const auto pupil = pupils_.find(operation.name);
  return pupil != pupils_.end() ? pupil->second.learner.get() : nullptr;
}

bool Learning::steer(Case& subject) const {
  Learner* learner = learner_of(*subject.operation);
  if (learner == nullptr || subject.inputs.content != 0 || subject.breaks_rule) return true;
  ValueMaker maker = maker_for(subject, world_, fill::least);
  return learner->steer(subject.inputs, subject.varied, maker);
}

void Learning::observe(const Case& sent, const Verdict& verdict, Exchange& exchange) {
  const auto found = pupils_.find(exchange.operation);
  // A doubt about the bytes may hide a breach of the schema, but the learner's own requests have none.
  const bool allowed = verdict.validity == Validity::valid ||
                       (verdict.validity == Validity::uncertain && sent.strategy == "learned");
  if (found == pupils_.end() || !allowed || sent.damage != nullptr) return;
  Learner& learner = *found->second.learner;
  const bool refusal_teaches = refuses_inputs(sent, exchange.response) && !verdict.exotic &&
                               !(is_odd(sent) && sent.strategy != "learned" && learner.is_puzzled());
  if (sent.inputs.content == 0 && (exchange.response.succeeded() || refusal_teaches))
    learner.record(verdict.values, exchange.response.succeeded());
  withhold(found->second, verdict, exchange);
}

void Learning::withhold(Pupil& pupil, const Verdict& verdict, Exchange& exchange) {
  const auto failure = std::ranges::find(exchange.failures, "valid_refused", &Failure::check);
  if (failure == exchange.failures.end()) return;
  Exchange addendum = exchange;
  addendum.failures = {*failure};
  addendum.notes.clear();
  addendum.sound.reset();
  addendum.response.body.resize(std::min(exchange.response.body.size(), longest_withheld_answer));
  exchange.failures.erase(failure);
  addendum.addendum = exchange.failures.empty() ? Addendum::first_failure : Addendum::further_failure;
  if (exchange.failures.empty()) exchange.steps.clear();
  pupil.withheld.push_back({pupil.learner->point_of(verdict.values), std::move(addendum)});
  if (pupil.withheld.size() > most_withheld) settle(pupil, most_withheld);
}

void Learning::settle(Pupil& pupil, std::size_t kept) {
  std::erase_if(pupil.withheld,
                [&](const Refusal& refusal) { return pupil.learner->excuses(refusal.point); });
  const auto last = pupil.withheld.end() - static_cast<std::ptrdiff_t>(std::min(kept, pupil.withheld.size()));
  for (auto refusal = pupil.withheld.begin(); refusal != last; ++refusal)
    released_.push_back(std::move(refusal->exchange));
  pupil.withheld.erase(pupil.withheld.begin(), last);
}

void Learning::conclude(Pupil& pupil) {
  settle(pupil, pupil.withheld.size());
  const auto is_undecided = [&](const Refusal& refusal) { return pupil.learner->may_excuse(refusal.point); };
  pupil.left_undecided = std::erase_if(pupil.withheld, is_undecided) > 0;
  settle(pupil, 0);
}

bool Learning::has_open_case(const Operation& operation) {
  const auto found = pupils_.find(operation.name);
  if (found == pupils_.end() || found->second.learner->is_puzzled()) return false;
  return std::ranges::any_of(found->second.withheld, [&](const Refusal& refusal) {
    return found->second.learner->press_on(refusal.point);
  });
}

std::vector<Exchange> Learning::release(bool all) {
  if (all) {
    for (auto& [operation, pupil] : pupils_) conclude(pupil);
  }
  return std::exchange(released_, {});
}

std::vector<LearnedRule> Learning::rules() const {
  std::vector<LearnedRule> rules;
  for (const auto& [operation, pupil] : pupils_) {
    for (std::string& rule : pupil.learner->rules()) rules.push_back({operation, std::move(rule)});
  }
  return rules;
}

std::vector<Note> Learning::notes() const {
  std::vector<Note> notes;
  for (const auto& [operation, pupil] : pupils_) {
    std::ranges::move(pupil.learner->notes(), std::back_inserter(notes));
    if (pupil.left_undecided)
      notes.push_back({"undecided_refusal", operation,
                       "refused a valid request, perhaps for a rule between inputs; a longer run can tell"});
  }
  return notes;
}

Learning::Lessons Learning::lessons() const {
  Lessons lessons;
  for (const auto& [operation, pupil] : pupils_) {
    if (pupil.learner->has_news()) lessons[operation] = pupil.learner->lesson();
  }
  return lessons;
}

}  // namespace unrest
