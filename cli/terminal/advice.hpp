#pragma once

#include <string>
#include <vector>

#include "bots/reporter/report.hpp"
#include "specs/api/api.hpp"

namespace unrest {

// That the credentials stopped working, perhaps through one of those operations.
Note lockout_note(const std::vector<std::string>& last_writes);

// What the user should do after this run, the most pressing first.
std::vector<std::string> advise(const Report& report, const Api& api, bool has_credentials);

// Whether most answers were 401.
bool was_turned_away(const Report& report);

}  // namespace unrest
