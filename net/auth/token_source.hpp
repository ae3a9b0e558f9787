#pragma once

#include <optional>
#include <string>

#include "core/async/clock.hpp"
#include "core/http/transport.hpp"
#include "core/http/user.hpp"
#include "core/problem.hpp"
#include "net/auth/grant.hpp"

namespace unrest {

// Obtains a grant in the way that a user's `token_source` says.
class TokenSource {
 public:
  TokenSource(const User& user, std::string base_url, Transport& transport, Clock& clock)
      : user_(user), base_url_(std::move(base_url)), transport_(transport), clock_(clock) {}

  bool exists() const { return user_.token_source.index() != 0; }
  // `refresh_token` is the last grant's, if it had one. A grant is never empty, and is fit to send.
  Task<Result<Grant>> obtain(std::string refresh_token);

 private:
  Task<Result<Grant>> start(std::string refresh_token);
  Task<Result<Grant>> log_in(const LoginCall& call);
  Task<Result<Grant>> run_flow(const OAuth2Flow& flow, std::string refresh_token);
  Task<Result<Grant>> request_token(const OAuth2Flow& flow, NamedValues form);
  Task<Result<Grant>> run_command(const TokenCommand& command);
  std::string endpoint(const std::string& url, bool from_origin) const;

  const User& user_;
  std::string base_url_;
  Transport& transport_;
  Clock& clock_;
  std::optional<bool> client_in_header_;  // how the token endpoint has accepted the client
};

}  // namespace unrest
