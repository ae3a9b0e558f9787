#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/findings/fault.hpp"
#include "generator/cases/draft.hpp"

namespace unrest {

using Deeds = std::vector<std::shared_ptr<const Deed>>;
using DeedsInOrder = std::map<std::uint64_t, const Deed*>;  // by number

// The given deeds, and those that created whatever `last` or any of them names.
DeedsInOrder deeds_behind(const Draft& last, const Deeds& before);

// Those deeds in the order that they were sent, and then `last`. Ids that the server chose are captured from
// its answers.
std::vector<Step> steps_to(const Draft& last, const Deeds& before,
                           const std::function<Request(const Draft&)>& encode);

}  // namespace unrest
