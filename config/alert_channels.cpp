#include <map>

#include <fmt/format.h>

#include "config/monitoring_reader.hpp"
#include "config/quantities.hpp"
#include "config/request_parts.hpp"
#include "core/http/url.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::uint16_t submission_port = 587;
constexpr std::uint16_t tls_submission_port = 465;

std::string read_mail_address(const Setting& setting) {
  std::string address(trim(setting.text()));
  const auto [local, domain] = cut(address, "@");
  const auto is_odd = [](char c) {
    return c <= ' ' || c > '~' || contains("<>,;\"()", std::string_view(&c, 1));
  };
  if (local.empty() || domain.empty() || has(domain, '@') || std::ranges::any_of(address, is_odd))
    setting.fail("this is not one plain e-mail address",
                 "write it like team@example.com, and several as a list");
  return address;
}

void read_mail_server(const Setting& email, MailConfig& mail) {
  const std::string address(trim(email.required("smtp").text()));
  const auto server = parse_url("http://" + address);
  if (!server || !server->user_info.empty() || !server->path.empty())
    email["smtp"].fail("this is not a server's address", "write it like mail.example.com:587");
  mail.host = server->host;
  mail.port = has(address.substr(address.rfind(']') + 1), ':') ? server->port : submission_port;

  using enum MailConfig::Security;
  const std::string security = email["security"].choice({"starttls", "tls", "none"});
  mail.security = security == "tls" || (security.empty() && mail.port == tls_submission_port) ? tls
                  : security == "none" || (security.empty() && server->is_loopback())         ? none
                                                                                              : starttls;
  if (mail.security == none && email["password"] && !server->is_loopback())
    email["security"].fail("the password would cross the network in the clear", "use starttls or tls");
}

MailConfig read_mail(const Setting& email) {
  if (!email.written().is_object())
    email.fail("an e-mail alert needs a server too",
               "write email: {to: ADDRESS, from: ADDRESS, smtp: HOST:PORT}");
  email.allow_keys({"to", "from", "smtp", "security", "username", "password"});
  MailConfig mail{.username = email["username"].text(), .password = email["password"].secret_text()};
  for (const Setting& recipient : email.required("to").items())
    mail.to.push_back(read_mail_address(recipient));
  if (mail.to.empty()) email["to"].fail("there is nobody to write to", "give an address");
  mail.from = email["from"] ? read_mail_address(email["from"]) : mail.to.front();
  if (mail.username.empty() != mail.password.empty())
    email.fail("a username and a password go together", "give both, or neither");
  read_mail_server(email, mail);
  return mail;
}

AlertChannel read_alert_channel(const Setting& setting) {
  setting.allow_keys({"webhook", "slack", "email", "headers", "ca_file", "apis"});
  const Setting way = setting.at_most_one_of({"webhook", "slack", "email"});
  if (!way) setting.fail("this alert has nowhere to go", "give it a webhook, slack or email");
  setting.at_most_one_of({"email", "headers"});
  AlertChannel channel{.name = way.key(),
                       .headers = read_headers(setting["headers"]),
                       .ca_file = setting["ca_file"].path(),
                       .apis = read_names(setting["apis"])};
  if (way.key() == "email") {
    channel.kind = AlertChannel::Kind::email;
    channel.mail = read_mail(way);
    return channel;
  }
  channel.kind = way.key() == "slack" ? AlertChannel::Kind::slack : AlertChannel::Kind::webhook;
  channel.url = trim(way.text());
  // The URL is not quoted, since it is often all the secret that there is.
  if (!is_http_url(channel.url) || !parse_url(channel.url))
    way.fail(way.key() + " is not a URL", "start it with https:// or http://");
  return channel;
}

}  // namespace

std::vector<AlertChannel> read_alert_channels(const Setting& alerts, const std::vector<std::string>& apis) {
  std::vector<AlertChannel> channels;
  std::map<std::string, int> counts;
  for (const Setting& item : alerts.items()) {
    AlertChannel& channel = channels.emplace_back(read_alert_channel(item));
    const int number = ++counts[channel.name];
    channel.name = fmt::format("{} {}", channel.name, number);
    for (const std::string& api : channel.apis) {
      if (!has(apis, api))
        item["apis"].fail("there is no API named \"" + api + "\"", suggest_name(api, apis));
    }
  }
  return channels;
}

}  // namespace unrest
