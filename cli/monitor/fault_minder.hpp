#pragma once

#include <vector>

#include "bots/duty/journal_reader.hpp"
#include "bots/replayer/examiner.hpp"
#include "cli/monitor/bot_setup.hpp"

namespace unrest {

// The part of a tester that confirms and shrinks its new faults, and tries the open ones again.
class FaultMinder {
 public:
  // `oracles` are kept current by the caller.
  FaultMinder(Post& post, BotSetup& setup, Outpost& outpost, const std::vector<Oracle>& oracles);

  // Tries what is due. Between the rounds of a schedule, that is only what cannot wait.
  Task<> mind(bool in_round);

 private:
  bool is_mine(const Fault& fault) const;
  std::vector<Fault> due_faults(bool in_round);
  std::string reason_to_close(const Fault& fault) const;
  Task<> examine(std::string id);
  Task<bool> shrink(Examiner* examiner, std::string id);

  Post& post_;
  BotSetup& setup_;
  Outpost& outpost_;
  const std::vector<Oracle>& oracles_;
  Cadence looks_;
  Instant next_routine_try_;
};

}  // namespace unrest
