#pragma once

#include <optional>
#include <vector>

#include "bots/replayer/replayer.hpp"
#include "bots/tester/tester.hpp"
#include "oracle/invariants/enforcer.hpp"

namespace unrest {

// The check of the faults that a bot in another language reports.
constexpr const char* custom_check = "custom";

// Tries stored faults again. What it sees meanwhile is no new finding.
class Examiner {
 public:
  // `sent` are the store's totals, and `oracles` all that a fault may have broken.
  Examiner(TesterSettings settings, const ResourceModel& model, WritePolicy& policy, Courier& courier,
           Collector& collector, const std::vector<OperationTotals>& sent, std::vector<Oracle> oracles);

  // `earlier_url` is the base URL of the run that found it.
  Task<Replay> replay(Fault fault, std::string earlier_url);
  // Gives the fault with its least steps, if it showed again.
  Task<std::optional<Fault>> shrink(Fault fault, Budget budget);

 private:
  TesterSettings for_retrying(TesterSettings settings, const std::vector<OperationTotals>& sent);
  std::optional<Problem> prepare_check(const Fault& fault);

  std::vector<Oracle> oracles_;
  Enforcer enforcer_{std::vector<Oracle>()};
  Tester tester_;
};

}  // namespace unrest
