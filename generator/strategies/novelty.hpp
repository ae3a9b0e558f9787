#pragma once

#include <unordered_set>

#include "core/exchange.hpp"
#include "core/findings/fault.hpp"
#include "generator/state/case.hpp"

namespace unrest {

// Measures how much an exchange showed that none before it had.
class Novelty {
 public:
  // 1 for a new status or fault, less for a new error text, accepted input or field; 0 for nothing new.
  Gain gain(const Case& sent, const Response& response, const Json& body,
            const std::vector<Failure>& failures, std::string_view run_marker);

 private:
  bool is_new(std::uint64_t feature);
  std::size_t count_new_fields(const Json& value, std::uint64_t place, int depth);

  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace unrest
