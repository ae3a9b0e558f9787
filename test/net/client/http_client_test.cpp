#include "net/client/http_client.hpp"

#include <latch>

#include <zlib.h>

#include "core/version.hpp"
#include "net/server/http_server.hpp"
#include "test/support/catch.hpp"
#include "test/support/raw_server.hpp"

namespace unrest::http_client_test {

using namespace std::chrono_literals;
using namespace std::string_literals;
using test::RawServer;
using test::RawSocket;

constexpr std::string_view ok = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

struct Client {
  explicit Client(ConnectionOptions options = {}) : http(loop, std::move(options)) {}

  Response send(Request request) { return loop.run(http.send(std::move(request))); }
  Response send(const std::string& method, const RawServer& server) { return send({method, server.url()}); }

  EventLoop loop;
  HttpClient http;
};

// What the client makes of these bytes, after which the server closes.
Response reading_of(const std::string& bytes, ConnectionOptions options = {},
                    const std::string& method = "GET") {
  const RawServer server([&](RawSocket& peer, int) {
    peer.read_message();
    peer.write(bytes);
  });
  return Client(std::move(options)).send(method, server);
}

RawServer::Script always_answering(std::string_view answer) {
  return [answer](RawSocket& peer, int) {
    while (!peer.read_message().empty()) peer.write(answer);
  };
}

// 31 makes gzip, 15 zlib and -15 bare deflate.
std::string packed(std::string plain, int format) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, format, 8, Z_DEFAULT_STRATEGY);
  std::string bytes(deflateBound(&stream, plain.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(plain.data());
  stream.avail_in = static_cast<uInt>(plain.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  deflate(&stream, Z_FINISH);
  bytes.resize(stream.total_out);
  deflateEnd(&stream);
  return bytes;
}

std::string coded_answer(const std::string& coding, const std::string& body) {
  return "HTTP/1.1 200 OK\r\nContent-Encoding: " + coding + "\r\n\r\n" + body;
}

TEST_CASE("The client sends a request byte for byte and adds only what is missing") {
  const RawServer mirror(
      [](RawSocket& peer, int) { peer.write("HTTP/1.1 200 OK\r\n\r\n" + peer.read_message()); });
  Client client;
  CHECK(client.send({"POST", mirror.url() + "/a/../{b}|%zz?"}).body ==
        "POST /a/../{b}|%zz? HTTP/1.1\r\nHost: 127.0.0.1:" + mirror.port() + "\r\nUser-Agent: unrest/" +
            std::string(version()) + "\r\nAccept-Encoding: gzip\r\nContent-Length: 0\r\n\r\n");
  const Headers given{
      {"user-agent", "me"}, {"X", "é\t"}, {"X", ""}, {"HOST", "h"}, {"Accept-Encoding", "identity"}};
  CHECK(client.send({"get", "http://localhost:" + mirror.port() + "?q[]=1", given, "\0\xff"s}).body ==
        "get /?q[]=1 HTTP/1.1\r\nuser-agent: me\r\nX: é\t\r\nX: \r\nHOST: h\r\nAccept-Encoding: identity\r\n"
        "Content-Length: 2\r\n\r\n\0\xff"s);
  CHECK_FALSE(contains(client.send("GET", mirror).body, "Content-Length"));
}

TEST_CASE("A request that would corrupt itself never leaves") {
  const RawServer server(always_answering(ok));
  const std::string url = server.url();
  Client client;
  for (const Request& request : std::vector<Request>{{"G T", url},
                                                     {"", url},
                                                     {"GET", "/relative"},
                                                     {"GET", url + "/a b"},
                                                     {"GET", url + "/a\r\nb"},
                                                     {"GET", url, {{"A:", "b"}}},
                                                     {"GET", url, {{"A", "b\r\nC: d"}}},
                                                     {"GET", url, {{"A", "\0"s}}},
                                                     {"PUT", url, {{"Content-Length", "9"}}, "a"},
                                                     {"PUT", url, {{"Transfer-Encoding", "chunked"}}, "a"}}) {
    CHECK(client.send(request).trouble == Trouble::unsendable);
  }
  CHECK(server.connections() == 0);
  CHECK(
      client.send({"PUT", url, {{"Content-Length", "1"}, {"Long", std::string(70'000, 'a')}}, "a"}).status ==
      200);
}

TEST_CASE("The client reads every way of framing an answer") {
  for (const std::string& bytes : {
           std::string(ok),
           "HTTP/1.0 200 OK\r\n\r\nok"s,
           "HTTP/1.1 200\r\nContent-Length: 2\r\n\r\nok"s,
           "HTTP/1.1 200 OK\nContent-Length: 2\n\nok"s,
           "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\no\r\n1;x\r\nk\r\n0\r\nT: t\r\n\r\n"s,
           "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103\r\nT: t\r\n\r\n" + std::string(ok),
           "HTTP/1.1 200 OK\r\nLong: " + std::string(200'000, 'a') + "\r\n\r\nok",
           coded_answer("gzip", packed("ok", 31)),
           coded_answer("GZIP", packed("o", 31) + packed("k", 31)),
           coded_answer("deflate", packed("ok", 15)),
           coded_answer("deflate", packed("ok", -15)),
           coded_answer("deflate, gzip", packed(packed("ok", 15), 31)),
       }) {
    CAPTURE(printable(bytes.substr(0, 80)));
    const Response response = reading_of(bytes);
    CHECK(response.trouble == Trouble::none);
    CHECK(response.status == 200);
    CHECK(response.body == "ok");
    CHECK(response.headers.find("T") == nullptr);
  }
}

TEST_CASE("The client waits for no body where none will come or none will end") {
  for (const auto& [method, head] : NamedValues{
           {"HEAD", "HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\nContent-Encoding: gzip\r\n\r\n"},
           {"GET", "HTTP/1.1 204 No Content\r\n\r\n"},
           {"GET", "HTTP/1.1 304 Not Modified\r\nContent-Length: 5\r\n\r\n"},
           {"GET", "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n\r\n"},
           {"GET", "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream; charset=utf-8\r\n\r\ndata: 1\n\n"}}) {
    CAPTURE(head);
    const RawServer server(always_answering(head));
    const Response response = Client().send(method, server);
    CHECK(response.trouble == Trouble::none);
    CHECK(std::to_string(response.status) == head.substr(9, 3));
    CHECK(response.body.empty());
  }
}

TEST_CASE("A broken answer is told from one that was cut short") {
  const std::string gzip = packed("some text", 31);
  for (const std::string& bytes :
       {"SSH-2.0-OpenSSH"s, "HTTP/1.1 abc\r\n\r\n"s, "HTTP/1.1 000 x\r\n\r\n"s,
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"s, coded_answer("gzip", "plain"),
        coded_answer("gzip", gzip.substr(0, gzip.size() - 9))}) {
    CAPTURE(printable(bytes));
    CHECK(reading_of(bytes).trouble == Trouble::malformed);
  }
  for (const char* bytes : {"", "HTTP/1.1 200 OK\r\nA", "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nok",
                            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n"}) {
    CAPTURE(bytes);
    const Response response = reading_of(bytes);
    CHECK(response.trouble == Trouble::closed);
    CHECK(response.status == (contains(bytes, "\r\n\r\n") ? 200 : 0));
  }
}

TEST_CASE("The client's limits apply to the head and to the body once unpacked") {
  const ConnectionOptions options{.max_body = 1000};
  for (const std::size_t size : {1000U, 1001U, 1'000'000U}) {
    const std::string body(size, 'a');
    for (const std::string& bytes :
         {coded_answer("identity", body), coded_answer("gzip", packed(body, 31)),
          "HTTP/1.1 200 OK\r\nContent-Length: " + std::to_string(size) + "\r\n\r\n" + body}) {
      const Response response = reading_of(bytes, options);
      CHECK(response.trouble == (size == 1000 ? Trouble::none : Trouble::too_large));
      CHECK(response.status == 200);
    }
  }
  CHECK(reading_of("HTTP/1.1 200 OK\r\nA: " + std::string(256 << 10, 'a') + "\r\n\r\n").trouble ==
        Trouble::too_large);
}

TEST_CASE("One deadline covers silence and an answer that never ends") {
  for (const char* filler : {"", "HTTP/1.1 102 Processing\r\n\r\n"}) {
    const RawServer server([filler](RawSocket& peer, int) {
      while (*filler != '\0' && peer.write(filler)) std::this_thread::sleep_for(1ms);
      peer.read_to_end();
    });
    const Response response = Client({.timeout = 100ms}).send("GET", server);
    CHECK(response.trouble == Trouble::timeout);
    CHECK(response.elapsed >= 100ms);
  }
}

TEST_CASE("A failure to connect names the peer and the cause") {
  const RawServer server(always_answering(ok));
  server.stop_listening();
  Client client;
  const Response refused = client.send("GET", server);
  CHECK(refused.trouble == Trouble::unreachable);
  CHECK(refused.detail == "cannot connect to 127.0.0.1:" + server.port() + ": connection refused");
  // An empty label fails without a question to any name server.
  const Response unknown = client.send({"GET", "http://empty..invalid/"});
  CHECK(unknown.trouble == Trouble::unreachable);
  CHECK(contains(unknown.detail, "not resolved"));
}

TEST_CASE("An answer that comes while the request is still being written is the answer") {
  for (const std::string_view answer :
       {"HTTP/1.1 413 Big\r\nContent-Length: 2\r\n\r\nno", "HTTP/1.1 413 Big\r\n\r\nno"}) {
    const RawServer server([&](RawSocket& peer, int) {
      peer.read_head();
      peer.write(answer);
    });
    const Response response = Client().send({"POST", server.url(), {}, std::string(12 << 20, 'a')});
    CHECK(response.trouble == Trouble::none);
    CHECK(response.status == 413);
    CHECK(response.body == "no");
  }
}

TEST_CASE("A server that answers early and stops reading is heard and its connection dropped") {
  std::latch finished(1);
  const RawServer server([&](RawSocket& peer, int) {
    peer.read_head();
    peer.write(ok);
    finished.wait();
  });
  Client client;
  CHECK(client.send({"PUT", server.url(), {}, std::string(12 << 20, 'a')}).body == "ok");
  CHECK(client.send("GET", server).body == "ok");
  finished.count_down();
}

TEST_CASE("A connection is reused only after an ordinary answer") {
  const auto connections_for = [](std::string_view answer) {
    const RawServer server(always_answering(answer));
    Client client;
    for (const char* method : {"GET", "GET", "POST"})
      CHECK(client.send(method, server).trouble == Trouble::none);
    return server.connections();
  };
  CHECK(connections_for(ok) == 1);
  CHECK(connections_for("HTTP/1.1 404 No\r\nContent-Length: 0\r\n\r\n") == 1);
  CHECK(connections_for("HTTP/1.1 500 No\r\nContent-Length: 0\r\n\r\n") == 3);
  CHECK(connections_for("HTTP/1.1 204 No\r\n\r\nstray") == 3);
  CHECK(connections_for("HTTP/1.1 101 Other\r\n\r\n") == 3);
  CHECK(connections_for("HTTP/1.1 204 No\r\nConnection: close\r\n\r\n") == 3);
  CHECK(connections_for("HTTP/1.0 204 No\r\n\r\n") == 3);
}

TEST_CASE("Bytes that arrive on an idle connection are not taken for the next answer") {
  std::latch idle(1);
  std::latch spoken(1);
  const RawServer server([&](RawSocket& peer, int number) {
    peer.read_message();
    peer.write(ok);
    if (number > 0) return;
    idle.wait();
    peer.write("HTTP/1.1 408 Timeout\r\n\r\n");
    spoken.count_down();
    peer.read_to_end();
  });
  Client client;
  client.send("GET", server);
  idle.count_down();
  spoken.wait();
  CHECK(client.send("GET", server).status == 200);
}

TEST_CASE("When a reused connection dies only a repeatable request is sent again") {
  for (const std::string method : {"GET", "HEAD", "OPTIONS", "PUT", "DELETE", "POST", "PATCH"}) {
    CAPTURE(method);
    const RawServer server([](RawSocket& peer, int number) {
      for (int count = 1; !peer.read_message().empty() && (number > 0 || count < 3); ++count) peer.write(ok);
    });
    Client client;
    client.send("GET", server);
    client.send("GET", server);
    const bool repeatable = !is_one_of(method, {"POST", "PATCH"});
    CHECK(client.send(method, server).trouble == (repeatable ? Trouble::none : Trouble::closed));
    CHECK(server.connections() == (repeatable ? 2 : 1));
  }
}

TEST_CASE("A request that brings the server down was not unreachable") {
  const RawServer server([&server](RawSocket& peer, int) {
    peer.read_message();
    peer.write(ok);
    peer.read_message();
    server.stop_listening();
  });
  Client client;
  client.send("GET", server);
  CHECK(client.send("GET", server).trouble == Trouble::closed);
}

TEST_CASE("A server that closes after each answer without saying so loses no POST") {
  const RawServer server([](RawSocket& peer, int) {
    peer.read_message();
    peer.write(ok);
  });
  Client client;
  for (int count = 0; count < 60; ++count)
    CHECK(client.send(count % 3 == 2 ? "GET" : "POST", server).body == "ok");
}

TEST_CASE("A POST does not reuse a connection that has long been idle") {
  const RawServer server(always_answering(ok));
  Client client;
  client.send("GET", server);
  client.send("GET", server);
  client.loop.run(client.loop.sleep(1050ms));
  client.send("POST", server);
  CHECK(server.connections() == 2);
}

Task<> send_into(HttpClient& client, Request request, Response& response) {
  response = co_await client.send(std::move(request));
}

TEST_CASE("Cancelling ends the reads in flight and lets the writes finish") {
  const HttpServer server([](const Request& request) {
    return Response{.status = 201, .elapsed = request.method == "GET" ? Duration(1h) : 50ms};
  });
  Client client;
  Response read;
  Response write;
  std::vector<Task<>> both;
  both.push_back(send_into(client.http, {"GET", server.url()}, read));
  both.push_back(send_into(client.http, {"POST", server.url()}, write));
  client.loop.every(10ms, [&] { client.http.cancel_reads(); });
  client.loop.run(run_together(std::move(both)));
  CHECK(read.trouble == Trouble::cancelled);
  CHECK(write.status == 201);
  CHECK(write.elapsed >= 50ms);
}

}  // namespace unrest::http_client_test
