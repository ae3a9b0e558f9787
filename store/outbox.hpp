#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/time.hpp"

namespace unrest {

// One alert on its way through one channel.
struct Letter {
  std::string channel;  // a name for it that holds no secret
  std::string key;
  std::string body;  // the webhook's JSON, from which the other channels word theirs
  Instant posted;
  Instant next_try;
  std::int64_t attempts = 0;

  bool operator==(const Letter&) const = default;
};

class Outbox {
 public:
  virtual ~Outbox() = default;

  // A letter with the channel and key of one that is waiting keeps that one's place.
  virtual void save(const std::string& api, const Letter& letter) = 0;
  virtual void erase(const std::string& api, const Letter& letter) = 0;
  virtual std::vector<Letter> letters(const std::string& api) = 0;  // in the order of their posting
};

}  // namespace unrest
