#pragma once

#include <string>
#include <vector>

#include "generator/learning/rules/taboo.hpp"

namespace unrest {

// Whether IDL can say it, and it will be as true tomorrow.
bool is_statable(const Taboo& taboo, const InputSpace& space, const Operation& operation);

// Statable taboos that each relate several inputs, as the few IDL rules that a person would write for them.
std::vector<std::string> write_rules(std::vector<Taboo> taboos, const InputSpace& space,
                                     const Operation& operation);

// What breaks a taboo, as an IDL predicate: "radius AND NOT near".
std::string write_breach(const Taboo& taboo, const InputSpace& space, const Operation& operation);

}  // namespace unrest
