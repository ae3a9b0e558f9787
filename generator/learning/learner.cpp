#include "generator/learning/learner.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "generator/cases/slots.hpp"
#include "generator/constraints/satisfy.hpp"
#include "generator/learning/lesson.hpp"
#include "generator/learning/rules/challenge.hpp"
#include "generator/learning/rules/wording.hpp"

namespace unrest {
namespace {

constexpr int tries_to_steer = 8;
constexpr int tries_for_unlisted = 4;
constexpr std::size_t longest_proven_value = 2000;
constexpr std::size_t refusals_that_puzzle = 3;
// Wrong guesses that it may make for nothing, beside one for each variable, and for each that stands. Past
// them it has no claim to the budget.
constexpr std::size_t free_guesses = 8;
constexpr std::size_t guesses_a_find = 6;
constexpr std::size_t first_searches = 30;

// In trials. An API may drop a rule at any time, and is likeliest to have done so between two runs.
constexpr std::uint64_t between_rechecks = 400;
constexpr std::uint64_t between_rechecks_of_recalled = 8;

}  // namespace

Learner::Learner(const Operation& operation, InputSpace space, Random& random, Day today)
    : operation_(operation),
      space_(std::move(space)),
      maker_(space_, random, today),
      scout_(space_),
      proven_(space_.size()) {}

bool Learner::is_reusable(std::size_t index) const {
  return operation_.method != "POST" || !may_have_to_be_unique(space_[index].shape, space_[index].name);
}

Json Learner::free_value(std::size_t index, ValueMaker& maker, bool proven) const {
  const Variable& variable = space_[index];
  if (proven && is_reusable(index) && !proven_[index].is_null()) return proven_[index];
  Json value = maker.make(variable.shape, variable.name);
  for (int attempt = 0; attempt < tries_for_unlisted && has(variable.choices, value); ++attempt)
    value = maker.make(variable.shape, variable.name);
  return value;
}

void Learner::write(const Point& point, Inputs& inputs, ValueMaker& maker, Proven proven) const {
  for (std::size_t index = 0; index < space_.size(); ++index) {
    const Variable& variable = space_[index];
    const Json* present = find_at(inputs.values, variable.pointer);
    if (!is_sent(point[index])) {
      if (present != nullptr && !present->is_null()) erase_at(inputs.values, variable.pointer);
      continue;
    }
    const std::optional<Json> value = space_.value_of(index, point[index]);
    const bool renew = !value && (is_reusable(index) ? proven == Proven::all && !proven_[index].is_null()
                                                     : proven == Proven::added);
    if (present != nullptr && !renew && variable.cell_of(*present) == point[index]) continue;
    apply_edit(inputs.values,
               {variable.pointer, value ? value : free_value(index, maker, proven != Proven::none)}, nullptr);
  }
}

std::optional<Point> Learner::recheck() {
  const auto oldest = std::ranges::min_element(theory_.hypotheses, {}, &Hypothesis::last_challenged);
  if (oldest == theory_.hypotheses.end()) return std::nullopt;
  const bool unseen_this_run = oldest->last_challenged < recalled_;
  if (theory_.trials.count <
      last_recheck_ + (unseen_this_run ? between_rechecks_of_recalled : between_rechecks))
    return std::nullopt;
  last_recheck_ = theory_.trials.count;
  return challenge_again(theory_, *oldest, maker_);
}

void Learner::propose(Inputs& inputs, ValueMaker& maker) {
  if (const Control* control = controls_.next()) {
    inputs = {control->values};
    write(control->point, inputs, maker, Proven::added);
    satisfy_dependencies(operation_, inputs, maker);
    return;
  }
  const bool can_challenge = !theory_.trials.accepted.empty();
  std::optional<Point> challenge = dissection_.next();
  if (can_challenge && !challenge)
    challenge = next_challenge(theory_, maker_, scout_.coverage(), pressed_ || scout_.has_mostly_explored());
  if (can_challenge && !challenge) challenge = recheck();
  write(challenge ? *challenge : scout_.next(theory_, predictor_, maker_), inputs, maker,
        challenge ? Proven::all : Proven::none);
  satisfy_dependencies(operation_, inputs, maker);
}

bool Learner::steer(Inputs& inputs, const std::string& varied, ValueMaker& maker) {
  if (theory_.hypotheses.empty()) return true;
  Sketch given{space_.read(inputs.values)};
  const std::vector<Taboo> taboos = theory_.taboos();
  if (std::ranges::none_of(taboos, [&](const Taboo& taboo) { return taboo.is_broken_by(given.point); }))
    return true;
  for (std::size_t index = 0; index < space_.size(); ++index)
    given.pinned[index] = (varied + "/").starts_with(space_[index].pointer + "/");
  for (int attempt = 0; attempt < tries_to_steer; ++attempt) {
    Sketch sketch = given;
    if (!maker_.keep(sketch, taboos)) continue;
    write(sketch.point, inputs, maker, Proven::none);
    satisfy_dependencies(operation_, inputs, maker,
                         varied.empty() ? std::vector<std::string>() : std::vector{varied});
    return true;
  }
  return !excuses(given.point);
}

void Learner::record(const Json& values, bool accepted) {
  Point point = space_.read(values);
  const bool news = accepted && scout_.coverage().count_uncovered(point) > 0;
  if (accepted) scout_.saw_accepted(point);
  if (accepted) dissection_.saw_accepted(point);
  for (std::size_t index = 0; accepted && index < space_.size(); ++index) {
    if (!is_sent(point[index]) || space_.value_of(index, point[index])) continue;
    const Json& value = *find_at(values, space_[index].pointer);
    if (json_text(value).size() <= longest_proven_value) proven_[index] = value;
  }
  controls_.answer(theory_.trials, point, accepted);
  const bool forbidden = theory_.forbids(point);
  const bool api_changed = theory_.record(space_, point, accepted, news);
  if (!accepted) scout_.saw_refused(point, forbidden, theory_.forbids(point));
  if (!accepted) controls_.plan(theory_, values, maker_);
  if (api_changed) {
    scout_.start_over(theory_.trials);
    predictor_.start_over();
  }
  predictor_.follow(space_, theory_.trials);
}

bool Learner::is_curious() const {
  const Trials& trials = theory_.trials;
  if (trials.accepted.empty())
    return !trials.refused.empty() && trials.count < first_searches + space_.size();
  const auto count_at = [&](Stage stage) {
    return static_cast<std::size_t>(std::ranges::count(theory_.hypotheses, stage, &Hypothesis::stage));
  };
  const std::size_t finds = theory_.hypotheses.size() - count_at(Stage::guessed);
  // Where one rule was found, there are mostly more.
  const bool has_questions =
      count_at(Stage::settled) < theory_.hypotheses.size() || (finds > 0 && scout_.is_exploring());
  return has_questions && theory_.refuted < free_guesses + space_.size() + guesses_a_find * finds;
}

bool Learner::has_found_rule() const {
  return std::ranges::any_of(theory_.hypotheses, [](const Hypothesis& hypothesis) {
    return hypothesis.stage != Stage::guessed && hypothesis.taboo.relates();
  });
}

bool Learner::is_puzzled() const {
  return theory_.count_unexplained() >= refusals_that_puzzle;
}

bool Learner::excuses(const Point& refused) const {
  return std::ranges::any_of(theory_.hypotheses, [&](const Hypothesis& hypothesis) {
    return hypothesis.taboo.is_broken_by(refused) && hypothesis.taboo.relates() &&
           theory_.is_likely(hypothesis);
  });
}

bool Learner::press_on(const Point& refused) {
  pressed_ = true;
  if (excuses(refused)) return false;
  if (!theory_.forbids(refused) && !theory_.trials.accepted.empty()) dissection_.start(refused, maker_);
  return dissection_.is_at_work_on(refused) ||
         std::ranges::any_of(theory_.hypotheses, [&](const Hypothesis& hypothesis) {
           return hypothesis.stage != Stage::settled && hypothesis.taboo.is_broken_by(refused);
         });
}

bool Learner::may_excuse(const Point& refused) const {
  return !is_puzzled() && std::ranges::any_of(theory_.hypotheses, [&](const Hypothesis& hypothesis) {
    return hypothesis.stage != Stage::settled && hypothesis.taboo.relates() &&
           hypothesis.taboo.is_broken_by(refused);
  });
}

bool Learner::is_rule(const Hypothesis& hypothesis) const {
  return hypothesis.taboo.relates() && theory_.has_survived(hypothesis, space_) &&
         is_statable(hypothesis.taboo, space_, operation_);
}

std::vector<std::string> Learner::rules() const {
  std::vector<Taboo> taboos;
  for (const Hypothesis& hypothesis : theory_.hypotheses) {
    if (is_rule(hypothesis)) taboos.push_back(hypothesis.taboo);
  }
  return write_rules(std::move(taboos), space_, operation_);
}

std::vector<Note> Learner::notes() const {
  std::vector<Note> notes;
  for (const std::string& rule : rules())
    notes.push_back({"undeclared_rule", operation_.name, "enforces a rule that the document lacks: " + rule});
  for (const Hypothesis& hypothesis : theory_.hypotheses) {
    const Taboo& taboo = hypothesis.taboo;
    const std::string breach = write_breach(taboo, space_, operation_);
    if (taboo.relates() && !is_rule(hypothesis) && theory_.is_likely(hypothesis))
      notes.push_back({"suspected_rule", operation_.name, "seems to refuse requests with " + breach});
    if (!taboo.relates() && theory_.has_survived(hypothesis, space_))
      notes.push_back({"always_refused", operation_.name, "refused every request with " + breach});
  }
  return notes;
}

std::string Learner::lesson() const {
  return write_lesson(theory_, space_);
}

bool Learner::recall(std::string_view lesson) {
  std::optional<Theory> theory = read_lesson(lesson, space_);
  if (!theory) return false;
  theory_ = std::move(*theory);
  theory_.recalled = recalled_ = last_recheck_ = theory_.trials.count;
  scout_.start_over(theory_.trials);
  return true;
}

}  // namespace unrest
