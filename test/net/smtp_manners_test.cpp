#include "core/text/encoding.hpp"
#include "net/mail/smtp.hpp"
#include "test/support/catch.hpp"
#include "test/support/raw_server.hpp"

namespace unrest::smtp_manners_test {

using namespace std::chrono_literals;

const std::vector<std::string> smooth_replies = {"220 hello", "250 hello",  "250 ok", "250 ok",
                                                 "354 go",    "250 queued", "221 bye"};

// What a server hears that gives these replies in turn, the greeting and the mail's receipt after a pause.
std::string heard_by_server(const std::vector<std::string>& replies, MailServer settings,
                            Duration pause = {}) {
  std::string heard;
  {
    const test::RawServer server([&](test::RawSocket& peer, int) {
      for (const std::string& reply : replies) {
        if (reply == "220 hello" || reply == "250 queued") std::this_thread::sleep_for(pause);
        peer.write(reply + "\r\n");
        do {
          const std::string more = peer.read_some();
          if (more.empty()) return;
          heard += more;
        } while (!heard.ends_with(reply.starts_with("354") ? "\r\n.\r\n" : "\r\n"));
      }
    });
    settings.port = parse_url(server.url())->port;
    EventLoop loop;
    const Mail mail{"a@example.com", {"b@example.com"}, "subject", "text", "id"};
    CHECK(loop.run(send_mail(&loop, settings, mail)).value_or("").empty());
  }
  return heard;
}

TEST_CASE("The way to log in to a mail server is read from its AUTH line alone") {
  const std::string heard =
      heard_by_server({"220 hello", "250-mail.plainview.test\r\n250-AUTH NTLM LOGIN\r\n250 SIZE", "334 name",
                       "334 password", "235 ok", "250 ok", "250 ok", "354 go", "250 queued", "221 bye"},
                      {.host = "127.0.0.1", .username = "u", .password = "p"});
  CHECK(contains(heard, "AUTH LOGIN\r\n" + base64_encode("u") + "\r\n" + base64_encode("p") + "\r\n"));
}

TEST_CASE("A mail server may be slower than the timeout to greet and to take the mail") {
  const MailServer settings{.host = "127.0.0.1", .connection = {.timeout = 500ms}};
  CHECK(heard_by_server(smooth_replies, settings, 700ms).ends_with("\r\n.\r\nQUIT\r\n"));
}

TEST_CASE("A mail server is greeted with the address of our end") {
  CHECK(heard_by_server(smooth_replies, {.host = "127.0.0.1"}).starts_with("EHLO [127.0.0.1]\r\n"));
  const test::RawSocket probe(socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (probe.descriptor() < 0) {
    WARN("skipped in part: this machine has no IPv6");
    return;
  }
  CHECK(heard_by_server(smooth_replies, {.host = "::ffff:127.0.0.1"})
            .starts_with("EHLO [IPv6:::ffff:127.0.0.1]\r\n"));
}

}  // namespace unrest::smtp_manners_test
