#include "generator/learning/rules/theory.hpp"

#include "generator/learning/rules/induction.hpp"

namespace unrest {
namespace {

// The chance that luck alone gives a false hypothesis all its proofs.
constexpr double tolerated_luck = 0.002;
constexpr double benefit_of_doubt = 12;  // acceptances that are taken as seen
constexpr std::size_t least_proofs = 2;
constexpr std::size_t most_proofs = 24;
constexpr std::size_t most_persisting = 2;  // refusals, beyond one for each proof
// So many refusals with one short explanation, of what used to be accepted, mean that the API has changed.
constexpr std::size_t refusals_showing_change = 5;
constexpr std::size_t longest_change = 2;
// Where refusals were often unexplained before, a few in a row show nothing.
constexpr std::size_t accepted_a_stray_refusal = 20;
constexpr std::uint64_t recent_trials_count = 50;

}  // namespace

std::vector<Taboo> Theory::taboos() const {
  std::vector<Taboo> all;
  all.reserve(hypotheses.size());
  for (const Hypothesis& hypothesis : hypotheses) all.push_back(hypothesis.taboo);
  return all;
}

std::size_t Theory::count_explanations(const Point& point) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      hypotheses, [&](const Hypothesis& hypothesis) { return hypothesis.taboo.is_broken_by(point); }));
}

std::size_t Theory::count_unexplained() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(trials.refused, [&](const Trial& trial) { return !forbids(trial.point); }));
}

std::vector<const Trial*> Theory::support_of(const Hypothesis& hypothesis) const {
  std::vector<const Trial*> support;
  for (const Trial& trial : trials.refused) {
    if (hypothesis.taboo.is_broken_by(trial.point) && count_explanations(trial.point) == 1)
      support.push_back(&trial);
  }
  return support;
}

std::size_t Theory::predictions_of(const Hypothesis& hypothesis) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      support_of(hypothesis), [&](const Trial* trial) { return trial->number > hypothesis.born; }));
}

std::vector<const Trial*> Theory::proofs_of(const Hypothesis& hypothesis) const {
  std::vector<const Trial*> proofs = support_of(hypothesis);
  const std::vector<std::size_t> variables = hypothesis.taboo.variables();
  std::erase_if(proofs, [&](const Trial* trial) {
    return trial->number <= hypothesis.born || trial->persisted ||
           std::ranges::none_of(variables, [&](std::size_t index) { return trial->cured_by[index]; });
  });
  return proofs;
}

std::vector<std::size_t> Theory::unproved_variables(const Hypothesis& hypothesis) const {
  std::vector<std::size_t> variables = hypothesis.taboo.variables();
  for (const Trial* proof : proofs_of(hypothesis))
    std::erase_if(variables, [&](std::size_t index) { return proof->cured_by[index]; });
  return variables;
}

bool Theory::is_proved(const Hypothesis& hypothesis) const {
  return proofs_of(hypothesis).size() >= proofs_needed() && unproved_variables(hypothesis).empty();
}

std::size_t Theory::proofs_needed() const {
  const auto noise = static_cast<double>(count_unexplained());
  const double rate =
      (noise + 0.5) / (noise + static_cast<double>(trials.accepted.size()) + benefit_of_doubt);
  const double needed = std::ceil(std::log(tolerated_luck) / std::log(rate));
  return std::clamp(static_cast<std::size_t>(needed), least_proofs, most_proofs);
}

void Theory::promote(Hypothesis& hypothesis, Stage stage) {
  if (std::exchange(hypothesis.stage, stage) != Stage::guessed) return;
  hypothesis.support = std::min(support_of(hypothesis).size(), least_proofs);
  // What one input needs, a banned one may need too.
  for (Hypothesis& other : hypotheses) {
    if (hypothesis.taboo.relates() && other.taboo.is_ban()) other.stage = Stage::guessed;
  }
}

bool Theory::has_survived(const Hypothesis& hypothesis, const InputSpace& space) const {
  const Taboo& taboo = hypothesis.taboo;
  const std::optional<Gap> gap = taboo.excess ? gap_of(taboo, trials) : std::nullopt;
  const bool exact = !taboo.excess || (gap && gap->is_closed(grain_of(space, taboo.excess->measure)));
  return hypothesis.stage == Stage::settled && exact && is_proved(hypothesis);
}

bool Theory::record(const InputSpace& space, const Point& point, bool accepted, bool telling) {
  const bool explained = forbids(point);
  const bool first_accepted = accepted && trials.accepted.empty();
  const bool bears_on_bound = std::ranges::any_of(hypotheses, [&](const Hypothesis& hypothesis) {
    return hypothesis.taboo.excess && hypothesis.stage != Stage::settled &&
           hypothesis.taboo.is_in_force(point);
  });
  for (Hypothesis& hypothesis : hypotheses) {
    const auto as_asked = [&](std::size_t index) {
      return same_cell(point[index], (*hypothesis.awaited)[index]);
    };
    if (hypothesis.awaited && std::ranges::all_of(hypothesis.taboo.variables(), as_asked))
      hypothesis.awaited.reset();
  }
  const bool is_evidence = std::ranges::any_of(hypotheses, [&](const Hypothesis& hypothesis) {
    return hypothesis.taboo.is_broken_by(point) && (accepted || hypothesis.stage != Stage::settled);
  });
  trials.add(point, accepted, telling || is_evidence || bears_on_bound);
  if (accepted && explained) return withdraw_broken(space, point);
  const bool dropped = !accepted && drop_unfounded();
  if (!dropped && !first_accepted && !bears_on_bound && (accepted || explained)) return false;
  const bool outdated = !accepted && !explained && forget_earlier_runs();
  revise(space);
  if (accepted || forbids(point) || !forget_outdated(space)) return outdated;
  revise(space);
  return true;
}

bool Theory::withdraw_broken(const InputSpace& space, const Point& accepted) {
  bool lifted = false;
  std::vector<Taboo> broken;
  for (Hypothesis& hypothesis : hypotheses) {
    if (!hypothesis.taboo.is_broken_by(accepted)) continue;
    // A rule that had stood up was most likely lifted, and its refusals would mislead.
    if (hypothesis.stage == Stage::settled && hypothesis.taboo.relates()) {
      std::erase_if(trials.refused, [&](const Trial& trial) {
        return hypothesis.taboo.is_broken_by(trial.point) && count_explanations(trial.point) == 1;
      });
      lifted = true;
    }
    hypothesis.stage = Stage::guessed;
    broken.push_back(hypothesis.taboo);
  }
  revise(space);
  // What was settled under a ban was never tried with the banned input.
  for (Hypothesis& hypothesis : hypotheses) {
    if (hypothesis.stage != Stage::settled || std::ranges::none_of(broken, &Taboo::is_ban)) continue;
    hypothesis.stage = Stage::plausible;
    hypothesis.contexts = 0;
  }
  for (const Taboo& taboo : broken) {
    // A bound that only moved was no misreading.
    if (std::ranges::any_of(hypotheses, [&](const Hypothesis& kept) { return kept.taboo.resembles(taboo); }))
      continue;
    ++refuted;
    for (Trial& trial : trials.refused) trial.misreadings += taboo.is_broken_by(trial.point) ? 1 : 0;
  }
  return lifted;
}

// What has stood a test stays, but for a bound that is still moving. The rest is derived anew, and keeps its
// record if it comes out the same.
void Theory::revise(const InputSpace& space) {
  const std::vector<Hypothesis> before = hypotheses;
  std::erase_if(hypotheses, [](const Hypothesis& hypothesis) {
    return hypothesis.stage < (hypothesis.taboo.excess ? Stage::settled : Stage::plausible);
  });
  for (Taboo& taboo : Induction(space, trials, taboos()).explain_all()) {
    const auto same =
        std::ranges::find_if(before, [&](const Hypothesis& old) { return old.taboo.resembles(taboo); });
    Hypothesis hypothesis = same != before.end() ? *same : Hypothesis{.born = trials.count};
    hypothesis.taboo = std::move(taboo);
    hypotheses.push_back(std::move(hypothesis));
  }
  drop_redundant();
  // A refusal that was taken as support may now have a second explanation, or chance may be a likelier one.
  const std::size_t needed = proofs_needed();
  for (Hypothesis& hypothesis : hypotheses) {
    if (proofs_of(hypothesis).size() < needed)
      hypothesis.stage = std::min(hypothesis.stage, Stage::plausible);
    if (support_of(hypothesis).size() < hypothesis.support) hypothesis.stage = Stage::guessed;
  }
}

// A hypothesis whose controls are mostly refused too blames the wrong thing.
bool Theory::drop_unfounded() {
  const auto unfounded = std::ranges::find_if(hypotheses, [&](const Hypothesis& hypothesis) {
    const auto persisted =
        static_cast<std::size_t>(std::ranges::count_if(support_of(hypothesis), [&](const Trial* trial) {
          return trial->persisted && trial->number > hypothesis.born;
        }));
    return persisted > most_persisting + proofs_of(hypothesis).size();
  });
  if (unfounded == hypotheses.end()) return false;
  for (Trial& trial : trials.refused) {
    if (unfounded->taboo.is_broken_by(trial.point)) trial.misreadings = Trials::most_misreadings;
  }
  hypotheses.erase(unfounded);
  ++refuted;
  return true;
}

// At the first surprise from an API that had none left, its old acceptances would only distort the
// explanation. Those that fix a bound stay.
bool Theory::forget_earlier_runs() {
  if (trials.accepted.empty() || trials.accepted.front().number > recalled || count_unexplained() > 1)
    return false;
  const auto fixes_bound = [&](const Trial& trial) {
    return std::ranges::any_of(hypotheses, [&](const Hypothesis& hypothesis) {
      const Taboo& taboo = hypothesis.taboo;
      const std::optional<Gap> gap =
          taboo.excess && taboo.is_in_force(trial.point) ? gap_of(taboo, trials) : std::nullopt;
      return gap && gap->accepted == taboo.excess->extent(trial.point);
    });
  };
  std::vector<Trial> kept;
  std::ranges::copy_if(trials.accepted, std::back_inserter(kept),
                       [&](const Trial& trial) { return trial.number > recalled || fixes_bound(trial); });
  trials.accepted = std::move(kept);
  recalled = 0;
  return true;
}

void Theory::drop_redundant() {
  for (auto hypothesis = hypotheses.begin(); hypothesis != hypotheses.end();)
    hypothesis = support_of(*hypothesis).empty() ? hypotheses.erase(hypothesis) : hypothesis + 1;
}

// Looks for a new rule that only the older acceptances contradict, and forgets those.
bool Theory::forget_outdated(const InputSpace& space) {
  Trials recent;
  std::ranges::copy_if(trials.refused, std::back_inserter(recent.refused),
                       [&](const Trial& trial) { return !forbids(trial.point); });
  const auto old_strays = static_cast<std::size_t>(std::ranges::count_if(
      recent.refused, [&](const Trial& trial) { return trial.number + recent_trials_count < trials.count; }));
  if (recent.refused.size() < refusals_showing_change ||
      (old_strays + 1) * accepted_a_stray_refusal > trials.accepted.size() ||
      trials.count < 2 * recent_trials_count)
    return false;
  recent.refused.erase(recent.refused.begin(), recent.refused.end() - refusals_showing_change);
  const std::uint64_t change = recent.refused.front().number;
  std::ranges::copy_if(trials.accepted, std::back_inserter(recent.accepted),
                       [&](const Trial& trial) { return trial.number > change; });

  const auto taboo = Induction(space, recent, {}).explain(0);
  const auto breaks = [&](const Trial& trial) { return taboo->is_broken_by(trial.point); };
  if (!taboo || taboo->variables().size() > longest_change || !std::ranges::all_of(recent.refused, breaks))
    return false;
  return std::erase_if(trials.accepted, breaks) > 0;
}

}  // namespace unrest
