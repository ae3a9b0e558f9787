#pragma once

#include <string>
#include <string_view>

#include "core/json/json.hpp"

namespace unrest {

// The claims, unverified, or null if the token is no JWT.
Json jwt_claims(std::string_view token);
// Well formed and unexpired, for a made-up subject, with a signature that no key made.
std::string forged_jwt();

}  // namespace unrest
