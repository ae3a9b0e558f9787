#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <vector>

#include "specs/api/operation.hpp"

namespace unrest {

// What has been tried on one kind of resource in each of its states, so that walks head for what has not.
// An API does not show its states, so a state is the set of writes that have succeeded on the resource.
class StateGraph {
 public:
  using State = std::set<std::size_t>;

  // How much each of the options is worth trying in that state.
  std::vector<double> appeal(const State& state, const std::vector<const Operation*>& options) const;
  // Moves `state` on, and says whether the operation had never before succeeded in it.
  bool record(State& state, const Operation& operation, bool succeeded);

 private:
  bool leads_to_untried(const State& state, std::size_t operation, std::size_t options) const;

  std::set<std::size_t> writes_;
  std::map<State, std::map<std::size_t, bool>> tried_;  // by operation: whether it ever succeeded
};

}  // namespace unrest
