#pragma once

#include <string>
#include <vector>

#include "core/random.hpp"
#include "specs/value_rule.hpp"
#include "specs/wire/request.hpp"

namespace unrest {

struct SuppliedValues {
  std::vector<std::string> fixed;  // pointers
  std::vector<std::string> drawn;  // from a dictionary
};

// Puts the user's values into a request. A dictionary leaves the input at `varied` alone; a fixed value does
// not.
SuppliedValues apply_value_rules(const std::vector<ValueRule>& rules, const Operation& operation,
                                 Inputs& inputs, const std::string& varied, Random& random);

}  // namespace unrest
