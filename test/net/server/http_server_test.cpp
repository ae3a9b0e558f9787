#include "net/server/http_server.hpp"

#include "core/http/date.hpp"
#include "test/support/catch.hpp"
#include "test/support/raw_server.hpp"

namespace unrest::http_server_test {

using namespace std::chrono_literals;
using test::RawSocket;

Response echo(const Request& request) {
  if (request.url == "/throw") throw std::runtime_error("planted");
  if (request.url == "/drop") return {};
  if (request.url == "/slow") return {.status = 200, .elapsed = 1h};
  if (request.url == "/split") return {.status = 200, .headers = {{"Location", "a\r\nSet-Cookie: b"}}};
  const auto status = parse_integer(request.url.substr(1)).value_or(200);
  return {.status = static_cast<int>(status),
          .body = request.method + " " + request.url + " " + request.body.value_or("-")};
}

std::string answer_to(const HttpServer& server, const std::string& request) {
  RawSocket client(server.url());
  client.write(request);
  return client.read_message();
}

std::string without_dates(std::string answers) {
  for (std::size_t at = 0; (at = answers.find("Date: ")) != std::string::npos;)
    answers.erase(at, answers.find('\n', at) + 1 - at);
  return answers;
}

std::string status_of(const HttpServer& server, const std::string& request) {
  return answer_to(server, request).substr(9, 3);
}

TEST_CASE("The server answers pipelined requests of any method on one connection") {
  const HttpServer server(echo);
  RawSocket client(server.url());
  client.write("GET /a?b=%7B HTTP/1.1\r\n\r\nBREW /pot HTTP/1.1\r\nContent-Length: 3\r\n\r\ntea");
  CHECK(without_dates(client.read_message()) ==
        "HTTP/1.1 200 OK\r\nContent-Length: 14\r\n\r\nGET /a?b=%7B -");
  CHECK(client.read_message().ends_with("BREW /pot tea"));
  client.write("GET /last HTTP/1.1\r\nConnection: close\r\n\r\n");
  CHECK(contains(client.read_to_end(), "Connection: close"));
}

TEST_CASE("The server dates its answers") {
  const std::string answer = answer_to(HttpServer(echo), "GET / HTTP/1.1\r\n\r\n");
  const auto date = parse_http_date(std::string(cut(cut(answer, "Date: ").second, "\r").first));
  REQUIRE(date);
  CHECK(std::chrono::abs(std::chrono::system_clock::now() - *date) < 1h);
  CHECK(format_http_date(Instant(784111777s)) == "Sun, 06 Nov 1994 08:49:37 GMT");
}

TEST_CASE("The server refuses a body past its owner's limit at its first byte") {
  const HttpServer server(echo, "127.0.0.1", 0, HttpServer::usual_patience, 3);
  CHECK(answer_to(server, "PUT / HTTP/1.1\r\nContent-Length: 3\r\n\r\ntea").ends_with("tea"));
  CHECK(answer_to(server, "PUT / HTTP/1.1\r\nContent-Length: 4\r\n\r\nt").starts_with("HTTP/1.1 413"));
}

TEST_CASE("The server sends no body after HEAD or with 204 and 304") {
  const HttpServer server(echo);
  RawSocket client(server.url());
  client.write("HEAD /x HTTP/1.1\r\n\r\nGET /204 HTTP/1.1\r\n\r\nGET /304 HTTP/1.0\r\n\r\n");
  CHECK(without_dates(client.read_to_end()) ==
        "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n"
        "HTTP/1.1 304 Not Modified\r\nConnection: close\r\n\r\n");
}

TEST_CASE("The server invites and joins a chunked body") {
  const HttpServer server(echo);
  RawSocket client(server.url());
  client.write("POST /x HTTP/1.1\r\nTransfer-Encoding: chunked\r\nExpect: 100-continue\r\n\r\n");
  CHECK(client.read_head() == "HTTP/1.1 100 Continue\r\n\r\n");
  client.write("2\r\nab\r\n1;note=1\r\nc\r\n0\r\nTrailer: t\r\n\r\n");
  CHECK(client.read_message().ends_with("POST /x abc"));
}

TEST_CASE("The server refuses what is past its limits and takes what is within them") {
  const HttpServer server(echo);
  const std::string fits(HttpServer::max_head - 100, 'a');
  const std::string too_long(HttpServer::max_head, 'a');
  CHECK(status_of(server, "GET /" + fits + " HTTP/1.1\r\n\r\n") == "200");
  CHECK(status_of(server, "GET /" + too_long + " HTTP/1.1\r\n\r\n") == "414");
  CHECK(status_of(server, "GET / HTTP/1.1\r\nA: " + fits + "\r\n\r\n") == "200");
  CHECK(status_of(server, "GET / HTTP/1.1\r\nA: " + too_long + "\r\n\r\n") == "431");
  const std::string body(HttpServer::max_body, 'b');
  const std::string put = "PUT /204 HTTP/1.1\r\nContent-Length: ";
  CHECK(status_of(server, put + std::to_string(body.size()) + "\r\n\r\n" + body) == "204");
  CHECK(status_of(server, put + std::to_string(body.size() + 1) + "\r\n\r\nb") == "413");
  CHECK(status_of(server, "PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1000001\r\nb" + body) ==
        "413");
}

TEST_CASE("The server answers 400 to what is not HTTP") {
  const HttpServer server(echo);
  for (const char* request :
       {"hello\r\n\r\n", "GET /a b HTTP/1.1\r\n\r\n", "GET / HTTP/1.1\n\n",
        "GET / HTTP/1.1\r\nno colon\r\n\r\n", "PUT / HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
        "PUT / HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n",
        "PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nxyz\r\n"}) {
    CAPTURE(request);
    CHECK(status_of(server, request) == "400");
  }
}

TEST_CASE("A handler can fail or drop or delay without harm to other connections") {
  const HttpServer server(echo);
  const RawSocket waiting(server.url());
  waiting.write("GET /slow HTTP/1.1\r\n\r\n");
  CHECK(status_of(server, "GET /throw HTTP/1.1\r\n\r\n") == "500");
  CHECK(status_of(server, "GET /split HTTP/1.1\r\n\r\n") == "500");
  CHECK(answer_to(server, "GET /drop HTTP/1.1\r\n\r\n").empty());
  CHECK(status_of(server, "GET / HTTP/1.1\r\n\r\n") == "200");
}

TEST_CASE("The server hangs up on a silent client") {
  const HttpServer server(echo, "127.0.0.1", 0, 20ms);
  const RawSocket client(server.url());
  char byte = 0;
  CHECK(recv(client.descriptor(), &byte, 1, 0) == 0);
}

TEST_CASE("A port is refused while a server has it and free right after") {
  std::optional<HttpServer> first(std::in_place, echo);
  const std::uint16_t port = parse_url(first->url())->port;
  CHECK(status_of(*first, "GET / HTTP/1.0\r\n\r\n") == "200");
  CHECK_THROWS_AS(HttpServer(echo, "127.0.0.1", port), Fatal);
  first.reset();
  CHECK_NOTHROW(HttpServer(echo, "127.0.0.1", port));
}

}  // namespace unrest::http_server_test
