#pragma once

#include <vector>

#include "generator/cases/slots.hpp"
#include "generator/repair/complaints.hpp"
#include "generator/state/binder.hpp"

namespace unrest {

// Changes that might answer a refusal's complaints, the likeliest first. `donor` is a request for the
// same operation with every optional input in it.
std::vector<Edit> propose_remedies(const Case& refused, const Inputs& donor,
                                   const std::vector<Complaint>& complaints, const World& world);

}  // namespace unrest
