#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bots/duty/post.hpp"
#include "bots/reporter/alerts/planner.hpp"
#include "config/monitoring.hpp"
#include "oracle/triage/curl.hpp"
#include "store/snapshots.hpp"

namespace unrest {

// Writes an API's alerts into the outbox, each in one transaction with the note that it has been told.
class Herald {
 public:
  Herald(Post& post, std::vector<std::string> channels, CurlOptions curl)
      : post_(post), channels_(std::move(channels)), curl_(std::move(curl)) {}

  // Saves the health too. These say whether they posted anything.
  bool announce_health(const Health& before, const Health& health);
  bool announce_faults(const std::function<bool(const Fault&)>& is_excused);

 private:
  void announce(const FaultNotice& notice);
  void post_alert(const std::string& event, const std::string& key, Json details);

  Post& post_;
  std::vector<std::string> channels_;
  CurlOptions curl_;
};

}  // namespace unrest
