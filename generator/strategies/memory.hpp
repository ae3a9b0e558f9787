#pragma once

#include <deque>
#include <unordered_set>
#include <vector>

#include "generator/strategies/boundary_walk.hpp"
#include "generator/strategies/doubt_queue.hpp"

namespace unrest {

class Learner;

// What a tester remembers of one operation, and the requests that it makes from that.
class OperationMemory {
 public:
  explicit OperationMemory(const Operation& operation, Learner* learner = nullptr)
      : operation_(&operation), learner_(learner) {}

  const Operation& operation() const { return *operation_; }
  Learner* learner() const { return learner_; }  // null where nothing is learned
  bool has_seed() const { return !seeds_.empty(); }

  // A new request, with what refusals have taught.
  Case fresh_case(const World& world, Fill fill) const;
  // An accepted request made new: the plainest, or any. Without one, a fresh one with little in it.
  Case seeded_case(const World& world, bool plainest) const;

  void remember_accepted(const Case& accepted, Random& random);
  // Notes that a read is about to be sent, and says whether it was lately.
  bool repeats(const Case& bound);
  // Edits that turned a refusal into an acceptance.
  void learn(const std::vector<Edit>& edits);

  std::size_t user = 0;  // who may use it
  std::size_t examples_sent = 0;
  std::size_t rules_broken = 0;  // on purpose, which tells whose turn it is
  BoundaryWalk walk;
  DoubtQueue doubts;
  std::deque<std::vector<std::uint64_t>> recent;  // the features of the last adaptive requests

 private:
  struct Seed {
    Inputs inputs;
    std::vector<std::string> references;
    std::size_t size = 0;
  };

  const Operation* operation_;
  Learner* learner_;
  std::vector<Seed> seeds_;  // the plainest first
  std::vector<Edit> repairs_;
  std::unordered_set<std::uint64_t> reads_;
};

// Makes values to add to the case. Those of a write carry its marker.
ValueMaker maker_for(const Case& subject, const World& world, Fill fill = {0, 0.2, 0});

// Changes the other inputs to suit the one that was varied, where the operation's declared rules ask for it.
void keep_dependencies(Case& subject, const World& world);

}  // namespace unrest
