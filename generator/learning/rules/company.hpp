#pragma once

#include "generator/learning/rules/theory.hpp"

namespace unrest {

// For a taboo on one variable, the likeliest first. Until the operation has been `explored`, only the few
// that are worth trying before more is known.
std::vector<Company> companies_for(const Taboo& ban, const Theory& theory, const InputSpace& space,
                                   bool explored);

}  // namespace unrest
