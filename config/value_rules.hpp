#pragma once

#include <vector>

#include "config/setting.hpp"
#include "specs/value_rule.hpp"

namespace unrest {

// An API's `values`: a list of rules, or a map from names to a value or a list of them.
std::vector<ValueRule> read_value_rules(const Setting& values);

}  // namespace unrest
