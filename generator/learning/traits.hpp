#pragma once

#include <cstdint>
#include <vector>

#include "generator/learning/input_space.hpp"

namespace unrest {

// What kind of cell it is, from 0 for unsent: which choice, or how large a number.
std::size_t trait_of(const Variable& variable, double cell);
std::size_t trait_count(const Variable& variable);

// Which pairs of traits have been accepted together. An untried pair is where an unknown rule can still hide,
// and so can a fault.
class PairCoverage {
 public:
  explicit PairCoverage(const InputSpace& space);

  // Of its pairs, those not yet accepted nor given up.
  std::size_t count_new(const Point& point) const;
  std::size_t count_uncovered(const Point& point) const;
  void cover(const Point& accepted);
  // A pair that was asked for several times and never came about is given up.
  void attempt(const Point& point);
  // It was refused for a known reason, which says nothing of its other pairs.
  void forgive(const Point& refused);
  void clear() { attempts_.clear(); }

 private:
  std::vector<std::size_t> pairs_in(const Point& point) const;

  const InputSpace& space_;
  std::vector<std::size_t> first_trait_;  // by variable, and then the number of all traits
  std::vector<std::uint8_t> attempts_;    // by pair; empty until the first
};

}  // namespace unrest
