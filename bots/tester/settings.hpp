#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/findings/oracle.hpp"
#include "core/steering.hpp"
#include "generator/strategies/strategy.hpp"
#include "oracle/checks/check.hpp"
#include "oracle/coverage/checklist.hpp"

namespace unrest {

// With neither limit, a run ends when it stops finding anything new.
struct Budget {
  std::optional<Duration> time;
  std::optional<std::uint64_t> requests;

  std::optional<Duration> time_limit() const { return time || requests ? time : std::chrono::seconds(60); }
};

struct TesterSettings {
  std::vector<const Operation*> operations;  // those to test; --writes admits them all
  std::vector<const Operation*> farewells;   // sent once, at the very end
  std::function<std::string(const Operation&)> base_url_of;
  // By the whole document, whatever the filters have left.
  std::function<bool(std::string_view method, std::string_view path)> is_declared;
  std::vector<const Strategy*> strategies;
  Mode mode = Mode::all;
  CheckSet checks;
  Enforcer* oracles = nullptr;
  std::vector<ValueRule> values;
  std::vector<Oracle> relations;               // known oracles, of which it takes up the relations
  std::map<std::string, std::string> lessons;  // of earlier runs, by operation
  std::set<std::string> private_operations;
  Budget budget;
  std::size_t workers = 4;
  std::uint64_t seed = 0;
  std::size_t max_live_resources = 300;
  bool reads_before_writing = false;  // for long runs, in which a database may be restored
  std::optional<Duration> max_response_time;
  std::shared_ptr<Steering> steering = std::make_shared<Steering>();  // a monitor changes it in mid-run
  std::function<std::vector<Doubt>(const Operation&)> doubts_about;   // the miner's; may be empty
  std::function<bool()> should_stop = [] { return false; };
  // From the coverage bot: whether it would keep this exchange's steps, and an input that it still misses.
  std::function<bool(const Exchange&)> wants_steps = [](const Exchange&) { return false; };
  std::function<std::optional<Wish>(const Operation&)> next_wish = [](const Operation&) {
    return std::nullopt;
  };
};

}  // namespace unrest
