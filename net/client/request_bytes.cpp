#include "net/client/request_bytes.hpp"

#include "core/text/text.hpp"
#include "core/version.hpp"

namespace unrest {
namespace {

void append_header_line(std::string& bytes, std::string_view name, std::string_view value) {
  bytes.append(name).append(": ").append(value).append("\r\n");
}

std::string own_user_agent() {
  return "unrest/" + std::string(version());
}

std::string request_target(const Request& request, const Url& url) {
  const bool empty_query = url.query.empty() && cut(request.url, "#").first.ends_with('?');
  return url.target() + (empty_query ? "?" : "");
}

// A server that is told the wrong length waits for more, or takes the rest for another request.
bool misframes_body(const NamedValue& header, const Request& request) {
  if (equal_ignoring_case(header.first, "Transfer-Encoding")) return true;
  return equal_ignoring_case(header.first, "Content-Length") &&
         trim(header.second) != std::to_string(request.body ? request.body->size() : 0);
}

// Names no value, since any may be a secret.
std::optional<std::string> why_unsendable(const Request& request) {
  if (!is_http_token(request.method)) return "the method is not an HTTP token";
  if (std::ranges::any_of(request.url, [](unsigned char c) { return c <= ' ' || c == 0x7f; })) {
    return "the URL holds a space or a control character";
  }
  for (const NamedValue& header : request.headers) {
    if (!is_http_token(header.first)) return "a header's name is not an HTTP token";
    if (!is_header_value(header.second)) return "the header " + header.first + " holds a control character";
    if (misframes_body(header, request)) return "the header " + header.first + " does not describe the body";
  }
  return std::nullopt;
}

}  // namespace

Result<std::string> request_bytes(const Request& request, const Url& url, const Proxy* forwarder) {
  if (auto reason = why_unsendable(request)) return Problem{.message = std::move(*reason)};
  std::string bytes = request.method + " ";
  if (forwarder != nullptr) bytes += url.origin();
  bytes.append(request_target(request, url)).append(" HTTP/1.1\r\n");

  const auto add_unless_given = [&](std::string_view name, std::string_view value) {
    if (request.headers.find(name) == nullptr) append_header_line(bytes, name, value);
  };
  add_unless_given("Host", url.authority());
  for (const auto& [name, value] : request.headers) append_header_line(bytes, name, value);
  add_unless_given("User-Agent", own_user_agent());
  // A range is cut from the compressed bytes, and such a piece cannot be unpacked (RFC 9110 section 14.1.2).
  add_unless_given("Accept-Encoding", request.headers.find("Range") != nullptr ? "identity" : "gzip");
  if (request.body || is_one_of(request.method, {"POST", "PUT", "PATCH"})) {
    add_unless_given("Content-Length", std::to_string(request.body ? request.body->size() : 0));
  }
  if (forwarder != nullptr && !forwarder->authorization.empty()) {
    add_unless_given("Proxy-Authorization", forwarder->authorization);
  }
  bytes += "\r\n";
  if (request.body) bytes += *request.body;
  return bytes;
}

std::string tunnel_request_bytes(const Url& url, const Proxy& proxy) {
  std::string bytes = "CONNECT " + host_and_port(url) + " HTTP/1.1\r\n";
  append_header_line(bytes, "Host", host_and_port(url));
  append_header_line(bytes, "User-Agent", own_user_agent());
  if (!proxy.authorization.empty()) append_header_line(bytes, "Proxy-Authorization", proxy.authorization);
  return bytes + "\r\n";
}

std::string host_and_port(const Url& url) {
  return (has(url.host, ':') ? "[" + url.host + "]" : url.host) + ":" + std::to_string(url.port);
}

}  // namespace unrest
