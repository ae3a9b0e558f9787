#pragma once

#include <vector>

#include "config/setting.hpp"
#include "core/http/user.hpp"

namespace unrest {

// Those of an API's `auth`, `users` and `auth_file`, in that order.
std::vector<User> read_users(const Setting& api);

}  // namespace unrest
