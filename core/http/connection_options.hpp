#pragma once

#include <cstddef>
#include <string>

#include "core/time.hpp"

namespace unrest {

struct ConnectionOptions {
  Duration timeout = std::chrono::seconds(10);  // for one request, from connecting to the last byte
  std::size_t max_body = 16 << 20;              // after decompression
  bool verify_tls = true;
  std::string ca_file;           // trusted in place of the system's authorities
  std::string certificate_file;  // a client certificate, in PEM
  std::string key_file;          // its key, unless the same file holds it
  std::string http_proxy;        // URLs; empty for none
  std::string https_proxy;
  std::string no_proxy;  // hosts, domains and address ranges between commas, as in NO_PROXY
};

}  // namespace unrest
