#pragma once

#include <map>
#include <string>

#include "core/exchange.hpp"

namespace unrest {

// What a person wants an API's testers to spend their requests on. Each weight is a factor: 1 is usual, and 0
// is as little as can be.
struct Steering {
  static constexpr double greatest_weight = 10;

  double coverage = 1;
  double faults = 1;
  double novelty = 1;
  std::map<std::string, double> operations;  // by name; an absent one has 1

  double worth_of(const Gain& gain) const {
    return gain.coverage * coverage + gain.faults * faults + gain.novelty * novelty;
  }
  double weight_of(const std::string& operation) const {
    const auto found = operations.find(operation);
    return found == operations.end() ? 1 : found->second;
  }

  bool operator==(const Steering&) const = default;
};

}  // namespace unrest
