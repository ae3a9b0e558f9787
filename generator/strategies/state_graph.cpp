#include "generator/strategies/state_graph.hpp"

#include "core/http/message.hpp"

namespace unrest {
namespace {

// States double with each further write, and few faults lie deeper.
constexpr std::size_t deepest_state = 4;
constexpr std::size_t most_states = 500;

}  // namespace

bool StateGraph::leads_to_untried(const State& state, std::size_t operation, std::size_t options) const {
  State next = state;
  if (!next.insert(operation).second || next.size() > deepest_state) return false;
  const auto known = tried_.find(next);
  if (known == tried_.end()) return true;
  return known->second.size() < options || std::ranges::any_of(
                                               known->second,
                                               [&](const auto& step) {
                                                 return step.second && writes_.contains(step.first) &&
                                                        leads_to_untried(next, step.first, options);
                                               });
}

std::vector<double> StateGraph::appeal(const State& state,
                                       const std::vector<const Operation*>& options) const {
  const auto known = tried_.find(state);
  std::vector<double> weights;
  weights.reserve(options.size());
  for (const Operation* option : options) {
    if (known == tried_.end() || !known->second.contains(option->index)) {
      weights.push_back(1);
    } else {
      const bool works = known->second.at(option->index);
      const bool leads_on =
          works && writes_.contains(option->index) && leads_to_untried(state, option->index, options.size());
      weights.push_back(leads_on ? 0.4 : works ? 0.03 : 0.01);
    }
  }
  return weights;
}

bool StateGraph::record(State& state, const Operation& operation, bool succeeded) {
  const bool writes = !is_read_method(operation.method);
  bool first = false;
  if (state.size() <= deepest_state && (tried_.size() < most_states || tried_.contains(state))) {
    bool& worked = tried_[state][operation.index];
    first = succeeded && !std::exchange(worked, true);
  }
  if (succeeded && writes) {
    writes_.insert(operation.index);
    state.insert(operation.index);
  }
  return first;
}

}  // namespace unrest
