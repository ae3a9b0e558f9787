#pragma once

#include "generator/learning/point_maker.hpp"
#include "generator/learning/rules/theory.hpp"
#include "generator/learning/traits.hpp"

// Both need an accepted trial to start from.
namespace unrest {

// The request that would test one of the theory's hypotheses hardest, or nothing if all have stood up. Those
// about which no question is left are marked as settled. Costly questions wait until the operation has been
// `explored`.
std::optional<Point> next_challenge(Theory& theory, PointMaker& maker, const PairCoverage& coverage,
                                    bool explored);
// A request that breaks a settled one, to see whether it still holds.
std::optional<Point> challenge_again(const Theory& theory, Hypothesis& hypothesis, PointMaker& maker);

}  // namespace unrest
