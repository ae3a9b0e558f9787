#pragma once

#include <set>

#include "bots/tester/outcome.hpp"
#include "bots/tester/settings.hpp"
#include "generator/state/endings.hpp"
#include "generator/state/sources.hpp"

namespace unrest {

// Remembers which request made what, and so can tell the steps that led to a failure.
class Chronicle {
 public:
  Chronicle(const TesterSettings& settings, const World& world, const Courier& courier)
      : settings_(settings), world_(world), courier_(courier) {}

  std::shared_ptr<const Deed> deed_of(const Case& write, std::uint64_t number) const {
    return make_deed(sources_.traced(write), number);
  }
  // For a request that succeeded.
  void record(const Case& sent, const Outcome& outcome);
  // For a resource that the collector is about to delete.
  void record_retirement(const Thing& retired, std::uint64_t number);
  void add_steps(Exchange& exchange, const Case& sent, const Outcome& outcome, const Handling& handling);

 private:
  static constexpr std::uint64_t never = UINT64_MAX;

  bool may_be_side_effect(const Thing* thing) const;
  std::vector<Step> as_steps(const Draft& last, const Deeds& before, const Handling& handling) const;

  const TesterSettings& settings_;
  const World& world_;
  const Courier& courier_;
  Sources sources_;
  Endings endings_;
  std::uint64_t first_write_ = never;
  std::set<std::string> told_;  // the faults that have had their fuller steps
};

}  // namespace unrest
