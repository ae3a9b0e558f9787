#include "generator/learning/rules/controls.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_controls_waiting = 24;
constexpr std::uint64_t trials_until_control_is_stale = 60;
constexpr int tries_for_control = 6;

// As near to the refusal as any point that keeps all the taboos, and has the taboo's other variables as they
// were.
std::optional<Point> control_for(const Point& refusal, const Taboo& taboo, std::size_t changed,
                                 const std::vector<Taboo>& taboos, PointMaker& maker) {
  std::optional<Sketch> best;
  for (int attempt = 0; attempt < tries_for_control; ++attempt) {
    Sketch sketch{refusal};
    for (const std::size_t index : taboo.variables()) sketch.pinned[index] = index != changed;
    if (maker.keep(sketch, taboos) && (!best || sketch.pinned.count() < best->pinned.count()))
      best = std::move(sketch);
  }
  return best ? std::optional(std::move(best->point)) : std::nullopt;
}

}  // namespace

void Controls::plan(Theory& theory, const Json& values, PointMaker& maker) {
  const Trial& refusal = theory.trials.refused.back();
  const auto borne_out = std::ranges::find_if(theory.hypotheses, [&](const Hypothesis& hypothesis) {
    return hypothesis.taboo.is_broken_by(refusal.point);
  });
  if (borne_out == theory.hypotheses.end() || borne_out->stage == Stage::settled ||
      borne_out->born >= refusal.number || theory.count_explanations(refusal.point) > 1 ||
      waiting_.size() >= most_controls_waiting)
    return;

  // Each variable must be shown to matter. After that, any one will do.
  std::vector<std::size_t> variables = theory.unproved_variables(*borne_out);
  const bool each = !variables.empty();
  if (!each) variables = borne_out->taboo.variables();
  maker.random().shuffle(variables);
  const std::vector<Taboo> taboos = theory.taboos();
  const std::size_t before = waiting_.size();
  VariableSet immovable;
  for (std::size_t i = 0; i < variables.size() && (each || waiting_.size() == before); ++i) {
    auto point = control_for(refusal.point, borne_out->taboo, variables[i], taboos, maker);
    immovable[variables[i]] = !point;
    if (point)
      waiting_.push_back({std::move(*point), values, refusal.number, VariableSet().set(variables[i])});
  }
  if (waiting_.size() == before) return;
  waiting_.back().blamed |= immovable;
  borne_out->awaited = waiting_.back().point;
  borne_out->last_challenged = refusal.number;
}

const Control* Controls::next() {
  const auto control = std::ranges::find(waiting_, false, &Control::sent);
  if (control == waiting_.end()) return nullptr;
  control->sent = true;
  return &*control;
}

void Controls::answer(Trials& trials, const Point& point, bool accepted) {
  std::erase_if(waiting_, [&](const Control& control) {
    return control.refusal + trials_until_control_is_stale < trials.count;
  });
  // A declared rule or the binder may have changed some other variable.
  const auto distance = [&](const Control& control) {
    std::size_t differences = control.sent ? 0 : point.size();
    for (std::size_t index = 0; index < point.size(); ++index)
      differences += same_cell(point[index], control.point[index]) ? 0
                     : control.blamed[index]                       ? point.size()
                                                                   : 1;
    return differences;
  };
  const auto control = std::ranges::min_element(waiting_, {}, distance);
  if (control == waiting_.end() || distance(*control) > point.size() / 8) return;
  const auto refusal = std::ranges::find(trials.refused, control->refusal, &Trial::number);
  if (refusal != trials.refused.end() && accepted) refusal->cured_by |= control->blamed;
  if (refusal != trials.refused.end() && !accepted) refusal->persisted = true;
  waiting_.erase(control);
}

}  // namespace unrest
