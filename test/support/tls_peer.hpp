#pragma once

#include <memory>

#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "test/support/raw_server.hpp"
#include "test/support/scratch.hpp"

namespace unrest::test {

// A key and its certificate in one file. Without an issuer it is an authority.
struct Certificate {
  explicit Certificate(const std::string& name, const Certificate* issuer = nullptr,
                       const char* hosts = "DNS:api.test", long seconds_left = 3600) {
    X509* own = x509.get();
    X509_set_version(own, 2);
    X509_gmtime_adj(X509_getm_notBefore(own), -7200);
    X509_gmtime_adj(X509_getm_notAfter(own), seconds_left);
    X509_set_pubkey(own, key.get());
    X509_NAME_add_entry_by_txt(X509_get_subject_name(own), "CN", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
    const Certificate& signer = issuer != nullptr ? *issuer : *this;
    X509_set_issuer_name(own, X509_get_subject_name(signer.x509.get()));
    X509_EXTENSION* extension = issuer != nullptr
                                    ? X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, hosts)
                                    : X509V3_EXT_conf_nid(nullptr, nullptr, NID_basic_constraints, "CA:TRUE");
    X509_add_ext(own, extension, -1);
    X509_EXTENSION_free(extension);
    X509_sign(own, signer.key.get(), EVP_sha256());
    const std::unique_ptr<BIO, int (*)(BIO*)> out(BIO_new_file(file.c_str(), "w"), BIO_free);
    PEM_write_bio_X509(out.get(), own);
    PEM_write_bio_PrivateKey(out.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  }

  Scratch scratch;
  std::string file = scratch.path("certificate.pem");
  std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"),
                                                     EVP_PKEY_free};
  std::unique_ptr<X509, void (*)(X509*)> x509{X509_new(), X509_free};
};

inline std::shared_ptr<SSL_CTX> tls_context(const Certificate& own,
                                            const Certificate* client_authority = nullptr) {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_use_certificate(context.get(), own.x509.get());
  SSL_CTX_use_PrivateKey(context.get(), own.key.get());
  if (client_authority != nullptr) {
    SSL_CTX_load_verify_locations(context.get(), client_authority->file.c_str(), nullptr);
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  }
  return context;
}

// The server's end of a TLS connection.
class TlsPeer {
 public:
  static constexpr std::size_t most_read = 4096;

  TlsPeer(SSL_CTX& context, const RawSocket& socket) : session_(SSL_new(&context), SSL_free) {
    SSL_set_fd(session_.get(), socket.descriptor());
    accepted_ = SSL_accept(session_.get()) == 1;
  }

  // Empty once the client has closed, or if the handshake failed.
  std::string read_some() {
    std::array<char, most_read> buffer{};
    std::size_t size = 0;
    if (accepted_) SSL_read_ex(session_.get(), buffer.data(), buffer.size(), &size);
    return {buffer.data(), size};
  }
  void write(std::string_view bytes) {
    SSL_write(session_.get(), bytes.data(), static_cast<int>(bytes.size()));
  }

  std::string server_name() const {
    const char* name = SSL_get_servername(session_.get(), TLSEXT_NAMETYPE_host_name);
    return name != nullptr ? name : "nameless";
  }

 private:
  std::unique_ptr<SSL, void (*)(SSL*)> session_;
  bool accepted_ = false;
};

}  // namespace unrest::test
