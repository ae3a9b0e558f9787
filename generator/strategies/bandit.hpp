#pragma once

#include <vector>

#include "core/steering.hpp"
#include "generator/strategies/strategy.hpp"

namespace unrest {

// Chooses what to try next, by what each operation and strategy has lately found. It counts requests and
// never seconds, so that a seed repeats a run.
class Bandit {
 public:
  struct Player {
    OperationMemory* memory;
    const Standing* standing;
    std::vector<const Strategy*> strategies;  // those that apply to it
  };
  struct Turn {
    std::size_t player;
    std::size_t arm;
  };

  // The steering may change meanwhile.
  Bandit(std::vector<Player> players, const Steering& steering);

  Turn choose(Random& random);
  const Player& player(Turn turn) const { return players_[turn.player]; }
  void reward(Turn turn, double gain, std::uint64_t cost);
  // Whether every operation that works has had all its boundaries tried.
  bool has_walked_all() const;

 private:
  // Both fade, so that what paid long ago stops counting.
  struct Arm {
    double gain = 0;
    double cost = 0;
    std::uint64_t turns = 0;
  };

  double value(std::size_t player, std::size_t arm) const;
  void revalue(std::size_t player);

  const Steering& steering_;
  std::vector<Player> players_;
  std::vector<std::vector<Arm>> arms_;
  std::vector<double> weights_;
};

}  // namespace unrest
