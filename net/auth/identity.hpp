#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/async/clock.hpp"
#include "core/http/transport.hpp"
#include "core/http/user.hpp"
#include "core/problem.hpp"
#include "core/secrets.hpp"

namespace unrest {

// Signs requests as one user, and keeps that user's token fresh. Many workers share one.
class Identity {
 public:
  // Registers the user's secrets, and later each token. Token endpoints are called through `transport`.
  Identity(User user, std::string base_url, Transport& transport, Clock& clock, Secrets& secrets);
  ~Identity();

  const std::string& name() const;
  bool has_credentials() const;
  // What the account is known by, from Basic, the login's fields or a JWT's claims, and its tokens:
  // no write may name one of these.
  std::vector<std::string> own_names() const;

  // Obtains a token if the user needs one and has none, or if it is about to expire.
  Task<std::optional<Problem>> prepare();
  // Rises with each new token.
  std::uint64_t generation() const;
  // After a 401 to a request signed at `generation`: whether there is a newer token to try with.
  Task<bool> renew(std::uint64_t generation);
  // Call it when a signed request succeeded. A token that has worked is renewed at its first 401; one
  // that never has is renewed ever more rarely.
  void accepted();

  // Adds the credentials, replacing what the request has under the same names.
  void sign(Request& request) const;
  // Adds credentials of the right shape and the wrong value.
  void forge(Request& request) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace unrest
