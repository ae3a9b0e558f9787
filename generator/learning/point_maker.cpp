#include "generator/learning/point_maker.hpp"

namespace unrest {
namespace {

constexpr int believable_numbers = 12;
// Rules about sizes show only at the extremes, which believable numbers never reach.
constexpr double share_at_bounds = 0.15;
constexpr double share_of_any_size = 0.3;
constexpr double most_digits_drawn = 4.5;
constexpr double widest_shift_in_days = 90;
constexpr int tries_to_reach = 6;

}  // namespace

PointMaker::PointMaker(const InputSpace& space, Random& random, Day today)
    : space_(space), random_(random), believable_(space.size()) {
  ValueMaker maker(random, today, fill::usual);
  for (std::size_t index = 0; index < space.size(); ++index) {
    for (int i = 0; i < believable_numbers && space[index].is_numeric(); ++i)
      believable_[index].push_back(space[index].cell_of(maker.make(space[index].shape, space[index].name)));
  }
}

double PointMaker::draw_number(std::size_t index) {
  const Variable& variable = space_[index];
  const double believable = random_.pick(believable_[index]);
  const double draw = random_.fraction();
  if (draw >= share_at_bounds + share_of_any_size) return believable;
  if (variable.is_time()) {
    const double days = random_.fraction() * widest_shift_in_days;
    return variable.clamp(believable + days * variable.per_day());
  }
  const std::optional<Bound>& bound = random_.chance(0.5) ? variable.shape.minimum : variable.shape.maximum;
  // A bound that is only the type's would make the request exotic.
  const bool at_bound = draw < share_at_bounds && bound && std::fabs(bound->value) < 0x1p31L - 1;
  return variable.clamp(at_bound ? static_cast<double>(bound->value)
                                 : std::floor(std::pow(10, random_.fraction() * most_digits_drawn)));
}

double PointMaker::draw_cell(std::size_t index) {
  const Variable& variable = space_[index];
  if (variable.scale == Scale::choice) {
    const std::size_t choice = random_.below(variable.choices.size() + (variable.open ? 1 : 0));
    return choice < variable.choices.size() ? static_cast<double>(choice) : unlisted_choice;
  }
  return variable.is_numeric() ? draw_number(index) : 0;
}

Sketch PointMaker::draw(double density) {
  Point point(space_.size(), unsent);
  for (std::size_t index = 0; index < space_.size(); ++index) {
    const Variable& variable = space_[index];
    const bool has_place = !variable.parent || is_sent(point[*variable.parent]);
    if (has_place && (variable.required || random_.chance(density))) point[index] = draw_cell(index);
  }
  return {std::move(point)};
}

Sketch PointMaker::draw_crowd(std::size_t turn) {
  Sketch sketch = draw(1);
  for (std::size_t index = 0; index < space_.size(); ++index) {
    const std::size_t choices = space_[index].choices.size();
    if (choices > 0) sketch.point[index] = static_cast<double>((turn - 1) % choices);
  }
  return sketch;
}

bool PointMaker::set(Sketch& sketch, std::size_t index, double cell) {
  const Variable& variable = space_[index];
  if (sketch.pinned[index] || (variable.required && !is_sent(cell))) return false;
  if (is_sent(cell) && variable.parent && !bring_about(sketch, {*variable.parent})) return false;
  const bool comes_or_goes = is_sent(cell) != is_sent(sketch.point[index]);
  sketch.point[index] = cell;
  sketch.pinned.set(index);
  const bool may_have_fields = comes_or_goes && variable.scale == Scale::free && !variable.parent;
  for (std::size_t field = index + 1; may_have_fields && field < space_.size(); ++field) {
    if (space_[field].parent == index)
      sketch.point[field] = is_sent(cell) && space_[field].required ? draw_cell(field) : unsent;
  }
  return true;
}

void PointMaker::change(Sketch& sketch, std::size_t index) {
  const bool withhold = is_sent(sketch.point[index]) && !space_[index].required &&
                        (space_[index].scale == Scale::free || random_.chance(0.4));
  set(sketch, index, withhold ? unsent : draw_cell(index));
}

bool PointMaker::bring_about(Sketch& sketch, const Circumstance& circumstance) {
  const std::size_t index = circumstance.variable;
  if (circumstance.holds(sketch.point)) {
    sketch.pinned.set(index);
    if (space_[index].parent && !circumstance.negated) sketch.pinned.set(*space_[index].parent);
    return true;
  }
  if (circumstance.choice < 0) return set(sketch, index, circumstance.negated ? unsent : draw_cell(index));
  if (!circumstance.negated) return set(sketch, index, circumstance.choice);
  const double other = draw_cell(index);
  if (other != circumstance.choice) return set(sketch, index, other);
  const auto next = (static_cast<std::size_t>(other) + 1) % space_[index].choices.size();
  return set(sketch, index, space_[index].required ? static_cast<double>(next) : unsent) &&
         circumstance.holds(sketch.point);
}

bool PointMaker::reach(Sketch& sketch, const Excess& excess, double extent) {
  const Measure& measure = excess.measure;
  const double goal = excess.direction * extent;
  if (measure.sign == 0) return space_[measure.first].clamp(goal) == goal && set(sketch, measure.first, goal);
  for (int attempt = 0; attempt < tries_to_reach; ++attempt) {
    const bool moves_first = random_.chance(0.5);
    const std::size_t moved = moves_first ? measure.first : measure.second;
    const std::size_t held = moves_first ? measure.second : measure.first;
    const bool as_it_is = is_sent(sketch.point[held]) && (sketch.pinned[held] || attempt == 0);
    const double other = as_it_is ? sketch.point[held] : draw_number(held);
    const double cell = moves_first ? goal - measure.sign * other : (goal - other) * measure.sign;
    // Few APIs take a negative number where no believable one is, whatever their schema says.
    const bool odd = cell < 0 && std::ranges::min(believable_[moved]) >= 0;
    if (odd || sketch.pinned[moved] || space_[moved].clamp(cell) != cell) continue;
    return (as_it_is ? bring_about(sketch, {held}) : set(sketch, held, other)) && set(sketch, moved, cell);
  }
  return false;
}

bool PointMaker::step_back(Sketch& sketch, const Excess& excess) {
  const Measure& measure = excess.measure;
  for (int attempt = 0; attempt < tries_to_reach; ++attempt) {
    const std::size_t index = measure.sign != 0 && random_.chance(0.5) ? measure.second : measure.first;
    Sketch changed = sketch;
    if (!set(changed, index, attempt < tries_to_reach - 1 ? draw_number(index) : unsent) ||
        excess.holds(changed.point))
      continue;
    sketch = std::move(changed);
    return true;
  }
  return reach(sketch, excess, excess.bound - grain_of(space_, measure));
}

bool PointMaker::keep_one(Sketch& sketch, const Taboo& taboo) {
  const std::size_t ways = taboo.circumstances.size() + (taboo.excess ? 1 : 0);
  for (std::size_t first = random_.below(ways), tried = 0; tried < ways; ++tried) {
    const std::size_t way = (first + tried) % ways;
    if (way < taboo.circumstances.size() ? bring_about(sketch, taboo.circumstances[way].opposite())
                                         : step_back(sketch, *taboo.excess))
      return true;
  }
  return false;
}

bool PointMaker::keep(Sketch& sketch, std::span<const Taboo> taboos) {
  // Each round pins one more variable, so it ends.
  for (;;) {
    const auto broken =
        std::ranges::find_if(taboos, [&](const Taboo& taboo) { return taboo.is_broken_by(sketch.point); });
    if (broken == taboos.end()) return true;
    if (!keep_one(sketch, *broken)) return false;
  }
}

}  // namespace unrest
