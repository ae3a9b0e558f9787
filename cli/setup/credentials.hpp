#pragma once

#include "cli/setup/settings.hpp"
#include "specs/api/api.hpp"

namespace unrest {

// Puts each credential where the document's schemes say, and moves the headers that are credentials from
// the API to its users, so that they are masked and can be withheld. Throws Fatal.
void place_credentials(ApiConfig& api, const std::map<std::string, SecurityScheme>& schemes);

// Tells the document which of its parameters the user supplies.
void supply_parameters(const ApiConfig& config, Api& api);

bool has_credentials(const ApiConfig& api);

}  // namespace unrest
