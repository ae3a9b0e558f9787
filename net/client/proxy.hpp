#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/http/connection_options.hpp"
#include "core/http/url.hpp"

namespace unrest {

struct Proxy {
  Url url;                    // without its credentials
  std::string authorization;  // the value of Proxy-Authorization, or empty
};

// Which proxy, if any, a request goes through.
class ProxyRules {
 public:
  // Throws Fatal if a proxy's URL cannot be used.
  explicit ProxyRules(const ConnectionOptions& options);

  const Proxy* proxy_for(const Url& url) const;

 private:
  std::optional<Proxy> http_;
  std::optional<Proxy> https_;
  std::string no_proxy_;
};

// Whether a NO_PROXY list covers the URL. An entry is "*", a domain, which covers its subdomains, an
// address, either with an optional port, or a range such as 10.0.0.0/8. Names are not resolved.
bool bypasses_proxy(std::string_view no_proxy, const Url& url);

}  // namespace unrest
