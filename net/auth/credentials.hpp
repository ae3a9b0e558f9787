#pragma once

#include <string>
#include <string_view>

#include "core/http/user.hpp"

namespace unrest {

// What is added to a request to sign it.
struct Credentials {
  Headers headers;  // never Cookie
  NamedValues query;
  NamedValues cookies;

  // These replace what there is under the same name. A Cookie header counts as its cookies.
  void set_header(const std::string& name, const std::string& value);
  void set_cookie(const std::string& name, const std::string& value);
  void set_token(const TokenPlace& place, std::string_view token);

  void apply_to(Request& request) const;
};

// The headers, query parameters and cookies that the user was given.
Credentials fixed_credentials(const User& user);

// A wrong credential of the same kind: a JWT, a UUID, a Basic pair or plain text, after the same scheme
// word. It is a constant, and so tells nothing about the real one.
std::string forged_value(std::string_view value);
Credentials forged_credentials(Credentials credentials);

// "Bearer abc" gives "abc", and a value with no scheme word is given whole.
std::string_view without_scheme(std::string_view value);

}  // namespace unrest
