#pragma once

#include <cstdint>
#include <vector>

#include "generator/learning/input_space.hpp"

namespace unrest {

using Features = std::vector<float>;

// Whether each variable was sent, each of its choices, each measure, and how many variables were sent.
Features features_of(const InputSpace& space, const Point& point);

struct Labelled {
  Features features;
  bool valid = false;
};

// A random forest that tells valid requests from invalid ones. Both classes weigh the same, however rare one
// is. It shares nothing, so it can be grown on any thread.
class Forest {
 public:
  static constexpr std::size_t tree_count = 96;

  // The rows must hold both classes.
  Forest(const std::vector<Labelled>& rows, std::uint64_t seed);

  // The trees' vote for "valid", from 0 to 1.
  double vote(const Features& features) const;
  // The lower of balanced accuracy and AUC, with each row judged only by the trees that never saw it.
  double quality() const { return quality_; }

 private:
  class Grower;

  struct Node {
    std::uint32_t feature = 0;
    std::uint32_t above =
        0;            // the child for larger values, and 0 in a leaf; the other child is the next node
    float value = 0;  // the threshold, or a leaf's vote
  };

  float vote_of(std::uint32_t root, const Features& features) const;

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> roots_;
  double quality_ = 0;
};

// The places of the `count` votes nearest to a half, the least certain first.
std::vector<std::size_t> least_certain(const std::vector<double>& votes, std::size_t count);

}  // namespace unrest
