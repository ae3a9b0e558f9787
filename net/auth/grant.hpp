#pragma once

#include <optional>
#include <string>

#include "core/http/user.hpp"
#include "core/json/json.hpp"
#include "core/time.hpp"

namespace unrest {

// What a login, a token endpoint or a command gave us.
struct Grant {
  std::string token;
  NamedValues cookies;
  std::string refresh_token;
  std::optional<double> seconds_left;

  bool empty() const { return token.empty() && cookies.empty(); }
};

// By the usual names, at the top or one level down. It is empty if there is no token.
Grant grant_in_json(const Json& body);
// Where the call says, or else by the usual names, or else the cookies.
Grant grant_in_login_answer(const LoginCall& call, const Response& response, Instant now);
// JSON with a token, or else the last line that is not blank.
Grant grant_in_output(std::string_view output);

}  // namespace unrest
