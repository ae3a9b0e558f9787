#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/monitoring.hpp"
#include "store/snapshots.hpp"

namespace unrest {

// Grades an API by its outages, its objectives and its certificate. A grade changes only once the change has
// lasted.
class HealthJudge {
 public:
  HealthJudge(Objectives objectives, Health health);

  // `bot` is the one that sent it.
  void observe(const Exchange& exchange, const std::string& bot);
  // `periods` are the finest, of the objectives' window.
  const Health& judge(const std::vector<Period>& periods, std::optional<Instant> certificate_expiry,
                      Instant now);

 private:
  struct Outage {
    Instant first;
    Instant last;
    std::string reason;
  };
  using Verdict = std::pair<Grade, std::string>;

  std::optional<Verdict> verdict(Instant now) const;

  Objectives objectives_;
  Health health_;
  std::map<std::string, Outage> outages_;      // by bot, since one may test only the part that is down
  Verdict by_objectives_{Grade::healthy, ""};  // as they last had enough requests to tell
  bool has_answered_ = false;
  std::optional<std::pair<Grade, Instant>> pending_;
};

}  // namespace unrest
