#include "generator/learning/traits.hpp"

namespace unrest {
namespace {

constexpr std::uint8_t most_attempts_at_pair = 3;
constexpr std::uint8_t covered_pair = 255;
// Beyond these, choices share traits: their pairs would take more requests than any run has.
constexpr std::size_t most_choice_traits = 8;
constexpr std::size_t size_traits = 4;
constexpr double largest_small = 20;
constexpr double smallest_large = 2000;

std::size_t size_trait(const Shape& shape, double number) {
  if (number <= (shape.minimum ? shape.minimum->value : 0)) return 1;
  if (number >= (shape.maximum ? shape.maximum->value : smallest_large)) return 4;
  return number <= largest_small ? 2 : 3;
}

}  // namespace

std::size_t trait_of(const Variable& variable, double cell) {
  if (!is_sent(cell)) return 0;
  if (variable.scale == Scale::choice)
    return cell < 0 ? trait_count(variable) - 1
                    : 1 + static_cast<std::size_t>(cell) % (trait_count(variable) - 1);
  return variable.is_numeric() && !variable.is_time() ? size_trait(variable.shape, cell) : 1;
}

std::size_t trait_count(const Variable& variable) {
  if (variable.scale == Scale::choice)
    return 1 + std::min(variable.choices.size() + (variable.open ? 1 : 0), most_choice_traits);
  return 1 + (variable.is_numeric() && !variable.is_time() ? size_traits : 1);
}

PairCoverage::PairCoverage(const InputSpace& space) : space_(space), first_trait_(1, 0) {
  for (std::size_t index = 0; index < space.size(); ++index)
    first_trait_.push_back(first_trait_.back() + trait_count(space[index]));
}

std::vector<std::size_t> PairCoverage::pairs_in(const Point& point) const {
  std::vector<std::size_t> traits;
  std::vector<std::size_t> pairs;
  traits.reserve(point.size());
  pairs.reserve(point.size() * point.size() / 2);
  for (std::size_t index = 0; index < point.size(); ++index) {
    const std::size_t trait = first_trait_[index] + trait_of(space_[index], point[index]);
    for (const std::size_t earlier : traits) pairs.push_back(trait * (trait - 1) / 2 + earlier);
    traits.push_back(trait);
  }
  return pairs;
}

std::size_t PairCoverage::count_new(const Point& point) const {
  return static_cast<std::size_t>(std::ranges::count_if(pairs_in(point), [&](std::size_t pair) {
    return attempts_.empty() || attempts_[pair] < most_attempts_at_pair;
  }));
}

std::size_t PairCoverage::count_uncovered(const Point& point) const {
  return static_cast<std::size_t>(std::ranges::count_if(pairs_in(point), [&](std::size_t pair) {
    return attempts_.empty() || attempts_[pair] != covered_pair;
  }));
}

void PairCoverage::cover(const Point& accepted) {
  attempts_.resize(first_trait_.back() * first_trait_.back() / 2);
  for (const std::size_t pair : pairs_in(accepted)) attempts_[pair] = covered_pair;
}

void PairCoverage::forgive(const Point& refused) {
  if (attempts_.empty()) return;
  for (const std::size_t pair : pairs_in(refused))
    attempts_[pair] = attempts_[pair] == covered_pair ? covered_pair : 0;
}

void PairCoverage::attempt(const Point& point) {
  attempts_.resize(first_trait_.back() * first_trait_.back() / 2);
  for (const std::size_t pair : pairs_in(point))
    attempts_[pair] += attempts_[pair] < most_attempts_at_pair ? 1 : 0;
}

}  // namespace unrest
