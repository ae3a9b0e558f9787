#pragma once

#include "oracle/relations/listing.hpp"
#include "oracle/relations/relation.hpp"

// Relations between a list and the same list with one parameter added.
namespace unrest {

std::optional<RelationTrial> observe_filter(const Baseline& baseline, const Parameter& filter,
                                            const Json& value, const Listing& filtered);
// That it only reorders, and that it does so by the field that its value names.
std::vector<RelationTrial> observe_sort(const Baseline& baseline, const Parameter& sort, const Json& value,
                                        const Listing& sorted);

}  // namespace unrest
