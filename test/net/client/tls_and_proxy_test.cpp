#include <poll.h>

#include "net/client/http_client.hpp"
#include "net/client/proxy.hpp"
#include "test/support/catch.hpp"
#include "test/support/tls_peer.hpp"

namespace unrest::tls_and_proxy_test {

using test::Certificate;
using test::RawServer;
using test::RawSocket;

// Answers each request with the server name that the client asked for, and then the request's head.
RawServer::Script tls_mirror(const Certificate& own, const Certificate* client_authority = nullptr) {
  return [context = test::tls_context(own, client_authority)](RawSocket& socket, int) {
    test::TlsPeer peer(*context, socket);
    for (std::string request; !(request = peer.read_some()).empty();) {
      const std::string body = peer.server_name() + " " + request + std::string(100'000, ' ');
      peer.write("HTTP/1.1 200 OK\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
      if (request.size() == test::TlsPeer::most_read) return;  // too much, so hang up on the rest
    }
  };
}

void relay(RawSocket& left, RawSocket& right) {
  std::array<pollfd, 2> ends{{{left.descriptor(), POLLIN}, {right.descriptor(), POLLIN}}};
  while (poll(ends.data(), ends.size(), -1) > 0) {
    const bool from_left = ends[0].revents != 0;
    const std::string bytes = (from_left ? left : right).read_some();
    if (bytes.empty() || !(from_left ? right : left).write(bytes)) return;
  }
}

// Wants the credentials me:p@ss, and takes every host but denied.test to be `upstream`.
RawServer::Script proxy_to(const RawServer& upstream) {
  return [url = upstream.url()](RawSocket& client, int) {
    const std::string head = client.read_head();
    if (!contains(head, "Proxy-Authorization: Basic bWU6cEBzcw==\r\n")) {
      client.write("HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n");
    } else if (contains(head, "denied.test")) {
      client.write("HTTP/1.1 403 No\r\n\r\n");
    } else {
      RawSocket server(url);
      const bool tunnel = head.starts_with("CONNECT ") && contains(head, ".test:443 HTTP/1.1\r\n");
      (tunnel ? client : server).write(tunnel ? "HTTP/1.1 200 Connection established\r\n\r\n" : head);
      relay(client, server);
    }
  };
}

Response fetch(const std::string& url, ConnectionOptions options) {
  EventLoop loop;
  HttpClient client(loop, std::move(options));
  return loop.run(client.send({"GET", url}));
}

// The detail, if the request never left.
std::string obstacle(const std::string& url, ConnectionOptions options) {
  const Response response = fetch(url, std::move(options));
  return response.trouble == Trouble::unreachable && response.status == 0 ? response.detail : "";
}

std::string secure_url(const RawServer& server) {
  return "https://127.0.0.1:" + server.port();
}

TEST_CASE("TLS connections are verified and reused and hear an early answer") {
  const Certificate authority("authority");
  const RawServer server(tls_mirror(Certificate("server", &authority, "IP:127.0.0.1")));
  EventLoop loop;
  HttpClient client(loop, {.ca_file = authority.file});
  for (int count = 0; count < 3; ++count) {
    CHECK(loop.run(client.send({"GET", secure_url(server)})).body.starts_with("nameless GET / "));
  }
  CHECK(server.connections() == 1);
  CHECK(loop.run(client.send({"PUT", secure_url(server), {}, std::string(12 << 20, 'a')})).status == 200);
}

TEST_CASE("A certificate that cannot be trusted is refused with the cause") {
  const Certificate authority("authority");
  const RawServer misnamed(tls_mirror(Certificate("server", &authority, "IP:192.0.2.1")));
  const RawServer expired(tls_mirror(Certificate("server", &authority, "IP:127.0.0.1", -60)));
  CHECK(contains(obstacle(secure_url(misnamed), {.ca_file = authority.file}), "IP address mismatch"));
  CHECK(contains(obstacle(secure_url(expired), {.ca_file = authority.file}), "has expired"));
  CHECK(contains(obstacle(secure_url(expired), {}), "issuer"));
  CHECK(fetch(secure_url(misnamed), {.verify_tls = false}).status == 200);

  const RawServer plain([](RawSocket& peer, int) {
    peer.read_some();
    peer.write("HTTP/1.1 400 Bad Request\r\n\r\n");
  });
  CHECK(contains(obstacle(secure_url(plain), {.verify_tls = false}), "does not speak TLS"));
}

TEST_CASE("A client certificate is presented and its lack is no fault of the API") {
  const Certificate authority("authority");
  const Certificate mine("client", &authority);
  const RawServer server(tls_mirror(Certificate("server", &authority, "IP:127.0.0.1"), &authority));
  CHECK(fetch(secure_url(server), {.ca_file = authority.file, .certificate_file = mine.file}).status == 200);
  CHECK(contains(obstacle(secure_url(server), {.ca_file = authority.file}), "certificate required"));
}

TEST_CASE("Unusable certificates and keys and proxies are refused at the start") {
  const Certificate one("one");
  const Certificate other("other");
  const std::string junk = one.scratch.write("junk", "junk");
  EventLoop loop;
  for (const ConnectionOptions& options :
       std::vector<ConnectionOptions>{{.ca_file = junk},
                                      {.ca_file = junk + ".absent"},
                                      {.certificate_file = junk},
                                      {.certificate_file = one.file, .key_file = other.file},
                                      {.key_file = one.file},
                                      {.http_proxy = "socks5://proxy.test"},
                                      {.http_proxy = "https://proxy.test"},
                                      {.https_proxy = "proxy.test:port"}}) {
    CHECK_THROWS_AS(HttpClient(loop, options), Fatal);
  }
}

TEST_CASE("An https request is tunnelled and its host name checked and announced") {
  const Certificate authority("authority");
  const RawServer server(tls_mirror(Certificate("server", &authority)));
  const RawServer proxy(proxy_to(server));
  ConnectionOptions options{.ca_file = authority.file,
                            .https_proxy = "http://me:p%40ss@127.0.0.1:" + proxy.port()};
  const std::string seen = fetch("https://api.test/pets", options).body;
  CHECK(seen.starts_with("api.test GET /pets HTTP/1.1\r\nHost: api.test\r\n"));
  CHECK_FALSE(contains(seen, "Proxy-Authorization"));
  CHECK(contains(obstacle("https://other.test/", options), "hostname mismatch"));
  CHECK(contains(obstacle("https://denied.test/", options), "refused the tunnel with status 403"));
  options.https_proxy = proxy.url();
  CHECK(contains(obstacle("https://api.test/", options), "wants credentials"));
}

TEST_CASE("An http request goes to the proxy whole unless NO_PROXY covers it") {
  const RawServer server(
      [](RawSocket& peer, int) { peer.write("HTTP/1.1 200 OK\r\n\r\n" + peer.read_head()); });
  const RawServer proxy(proxy_to(server));
  ConnectionOptions options{.http_proxy = "me:p%40ss@127.0.0.1:" + proxy.port(), .no_proxy = "127.0.0.0/8"};
  CHECK(fetch("http://api.test:81/a?b", options).body.starts_with("GET http://api.test:81/a?b HTTP/1.1\r\n"));
  CHECK(fetch(server.url(), options).body.starts_with("GET / HTTP/1.1\r\n"));
  options.http_proxy = "me:wrong@127.0.0.1:" + proxy.port();
  CHECK(contains(obstacle("http://api.test/", options), "refused its credentials"));
  proxy.stop_listening();
  CHECK(contains(obstacle("http://api.test/", options), "cannot connect to the proxy"));
}

TEST_CASE("NO_PROXY covers domains and ports and addresses and ranges") {
  constexpr std::string_view list =
      "Shop.test, .bank.test,*.x.test api.test:8080,192.0.2.0/25,2001:db8::/32,[::1]:81,,2.200";
  for (const char* host : {"shop.test", "a.shop.test.", "bank.test", "a.x.test", "api.test:8080",
                           "192.0.2.127", "[2001:db8::5]", "[0::1]:81"}) {
    CAPTURE(host);
    CHECK(bypasses_proxy(list, *parse_url("http://" + std::string(host))));
  }
  for (const char* host :
       {"myshop.test", "shop.test.invalid", "api.test", "192.0.2.200", "[2001:db9::5]", "[::1]"}) {
    CAPTURE(host);
    const Url url = *parse_url("http://" + std::string(host));
    CHECK_FALSE(bypasses_proxy(list, url));
    CHECK_FALSE(bypasses_proxy("", url));
    CHECK(bypasses_proxy("*", url));
  }
}

}  // namespace unrest::tls_and_proxy_test
