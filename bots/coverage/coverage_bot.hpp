#pragma once

#include <map>
#include <string>
#include <vector>

#include "bots/stream.hpp"
#include "oracle/coverage/meter.hpp"

namespace unrest {

// The snapshot in which a monitor keeps its meter's memory.
constexpr const char* coverage_snapshot = "coverage";

// A request that adds to the coverage, after those that set it up.
struct CoveringCall {
  std::string operation;
  std::vector<Step> steps;
  int status = 0;
};

// Measures coverage, and keeps a few requests that reach it again.
class CoverageBot final : public ExchangeConsumer {
 public:
  explicit CoverageBot(const ResourceModel& model) : meter_(model) {}

  // Steps cost too much to write out for every exchange, so a tester asks first.
  bool wants_steps(const Exchange& exchange);
  void consume(const Exchange& exchange) override;

  CoverageMeter& meter() { return meter_; }
  // None of them covers only what the others do.
  std::vector<CoveringCall> covering_calls() const;

 private:
  struct Kept {
    std::vector<std::pair<CoveringCall, Checklist::Indexes>> calls;
    std::map<std::size_t, std::size_t> calls_by_item;
  };

  CoverageMeter meter_;
  std::map<std::string, Kept> kept_;  // by operation
};

}  // namespace unrest
