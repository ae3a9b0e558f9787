#include "net/client/proxy.hpp"

#include <array>
#include <tuple>

#include <arpa/inet.h>

#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// The problem leaves the URL out, since it may hold a password.
std::optional<Proxy> parse_proxy(std::string_view text, const std::string& role) {
  text = trim(text);
  if (text.empty()) return std::nullopt;
  const Result<Url> url = parse_url((contains(text, "://") ? "" : "http://") + std::string(text));
  if (!url || url->scheme != "http") {
    const bool other_scheme = contains(text, "://") && !lower(text).starts_with("http://");
    throw Fatal({role, other_scheme ? "only http:// proxies are supported" : url.problem().message,
                 "write it like http://proxy.example.com:3128"});
  }
  Proxy proxy{.url = *url};
  if (!url->user_info.empty()) {
    const auto [user, password] = cut(url->user_info, ":");
    proxy.authorization = "Basic " + base64_encode(percent_decode(user) + ":" + percent_decode(password));
    proxy.url.user_info.clear();
  }
  return proxy;
}

// Four or sixteen, or none for a name.
std::string address_bytes(std::string_view host) {
  const bool is_version_6 = has(host, ':');
  std::array<char, sizeof(in6_addr)> bytes{};
  if (inet_pton(is_version_6 ? AF_INET6 : AF_INET, std::string(host).c_str(), bytes.data()) != 1) return "";
  return {bytes.data(), is_version_6 ? sizeof(in6_addr) : sizeof(in_addr)};
}

bool range_holds(std::string_view range, const std::string& address) {
  const auto [first, length] = cut(range, "/");
  const std::string start = address_bytes(first);
  const auto all_bits = static_cast<std::int64_t>(address.size() * 8);
  const std::int64_t bits = has(range, '/') ? parse_integer(length).value_or(-1) : all_bits;
  if (start.size() != address.size() || bits < 0 || bits > all_bits) return false;
  for (std::size_t bit = 0; bit < static_cast<std::size_t>(bits); ++bit) {
    if (((start[bit / 8] ^ address[bit / 8]) & (0x80 >> bit % 8)) != 0) return false;
  }
  return true;
}

bool domain_holds(std::string_view domain, std::string_view host) {
  if (domain.starts_with('*')) domain.remove_prefix(1);
  if (domain.starts_with('.')) domain.remove_prefix(1);
  if (domain.ends_with('.')) domain.remove_suffix(1);
  if (host.ends_with('.')) host.remove_suffix(1);
  return !domain.empty() && (host == domain || host.ends_with("." + std::string(domain)));
}

bool no_proxy_entry_covers(std::string_view entry, const Url& url) {
  if (entry == "*") return true;
  std::string_view host = entry;
  std::string_view port;
  if (entry.starts_with('[')) {
    host = cut(entry.substr(1), "]").first;
    port = cut(entry, "]:").second;
  } else if (std::ranges::count(entry, ':') == 1) {
    std::tie(host, port) = cut(entry, ":");
  }
  if (!port.empty() && parse_integer(port) != url.port) return false;
  const std::string address = address_bytes(url.host);
  return address.empty() ? domain_holds(host, url.host) : range_holds(host, address);
}

}  // namespace

ProxyRules::ProxyRules(const ConnectionOptions& options)
    : http_(parse_proxy(options.http_proxy, "the proxy for http")),
      https_(parse_proxy(options.https_proxy, "the proxy for https")),
      no_proxy_(options.no_proxy) {}

const Proxy* ProxyRules::proxy_for(const Url& url) const {
  const std::optional<Proxy>& proxy = url.scheme == "https" ? https_ : http_;
  return proxy && !bypasses_proxy(no_proxy_, url) ? &*proxy : nullptr;
}

bool bypasses_proxy(std::string_view no_proxy, const Url& url) {
  const std::vector<std::string> entries = split(replace_all(lower(no_proxy), " ", ","), ",");
  return std::ranges::any_of(
      entries, [&](const std::string& entry) { return no_proxy_entry_covers(trim(entry), url); });
}

}  // namespace unrest
