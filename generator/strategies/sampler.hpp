#pragma once

#include <optional>

#include "generator/strategies/strategy.hpp"

namespace unrest {

struct Sample {
  Request request;
  Verdict verdict;
};

// An operation's requests, from the same strategies as a run's, with no server to learn from.
class Sampler {
 public:
  Sampler(const Operation& operation, const World& world, std::string base_url)
      : memory_(operation), world_(world), base_url_(std::move(base_url)) {}

  // Nothing in negative mode if the operation has nothing to break. In positive mode, the best that was
  // found.
  std::optional<Sample> next(Mode mode);

 private:
  const char* strategy_for(std::size_t turn, Mode mode) const;
  OperationMemory memory_;
  const World& world_;
  std::string base_url_;
  std::size_t made_ = 0;
};

}  // namespace unrest
