#pragma once

#include <string>
#include <vector>

#include "generator/values/maker.hpp"

namespace unrest {

// Changes the inputs, as little as it can, until the operation's declared rules hold. Inputs at the `pinned`
// pointers stay as they are, present or absent. If it finds no way it changes nothing, and says so.
bool satisfy_dependencies(const Operation& operation, Inputs& inputs, ValueMaker& maker,
                          const std::vector<std::string>& pinned = {});

// The same, until the rule at that index is broken and all the others hold.
bool break_dependency(const Operation& operation, std::size_t index, Inputs& inputs, ValueMaker& maker);

}  // namespace unrest
