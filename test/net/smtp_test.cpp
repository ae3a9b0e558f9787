#include "net/mail/smtp.hpp"

#include "core/text/encoding.hpp"
#include "test/support/catch.hpp"
#include "test/support/tls_peer.hpp"

namespace unrest::smtp_test {

struct Visit {
  std::optional<std::string> failure;
  std::string heard;
};

// The server gives these replies in turn, the first unasked.
Visit deliver(const std::vector<std::string>& replies, MailServer settings = {}) {
  Visit visit;
  {
    const test::RawServer server([&](test::RawSocket& peer, int) {
      for (const std::string& reply : replies) {
        peer.write(reply + "\r\n");
        do {
          const std::string more = peer.read_some();
          if (more.empty()) return;
          visit.heard += more;
        } while (!visit.heard.ends_with(reply.starts_with("354") ? "\r\n.\r\n" : "\r\n"));
      }
    });
    settings.host = "127.0.0.1";
    settings.port = parse_url(server.url())->port;
    EventLoop loop;
    visit.failure = loop.run(
        send_mail(&loop, settings,
                  {"a@example.com", {"b@example.com", "c@example.com"}, "größe\r\nBcc: x", ".\n", "id"}));
  }
  return visit;
}

TEST_CASE("A mail goes to the recipients that the server takes, and its text stays text") {
  const Visit visit = deliver({"220 hello", "250-hello\r\n250 AUTH PLAIN", "235 ok", "250 ok", "550 gone",
                               "250 ok", "354 go", "250 ok", "221 bye"},
                              {.username = "u", .password = "p"});
  CHECK(visit.failure == std::nullopt);
  CHECK(contains(visit.heard, "AUTH PLAIN " + base64_encode(std::string("\0u\0p", 4)) + "\r\n"));
  CHECK(contains(visit.heard, "Subject: =?UTF-8?B?" + base64_encode("größe\r\nBcc: x") + "?=\r\n"));
  CHECK(visit.heard.ends_with("\r\n\r\n" + base64_encode(".\r\n") + "\r\n.\r\nQUIT\r\n"));
}

TEST_CASE(
    "A mail that is refused says why, and no password goes out without the STARTTLS that was asked for") {
  CHECK(deliver({"220 hello", "250 hello", "250 ok", "550 gone", "550 gone too"}).failure ==
        "the mail server refused c@example.com: 550 gone too");
  CHECK(deliver({"220 hello", "250 hello", "250 ok", "451 later"}).failure ==
        "the mail server refused b@example.com: 451 later");
  const Visit stripped = deliver({"220 hello", "250 AUTH PLAIN", "502 no"},
                                 {.starttls = true, .username = "u", .password = "p"});
  CHECK(stripped.failure == "the mail server refused STARTTLS: 502 no");
  CHECK_FALSE(contains(stripped.heard, "AUTH"));
}

TEST_CASE("After STARTTLS the login goes over TLS, and what came before the handshake is not heard") {
  const test::Certificate authority("authority");
  const test::Certificate own("mail", &authority, "IP:127.0.0.1");
  std::string heard;
  {
    const test::RawServer server([&](test::RawSocket& socket, int) {
      for (const char* reply : {"220 hello\r\n", "250 STARTTLS\r\n"}) {
        socket.write(reply);
        socket.read_some();
      }
      socket.write("220 go\r\n554 slipped in\r\n");
      test::TlsPeer peer(*test::tls_context(own), socket);
      for (const char* reply : {"250 AUTH LOGIN", "334", "334", "235", "250", "250", "354", "250", "221"}) {
        heard += peer.read_some();
        peer.write(reply + std::string("\r\n"));
      }
    });
    MailServer settings{"127.0.0.1", parse_url(server.url())->port, false, true, "user", "word"};
    settings.connection.ca_file = authority.file;
    EventLoop loop;
    CHECK(loop.run(send_mail(&loop, settings, {"a@example.com", {"b@example.com"}, "s", "b", "id"})) ==
          std::nullopt);
  }
  CHECK(contains(heard, "AUTH LOGIN\r\n" + base64_encode("user") + "\r\n" + base64_encode("word") + "\r\n"));
}

}  // namespace unrest::smtp_test
