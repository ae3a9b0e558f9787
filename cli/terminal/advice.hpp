#pragma once

#include <string>
#include <vector>

#include "bots/reporter/report.hpp"
#include "specs/api/api.hpp"

namespace unrest {

// What the user should do after this run, the most pressing first.
std::vector<std::string> advise(const Report& report, const Api& api, bool has_credentials);

// Whether most answers were 401.
bool was_turned_away(const Report& report);

}  // namespace unrest
