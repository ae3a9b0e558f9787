#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/http/connection_options.hpp"
#include "net/event_loop.hpp"

namespace unrest {

struct MailServer {
  std::string host;
  std::uint16_t port = 0;
  bool tls_at_once = false;
  bool starttls = false;  // and then nothing is sent without it
  std::string username;   // empty for no login
  std::string password;
  ConnectionOptions connection;  // its timeout, and whom to trust
};

struct Mail {
  std::string from;  // plain addresses
  std::vector<std::string> to;
  std::string subject;  // any text, as the body is
  std::string body;
  std::string id;  // the same each time that this mail is sent; letters and digits
  Instant date;
};

// As RFC 5322 has it, in lines that need no escaping.
std::string format_mail(const Mail& mail);

// Gives the cause if the server did not take it for at least one recipient.
Task<std::optional<std::string>> send_mail(EventLoop* loop, MailServer server, Mail mail);

}  // namespace unrest
