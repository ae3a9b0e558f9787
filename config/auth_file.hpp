#pragma once

#include <vector>

#include "config/setting.hpp"
#include "core/http/user.hpp"

namespace unrest {

// Adds the users of a Web Fuzzing Commons auth file.
void add_auth_file_users(std::vector<User>& users, const Setting& root);

// Fails at `place` if the name is empty or taken, since a stored request names its user.
void add_user(std::vector<User>& users, User user, const Setting& place);

}  // namespace unrest
