#pragma once

#include <cstdint>
#include <vector>

#include "generator/learning/input_space.hpp"

namespace unrest {

// A request whose answer said whether the API takes it.
struct Trial {
  Point point;
  std::uint64_t number = 0;
  bool telling = false;    // it showed something that no earlier one had, so it is the last to be forgotten
                           // The rest is of a refusal.
  int misreadings = 0;     // how many explanations of it proved wrong
  VariableSet cured_by;    // changing any one of these got it accepted
  bool persisted = false;  // changing one that was blamed did not
};

// What is remembered of an operation's answers, oldest first. Its bound is what bounds the cost of learning.
struct Trials {
  static constexpr std::size_t most_of_a_kind = 512;
  // A refusal whose explanations keep failing has a cause that no point shows, such as its text.
  static constexpr int most_misreadings = 6;

  std::vector<Trial> accepted;
  std::vector<Trial> refused;
  std::uint64_t count = 0;  // of all that there have been

  void add(Point point, bool was_accepted, bool telling) {
    std::vector<Trial>& kind = was_accepted ? accepted : refused;
    if (kind.size() >= most_of_a_kind) {
      const auto dull = std::ranges::find(kind, false, &Trial::telling);
      kind.erase(dull != kind.end() ? dull : kind.begin());
    }
    kind.push_back({std::move(point), ++count, telling});
  }
};

}  // namespace unrest
