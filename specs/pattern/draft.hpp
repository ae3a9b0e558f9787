#pragma once

#include <optional>
#include <string>

#include "core/random.hpp"
#include "specs/pattern/plan.hpp"

namespace unrest::ecma {

// How one try goes about it. What fails in one manner may succeed in another.
struct Manner {
  AsciiSet preferred;                 // chosen from wherever a set has any of them
  Extent run;                         // the count of a repeated character that nothing else decides
  bool heeds_looks = true;            // shapes the text for positive look-arounds, or leaves them to luck
  std::optional<std::size_t> branch;  // taken at every choice, in place of a random one
};

// One try at a text of the given length. It is likely to match, and only matching can tell. Each step
// is taken from `work`, and the try fails when that is used up.
std::optional<std::string> draft_text(const Part& part, Extent length, const Manner& manner, Random& random,
                                      std::size_t& work);

}  // namespace unrest::ecma
