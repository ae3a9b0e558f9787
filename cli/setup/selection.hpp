#pragma once

#include <set>
#include <string>
#include <vector>

#include "cli/setup/settings.hpp"
#include "specs/api/api.hpp"

// Which operations the user means. A name that matches none is an error: a misspelt exclusion could cost
// data.
namespace unrest {

// Those that any inclusion matches, or all if there is none, less those that any exclusion matches.
std::vector<const Heading*> select_operations(const Api& api, const Options& options,
                                              const ApiConfig& config);

// Compiles them, and leaves out those that cannot be read.
std::vector<const Operation*> compile_operations(Api& api, const std::vector<const Heading*>& headings);

// Operation names or ids, as the names that the document gives them.
std::set<std::string> operations_named(const Api& api, const std::vector<std::string>& names,
                                       const std::string& where);

}  // namespace unrest
