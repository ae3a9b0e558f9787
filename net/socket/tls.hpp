#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/http/connection_options.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace unrest {

// Whom a client trusts, and what it identifies itself with.
class TlsContext {
 public:
  // Throws Fatal if a certificate or key cannot be used.
  explicit TlsContext(const ConnectionOptions& options);

 private:
  friend class TlsSession;
  std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> context_;
};

// The client's side of TLS, from bytes to bytes. The caller carries them to and from the socket.
class TlsSession {
 public:
  enum class Phase { handshake, open, closed, failed };

  // The certificate must name `host`, which may be an IP address.
  TlsSession(const TlsContext& context, const std::string& host);

  // Takes what the peer sent, advances the handshake, and appends any application data to `plain`.
  void decrypt(std::string_view received, std::string& plain);
  void encrypt(std::string_view plain);
  // Appends what is to be sent to the peer.
  void take_output(std::string& output);

  std::optional<Instant> certificate_expiry() const;  // of the peer's own
  Phase phase() const { return phase_; }
  const std::string& failure() const { return failure_; }

 private:
  void note_result(int result);

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> session_;
  Phase phase_ = Phase::handshake;
  std::string failure_;
};

}  // namespace unrest
