#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bots/miner/miner_bot.hpp"
#include "bots/reporter/report.hpp"
#include "cli/terminal/terminal.hpp"
#include "oracle/invariants/enforcer.hpp"
#include "specs/api/api.hpp"

namespace unrest {

// The oracles of one run of `fuzz`. Those that it begins with are enforced, and those that it mines wait
// for the next run.
class RunOracles {
 public:
  RunOracles(const std::vector<Oracle>& from_files, Store& store, const std::string& api_name,
             const std::vector<const Operation*>& operations, const Secrets& secrets);

  const std::vector<Oracle>& known() const { return known_; }
  Enforcer& enforcer() { return enforcer_; }
  MinerBot& miner() { return miner_; }

  // Saves what was mined, with the relations that the report already holds. `as_exported` gives a request as
  // an export is to send it.
  void finish(Report& report, Api& api, const std::function<Request(Request)>& as_exported);
  void print(Terminal& terminal, const Report& report, bool were_enforced) const;

 private:
  std::vector<Oracle> known_;  // those from files first
  std::size_t from_files_;
  Enforcer enforcer_;
  MinerBot miner_;
};

}  // namespace unrest
