#pragma once

#include <string>
#include <vector>

#include "core/http/user.hpp"
#include "core/secrets.hpp"
#include "net/auth/grant.hpp"

// Which parts of a user and of a grant are secret, and which name the account.
namespace unrest {

void register_user_secrets(const User& user, Secrets& secrets);
void register_grant_secrets(const User& user, const Grant& grant, Secrets& secrets);

std::vector<std::string> account_names(const User& user, const Grant& grant);

}  // namespace unrest
