#pragma once

#include <string>

#include "core/http/message.hpp"
#include "core/http/url.hpp"
#include "net/client/proxy.hpp"

namespace unrest {

// The request as it goes on the wire, or why it cannot. `url` is the request's own, parsed, and
// `forwarder` is the proxy that reads it, if there is one and it is no tunnel.
Result<std::string> request_bytes(const Request& request, const Url& url, const Proxy* forwarder);
// The CONNECT that asks a proxy for a tunnel to the URL's host.
std::string tunnel_request_bytes(const Url& url, const Proxy& proxy);

// "[::1]:80", with the port even where it is the default.
std::string host_and_port(const Url& url);

}  // namespace unrest
