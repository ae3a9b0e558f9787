#pragma once

#include <optional>
#include <string>

#include "bots/duty/post.hpp"
#include "config/monitoring.hpp"
#include "core/http/connection_options.hpp"
#include "net/async/wakeup.hpp"

namespace unrest {

// Delivers the letters of one channel in their order, and tries each again until it is taken or a day old.
class Carrier {
 public:
  // `connection` has the proxies to use.
  Carrier(Post& post, AlertChannel channel, ConnectionOptions connection);

  // Has it look into the outbox again.
  void wake();
  // Ends after a last look, for which it must be woken.
  Task<> run(std::function<bool()> is_last_look);

 private:
  Task<> deliver_due();
  Task<std::optional<std::string>> send(Letter letter);
  Task<std::optional<std::string>> send_http(Letter letter);
  Task<> strike_off(Letter letter);

  Post& post_;
  AlertChannel channel_;
  ConnectionOptions connection_;
  Instant next_look_;
  std::optional<Wakeup::Trigger> waker_;  // while the outbox has nothing for it
};

}  // namespace unrest
