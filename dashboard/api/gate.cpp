#include "dashboard/api/gate.hpp"

#include "core/text/text.hpp"
#include "dashboard/api/refusal.hpp"

namespace unrest::dashboard {
namespace {

// A host with or without a port, and nothing else.
std::optional<Url> read_authority(std::string_view text) {
  if (text.find_first_of("/@?#\\") != std::string_view::npos) return std::nullopt;
  const Result<Url> url = parse_url("http://" + std::string(text));
  return url ? std::optional(*url) : std::nullopt;
}

Url read_listen_address(const std::string& listen) {
  const std::size_t colon = listen.rfind(':');
  const auto port = colon == std::string::npos ? std::nullopt : parse_integer(listen.substr(colon + 1));
  std::optional<Url> address = read_authority(colon == 0 ? "127.0.0.1" : listen.substr(0, colon));
  if (!address || !port || *port < 0 || *port > UINT16_MAX)
    throw Fatal({"", "the dashboard cannot listen on \"" + listen + "\"", "write it like 127.0.0.1:8377"});
  address->port = static_cast<std::uint16_t>(*port);
  return *address;
}

bool is_ip_address(std::string_view host) {
  return has(host, ':') || host.find_first_not_of("0123456789.") == std::string_view::npos;
}

// Takes as long wherever they differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t at = 0; at < given.size(); ++at)
    difference |= static_cast<unsigned char>(given[at] ^ secret[at % secret.size()]);
  return difference == 0;
}

}  // namespace

Gate::Gate(const DashboardSettings& settings)
    : address_(read_listen_address(settings.listen)), token_(trim(settings.token)) {
  if (token_.empty() && !address_.is_loopback()) {
    throw Fatal({settings.listen, "the dashboard needs a token on any address but loopback",
                 "set UNREST_DASHBOARD_TOKEN to a long random text, or listen on 127.0.0.1"});
  }
  if (std::ranges::any_of(token_, [](char c) { return c < ' ' || c > '~'; }))
    throw Fatal({"", "the dashboard's token cannot be sent in a header", "use printable ASCII"});
  for (const std::string& name : settings.hosts) {
    const std::optional<Url> host = read_authority(name);
    if (!host) throw Fatal({"", "\"" + name + "\" is not a host's name", "write it like unrest.example.com"});
    hosts_.push_back(host->host);
  }
}

// A page can rebind only a name to our address, so an address in Host does no harm.
bool Gate::is_our_host(const Request& request) const {
  const std::optional<Url> asked = read_authority(request.headers.get("Host"));
  return asked && (asked->is_loopback() || asked->host == address_.host || has(hosts_, asked->host) ||
                   (!address_.is_loopback() && is_ip_address(asked->host)));
}

// A proxy may end TLS, or put its own name in Host.
bool Gate::is_our_origin(const Request& request) const {
  const std::string* origin = request.headers.find("Origin");
  if (origin == nullptr) return true;
  const Result<Url> page = parse_url(*origin);
  return page && (has(hosts_, page->host) ||
                  same_origin(*origin, page->scheme + "://" + request.headers.get("Host")));
}

bool Gate::has_token(const Request& request) const {
  const std::string header = request.headers.get("Authorization");
  const auto [scheme, given] = cut(header, " ");
  return !token_.empty() && equal_ignoring_case(scheme, "Bearer") && is_same_secret(trim(given), token_);
}

void Gate::check_provenance(const Request& request) const {
  if (!is_our_host(request)) {
    throw Refusal(403,
                  "the dashboard does not answer to this Host; add the name to dashboard.hosts in "
                  "unrest.yaml, or pass --allow-host to unrest dashboard");
  }
  if (!is_our_origin(request)) throw Refusal(403, "the request comes from another site's page");
}

void Gate::check_token(const Request& request) const {
  if (token_.empty() || has_token(request)) return;
  throw Refusal(401, "the token is missing or wrong; send it as Authorization: Bearer TOKEN",
                {{"WWW-Authenticate", "Bearer"}});
}

bool Gate::admits(const Request& request) const {
  return is_our_host(request) && is_our_origin(request) && (token_.empty() || has_token(request));
}

}  // namespace unrest::dashboard
