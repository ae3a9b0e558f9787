#include "net/mail/smtp.hpp"

#include <ctime>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "net/socket/connection.hpp"

namespace unrest {
namespace {

constexpr std::size_t longest_smtp_reply = 64 << 10;
constexpr std::size_t longest_plain_subject = 900;
// A busy server, or one that wards off spam, is slow to greet (RFC 5321 section 4.5.3.2).
constexpr Duration time_to_greet = std::chrono::minutes(1);
// Giving up on a server that is still scanning the mail has it delivered once for each try.
constexpr Duration time_to_take_mail = std::chrono::minutes(10);
// Such that each line is within RFC 2045's and RFC 2047's 76 characters.
constexpr std::size_t bytes_a_body_line = 57;
constexpr std::size_t bytes_an_encoded_word = 39;

std::string subject_header(const std::string& subject) {
  const bool plain = std::ranges::all_of(subject, [](char c) { return c >= ' ' && c <= '~'; });
  if (plain && subject.size() <= longest_plain_subject && !contains(subject, "=?")) return subject;
  std::vector<std::string> words;
  for (std::string_view rest = subject; !rest.empty();) {
    std::size_t size = std::min(rest.size(), bytes_an_encoded_word);
    // A character may not be split between words.
    while (size < rest.size() && size > 1 && (rest[size] & 0xc0) == 0x80) --size;
    words.push_back("=?UTF-8?B?" + base64_encode(rest.substr(0, size)) + "?=");
    rest.remove_prefix(size);
  }
  return join(words, "\r\n ");
}

// Relays refuse a client from afar that calls itself 127.0.0.1.
std::string smtp_greeting(const std::string& own_address) {
  return fmt::format("EHLO [{}{}]", has(own_address, ':') ? "IPv6:" : "", cut(own_address, "%").first);
}

// By the AUTH line alone, since a host's name may hold the word too. Old servers write "AUTH=".
bool offers_mechanism(std::string_view reply, std::string_view mechanism) {
  return std::ranges::any_of(split(upper(reply), "\n"), [&](const std::string& line) {
    const std::string_view offer = trim(std::string_view(line).substr(std::min<std::size_t>(line.size(), 4)));
    const std::vector<std::string> words = split(replace_all(offer, "=", " "), " ");
    return words.front() == "AUTH" && has(words, mechanism);
  });
}

// One conversation with a server. After a failure, every further step does nothing.
class SmtpSession {
 public:
  SmtpSession(EventLoop& loop, MailServer server)
      : loop_(loop), server_(std::move(server)), connection_(loop) {}

  Task<std::optional<std::string>> deliver(Mail mail) {
    co_await open();
    co_await log_in();
    co_await ask("MAIL FROM:<" + mail.from + ">", 2, "the sender");
    co_await name_recipients(mail.to);
    co_await ask("DATA", 3, "the mail");
    co_await ask(format_mail(mail) + ".", 2, "the mail", time_to_take_mail);
    const std::optional<std::string> outcome = failure_;
    co_await ask("QUIT", 2, "");
    co_return outcome;
  }

 private:
  Task<> open() {
    const Instant deadline = loop_.now() + server_.connection.timeout;
    const auto refusal = co_await connection_.socket().connect(server_.host, server_.port, deadline);
    if (refusal) failure_ = "cannot connect to the mail server: " + *refusal;
    if (server_.tls_at_once) co_await secure();
    co_await ask("", 2, "the connection", time_to_greet);
    const std::string greeting = smtp_greeting(connection_.socket().local_address());
    co_await ask(greeting, 2, "the greeting");
    if (!server_.starttls) co_return;
    co_await ask("STARTTLS", 2, "STARTTLS");
    co_await secure();
    co_await ask(greeting, 2, "the greeting");
  }

  Task<> secure() {
    if (failure_) co_return;
    // What came before the handshake could have been put there by anyone.
    connection_.input().clear();
    connection_.set_deadline(loop_.now() + server_.connection.timeout);
    const bool secured = co_await connection_.start_tls(tls_.emplace(server_.connection), server_.host);
    if (!secured) failure_ = "TLS with the mail server failed: " + connection_.describe_end();
  }

  Task<> log_in() {
    if (server_.username.empty()) co_return;
    if (offers_mechanism(reply_, "PLAIN") || !offers_mechanism(reply_, "LOGIN")) {
      const std::string credentials = '\0' + server_.username + '\0' + server_.password;
      co_await ask("AUTH PLAIN " + base64_encode(credentials), 2, "the login");
      co_return;
    }
    co_await ask("AUTH LOGIN", 3, "the login");
    co_await ask(base64_encode(server_.username), 3, "the login");
    co_await ask(base64_encode(server_.password), 2, "the login");
  }

  // One address that is gone for good must not keep the mail from the others.
  Task<> name_recipients(std::vector<std::string> recipients) {
    bool any_taken = false;
    for (const std::string& recipient : recipients) {
      if (failure_) co_return;
      co_await ask("RCPT TO:<" + recipient + ">", 2, recipient);
      any_taken = any_taken || !failure_;
      if (reply_.starts_with('5') && (any_taken || &recipient != &recipients.back())) failure_.reset();
    }
  }

  Task<> ask(std::string command, int wanted, std::string subject) {
    return ask(std::move(command), wanted, std::move(subject), Duration::zero());
  }

  // `wanted` is the first digit of the reply that lets the conversation go on.
  Task<> ask(std::string command, int wanted, std::string subject, Duration least_wait) {
    if (failure_) co_return;
    connection_.set_deadline(loop_.now() + std::max(server_.connection.timeout, least_wait));
    if (!command.empty()) connection_.send(command + "\r\n");
    while (!take_reply()) {
      bool received = connection_.input().size() < longest_smtp_reply;
      if (received) received = co_await connection_.receive();
      if (received) continue;
      failure_ = "the mail server gave no reply: " + connection_.describe_end();
      co_return;
    }
    if (reply_.front() == '0' + wanted) co_return;
    // A reply to a login may quote it.
    const std::size_t shown = subject == "the login" ? 3 : 200;
    failure_ = "the mail server refused " + subject + ": " + printable(trim(reply_).substr(0, shown));
  }

  // Every line of a reply but its last has a hyphen after the code.
  bool take_reply() {
    std::string& input = connection_.input();
    for (std::size_t start = 0, end = 0; (end = input.find('\n', start)) != std::string::npos;
         start = end + 1) {
      if (end > start + 3 && input[start + 3] == '-') continue;
      reply_ = input.substr(0, end + 1);
      input.erase(0, end + 1);
      return true;
    }
    return false;
  }

  EventLoop& loop_;
  MailServer server_;
  std::optional<TlsContext> tls_;
  Connection connection_;
  std::string reply_;
  std::optional<std::string> failure_;
};

}  // namespace

std::string format_mail(const Mail& mail) {
  const std::time_t date = std::chrono::floor<std::chrono::seconds>(mail.date).time_since_epoch().count();
  std::string text = fmt::format(
      "From: Unrest <{}>\r\nTo: {}\r\nSubject: {}\r\nDate: {:%a, %d %b %Y %H:%M:%S} +0000\r\nMessage-ID: "
      "<{}@{}>\r\n"
      "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n"
      "Content-Transfer-Encoding: base64\r\n\r\n",
      mail.from, join(mail.to, ",\r\n "), subject_header(mail.subject), fmt::gmtime(date), mail.id,
      cut(mail.from, "@").second);
  const std::string body = replace_all(mail.body, "\n", "\r\n");
  for (std::size_t at = 0; at < body.size(); at += bytes_a_body_line)
    text += base64_encode(body.substr(at, bytes_a_body_line)) + "\r\n";
  return text;
}

Task<std::optional<std::string>> send_mail(EventLoop* loop, MailServer server, Mail mail) {
  SmtpSession session(*loop, std::move(server));
  std::optional<std::string> failure = co_await session.deliver(std::move(mail));
  co_return failure;
}

}  // namespace unrest
