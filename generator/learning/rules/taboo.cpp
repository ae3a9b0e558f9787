#include "generator/learning/rules/taboo.hpp"

#include <numeric>

#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr double grain_of_reals = 0.01;
constexpr int largest_round_power = 18;
constexpr int smallest_round_power = -6;

}  // namespace

bool Taboo::is_in_force(const Point& point) const {
  return std::ranges::all_of(circumstances, [&](const Circumstance& part) { return part.holds(point); });
}

std::vector<std::size_t> Taboo::variables() const {
  std::vector<std::size_t> named;
  for (const Circumstance& part : circumstances) add_once(named, part.variable);
  if (excess) add_once(named, excess->measure.first);
  if (excess && excess->measure.sign != 0) add_once(named, excess->measure.second);
  return named;
}

bool Taboo::resembles(const Taboo& other) const {
  if (circumstances != other.circumstances || excess.has_value() != other.excess.has_value()) return false;
  return !excess ||
         (excess->measure == other.excess->measure && excess->direction == other.excess->direction);
}

double Gap::roundest() const {
  if (accepted <= 0 && refused >= 0) return 0;
  for (int power = largest_round_power; power >= smallest_round_power; --power) {
    // Dividing by a whole number, unlike multiplying by a tenth, gives the double that "0.3" would.
    const double times = std::pow(10.0, std::max(power, 0));
    const double over = std::pow(10.0, std::max(-power, 0));
    const double nearest = std::round(std::midpoint(accepted, refused) * over / times) * times / over;
    if (nearest >= accepted && nearest <= refused) return nearest;
  }
  return accepted;
}

std::optional<Gap> gap_of(const Taboo& taboo, const Trials& trials) {
  constexpr double far = std::numeric_limits<double>::infinity();
  Gap gap{-far, far};
  for (const Trial& trial : trials.accepted) {
    const double extent = taboo.excess->extent(trial.point);
    if (extent > gap.accepted && taboo.is_in_force(trial.point)) gap.accepted = extent;
  }
  for (const Trial& trial : trials.refused) {
    const double extent = taboo.excess->extent(trial.point);
    if (extent > gap.accepted && extent < gap.refused && taboo.is_in_force(trial.point)) gap.refused = extent;
  }
  return gap.accepted > -far && gap.refused < far ? std::optional(gap) : std::nullopt;
}

double grain_of(const InputSpace& space, const Measure& measure) {
  const auto grain = [&](std::size_t index) {
    return space[index].shape.multiple_of.value_or(space[index].scale == Scale::real ? grain_of_reals : 1);
  };
  return measure.sign == 0 ? grain(measure.first) : std::min(grain(measure.first), grain(measure.second));
}

}  // namespace unrest
