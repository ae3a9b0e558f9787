#include "bots/reporter/alerts/carrier.hpp"

#include <fmt/format.h>

#include "bots/reporter/alerts/wording.hpp"
#include "core/http/url.hpp"
#include "core/random.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "net/client/http_client.hpp"
#include "net/mail/smtp.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr Duration time_between_looks = 1s;
constexpr Duration first_retry_delay = 1s;
constexpr Duration longest_retry_delay = 5min;
constexpr std::int64_t most_retry_doublings = 9;
constexpr Duration longest_delivery = 24h;
// A letter that has gone is struck off even if the store is restarting, or it would go twice.
constexpr int tries_to_strike_off = 60;

// Keeps the bot alive while the store is away.
class Errand {
 public:
  explicit Errand(Post& post) : post_(post) { post.begin_errand(); }
  Errand(const Errand&) = delete;
  Errand& operator=(const Errand&) = delete;
  ~Errand() { post_.end_errand(); }

 private:
  Post& post_;
};

MailServer mail_server_of(const MailConfig& mail, const ConnectionOptions& connection) {
  return {mail.host,
          mail.port,
          mail.security == MailConfig::Security::tls,
          mail.security == MailConfig::Security::starttls,
          mail.username,
          mail.password,
          connection};
}

}  // namespace

Carrier::Carrier(Post& post, AlertChannel channel, ConnectionOptions connection)
    : post_(post), channel_(std::move(channel)), connection_(std::move(connection)) {
  connection_.ca_file = channel_.ca_file;
}

void Carrier::wake() {
  next_look_ = {};
  if (const auto waker = std::exchange(waker_, {})) post_.loop.post(*waker);
}

Task<> Carrier::run(std::function<bool()> is_last_look) {
  while (true) {
    const bool last = is_last_look();
    if (post_.loop.now() >= next_look_ && !post_.is_paused()) co_await deliver_due();
    if (last) co_return;
    if (next_look_ == Instant::max()) {
      Wakeup wakeup;
      waker_ = wakeup.trigger();
      co_await wakeup;
    } else {
      const Duration pause = post_.is_leaving() ? time_between_looks / 20 : time_between_looks;
      co_await post_.loop.sleep(post_.loop.until_beat(pause));
    }
  }
}

Task<> Carrier::deliver_due() {
  next_look_ = Instant::max();
  Outbox& outbox = post_.store.outbox();
  for (Letter& letter : outbox.letters(post_.api)) {
    if (letter.channel != channel_.name) continue;
    const Instant now = post_.loop.now();
    if (now >= letter.next_try) {
      // This also proves that the lease still holds.
      letter.next_try =
          now + std::min(first_retry_delay * (1 << std::min(letter.attempts++, most_retry_doublings)),
                         longest_retry_delay);
      outbox.save(post_.api, letter);
      const Errand errand(post_);
      const std::optional<std::string> failure = co_await send(letter);
      const bool gives_up = failure && now - letter.posted > longest_delivery;
      if (gives_up)
        post_.store.history().add_event(
            post_.api, {now, event_kind::alert, letter.key, "undelivered", channel_.name + ": " + *failure});
      if (failure)
        post_.log_once("error", fmt::format("an alert could not go to {}: {}; {}", channel_.name, *failure,
                                            gives_up ? "it is given up" : "it will be tried again"));
      if (!failure || gives_up) {
        co_await strike_off(letter);
        continue;
      }
    }
    next_look_ = std::min(next_look_, letter.next_try);
    co_return;
  }
}

Task<> Carrier::strike_off(Letter letter) {
  for (int tries = 1;; ++tries) {
    try {
      post_.store.outbox().erase(post_.api, letter);
      co_return;
    } catch (const StoreUnavailable&) {
      if (tries == tries_to_strike_off) throw;
    }
    co_await post_.loop.sleep(time_between_looks);
  }
}

Task<std::optional<std::string>> Carrier::send(Letter letter) {
  const Json alert = parse_own_json(letter.body);
  Task<std::optional<std::string>> sending =
      channel_.kind != AlertChannel::Kind::email
          ? send_http(letter)
          : send_mail(&post_.loop, mail_server_of(channel_.mail, connection_),
                      {channel_.mail.from, channel_.mail.to, "[Unrest] " + alert_headline(alert),
                       alert_details(alert),
                       fmt::format("unrest{:016x}", stable_hash(letter.key + channel_.name)), letter.posted});
  std::optional<std::string> failure = co_await sending;
  co_return failure;
}

Task<std::optional<std::string>> Carrier::send_http(Letter letter) {
  Request request{"POST", channel_.url, channel_.headers, letter.body};
  if (channel_.kind == AlertChannel::Kind::slack)
    request.body = json_text(slack_message(parse_own_json(letter.body)));
  if (const std::string user = parse_url(channel_.url)->user_info; !user.empty())
    request.headers.set("Authorization", "Basic " + base64_encode(percent_decode(user)));
  request.headers.set("Content-Type", "application/json");
  request.headers.set("Idempotency-Key", percent_encode(letter.key, ":"));
  HttpClient client(post_.loop, connection_);
  const Response response = co_await client.send(request);
  if (response.succeeded()) co_return std::nullopt;
  co_return response.status == 0 ? response.detail : fmt::format("it answered {}", response.status);
}

}  // namespace unrest
