#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/exchange.hpp"

namespace unrest {

// The same for every failure with that check and cause, in every run.
std::string fault_id(const Failure& failure);
bool breaks_oracle(const Fault& fault);

// Gathers failures into faults, keeping the simplest evidence for each.
class FaultBook {
 public:
  static constexpr std::size_t max_faults = 10'000;
  static constexpr std::size_t longest_kept_answer = 2000;

  void record(const Exchange& exchange);
  // Puts a confirmed or shrunk fault in the place of the one with its id.
  void revise(const Fault& fault) { entries_.at(fault.id).fault = fault; }

  std::size_t size() const { return entries_.size(); }
  std::size_t count(Severity severity) const;
  // Errors first, then in the order of the table of checks.
  std::vector<Fault> faults() const;
  // Those that grew since the last call, each with the count that it grew by.
  std::vector<Fault> take_news();

 private:
  struct Entry {
    Fault fault;
    std::size_t cost = 0;  // of its evidence
    std::uint64_t taken = 0;
  };

  std::map<std::string, Entry> entries_;
};

}  // namespace unrest
