#include "net/socket/tls.hpp"

#include <array>
#include <cstdlib>
#include <new>
#include <system_error>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include "core/problem.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// The first error in OpenSSL's queue is the cause; the rest tell how it came up.
std::string take_openssl_error() {
  const unsigned long error = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(error)) return lower(std::generic_category().message(ERR_GET_REASON(error)));
  if (ERR_GET_LIB(error) == ERR_LIB_SSL && ERR_GET_REASON(error) == SSL_R_WRONG_VERSION_NUMBER) {
    return "the server does not speak TLS on this port";
  }
  const char* reason = ERR_reason_error_string(error);
  return reason != nullptr ? reason : "unknown error";
}

void require_tls_file(int result, const std::string& file, const std::string& role, const char* remedy) {
  if (result != 1) throw Fatal({file, "cannot be used as " + role + ": " + take_openssl_error(), remedy});
}

void load_client_certificate(SSL_CTX* context, const ConnectionOptions& options) {
  const std::string& certificate = options.certificate_file;
  const std::string& key = options.key_file.empty() ? certificate : options.key_file;
  if (certificate.empty()) throw Fatal({key, "a client key needs its certificate", "name that file too"});
  // OpenSSL would otherwise ask for a passphrase on the terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
  require_tls_file(SSL_CTX_use_certificate_chain_file(context, certificate.c_str()), certificate,
                   "a client certificate", "give a certificate in PEM");
  const char* remedy = "give the certificate's own key, in PEM and without a passphrase";
  require_tls_file(SSL_CTX_use_PrivateKey_file(context, key.c_str(), SSL_FILETYPE_PEM), key, "a client key",
                   remedy);
  require_tls_file(SSL_CTX_check_private_key(context), key, "a client key", remedy);
}

// The tarball brings its own OpenSSL, which looks where the system that built it kept its authorities.
void trust_system_authorities(SSL_CTX* context) {
  SSL_CTX_set_default_verify_paths(context);
  if (std::getenv(X509_get_default_cert_file_env()) != nullptr ||
      std::getenv(X509_get_default_cert_dir_env()) != nullptr ||
      access(X509_get_default_cert_dir(), F_OK) == 0)
    return;
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (SSL_CTX_load_verify_locations(context, bundle, nullptr) == 1) break;
  }
  ERR_clear_error();
}

}  // namespace

TlsContext::TlsContext(const ConnectionOptions& options)
    : context_(SSL_CTX_new(TLS_client_method()), SSL_CTX_free) {
  SSL_CTX* context = context_.get();
  if (context == nullptr)
    throw Fatal({"", "cannot set up TLS: " + take_openssl_error(), "check OpenSSL's configuration"});
  ERR_clear_error();
  SSL_CTX_set_verify(context, options.verify_tls ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, nullptr);
  if (!options.ca_file.empty()) {
    require_tls_file(SSL_CTX_load_verify_locations(context, options.ca_file.c_str(), nullptr),
                     options.ca_file, "a list of authorities", "give one or more certificates in PEM");
    // Naming an intermediate authority is enough, as it is for curl.
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
  } else if (options.verify_tls) {
    trust_system_authorities(context);
  }
  if (!options.certificate_file.empty() || !options.key_file.empty())
    load_client_certificate(context, options);
}

TlsSession::TlsSession(const TlsContext& context, const std::string& host)
    : session_(SSL_new(context.context_.get()), SSL_free) {
  SSL* session = session_.get();
  if (session == nullptr) throw std::bad_alloc();
  SSL_set_bio(session, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_connect_state(session);
  // An address is never sent as the server's name (RFC 6066), and neither is a final dot.
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1) return;
  std::string name = host.ends_with('.') ? host.substr(0, host.size() - 1) : host;
  SSL_set_hostflags(session, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  // OpenSSL takes an empty name as leave to check none, and a leading dot as any subdomain.
  if (name.empty() || name.starts_with('.') || SSL_set1_host(session, name.c_str()) != 1 ||
      SSL_set_tlsext_host_name(session, name.data()) != 1) {
    phase_ = Phase::failed;
    failure_ = "no certificate can hold that host name";
  }
}

void TlsSession::decrypt(std::string_view received, std::string& plain) {
  SSL* session = session_.get();
  ERR_clear_error();
  std::size_t size = 0;
  if (!received.empty()) BIO_write_ex(SSL_get_rbio(session), received.data(), received.size(), &size);
  if (phase_ == Phase::handshake) {
    const int result = SSL_do_handshake(session);
    if (result == 1) phase_ = Phase::open;
    note_result(result);
  }
  if (phase_ != Phase::open) return;
  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
  while (SSL_read_ex(session, record.data(), record.size(), &size) == 1) plain.append(record.data(), size);
  note_result(0);
}

void TlsSession::encrypt(std::string_view plain) {
  if (phase_ != Phase::open) return;
  ERR_clear_error();
  std::size_t size = 0;
  note_result(SSL_write_ex(session_.get(), plain.data(), plain.size(), &size));
}

void TlsSession::take_output(std::string& output) {
  BIO* pending = SSL_get_wbio(session_.get());
  char* data = nullptr;
  const long size = BIO_get_mem_data(pending, &data);
  if (size <= 0) return;
  output.append(data, static_cast<std::size_t>(size));
  static_cast<void>(BIO_reset(pending));
}

std::optional<Instant> TlsSession::certificate_expiry() const {
  const X509* certificate = SSL_get0_peer_certificate(session_.get());
  std::tm fields{};
  if (certificate == nullptr || ASN1_TIME_to_tm(X509_get0_notAfter(certificate), &fields) != 1)
    return std::nullopt;
  return Instant(std::chrono::seconds(timegm(&fields)));
}

void TlsSession::note_result(int result) {
  const int error = SSL_get_error(session_.get(), result);
  if (error == SSL_ERROR_NONE || error == SSL_ERROR_WANT_READ) return;
  phase_ = error == SSL_ERROR_ZERO_RETURN ? Phase::closed : Phase::failed;
  if (phase_ == Phase::closed) return;
  const bool distrusted = ERR_GET_REASON(ERR_peek_error()) == SSL_R_CERTIFICATE_VERIFY_FAILED;
  failure_ = take_openssl_error();
  if (distrusted) {
    failure_ = "the server's certificate is not trusted: ";
    failure_ += X509_verify_cert_error_string(SSL_get_verify_result(session_.get()));
  }
}

}  // namespace unrest
