#pragma once

#include <future>
#include <optional>

#include "generator/learning/forest/forest.hpp"
#include "generator/learning/trials.hpp"

namespace unrest {

// Keeps a forest up to date with an operation's trials. It is grown on another thread and takes effect a
// fixed number of trials later, so that a seed repeats a run.
class Predictor {
 public:
  // To be called after each trial.
  void follow(const InputSpace& space, const Trials& trials);

  // Null until the API has both accepted and refused.
  const Forest* forest() const { return forest_ ? &*forest_ : nullptr; }
  // Whether its least certain requests are still worth what they cost.
  bool is_learning() const;
  // For when the API has changed.
  void start_over() { rounds_without_gain_ = 0, best_quality_ = 0; }

 private:
  void adopt();

  std::optional<Forest> forest_;
  std::future<Forest> growing_;
  std::uint64_t grown_at_ = 0;  // the count of trials
  double best_quality_ = 0;
  int rounds_without_gain_ = 0;
};

}  // namespace unrest
