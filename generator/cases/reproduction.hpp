#pragma once

#include <functional>
#include <vector>

#include "core/findings/fault.hpp"
#include "generator/cases/draft.hpp"

namespace unrest {

using Deeds = std::vector<std::shared_ptr<const Deed>>;

// The steps that lead to `last`: the given deeds, and those that created whatever any of them names, in
// the order that they were sent. Ids that the server chose are captured from its answers.
std::vector<Step> steps_to(const Draft& last, const Deeds& before,
                           const std::function<Request(const Draft&)>& encode);

}  // namespace unrest
