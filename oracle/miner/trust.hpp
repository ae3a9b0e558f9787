#pragma once

#include <string>
#include <vector>

#include "oracle/miner/study.hpp"

namespace unrest::mining {

enum class Standing {
  candidate,  // plausible, but short of evidence
  trusted,
  nearly,  // it would be trusted, but for a few exceptions
};

struct Finding {
  const Hypothesis* hypothesis = nullptr;
  std::string expression;
  Standing standing = Standing::candidate;
  std::size_t support = 0;
};

// Weighs every claim of a study, hides those that a stronger one implies, and words the rest.
std::vector<Finding> weigh(const Study& study);

}  // namespace unrest::mining
