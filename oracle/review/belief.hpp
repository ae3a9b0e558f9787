#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace unrest::review {

// Something that questions have in common, which may sway a person's answers to all of them.
struct Trait {
  std::uint64_t key = 0;
  double variance = 0;  // of that sway, before any answer
};

// A question to which the answer is yes or no.
struct Matter {
  std::vector<Trait> traits;
  double leaning = 0;       // towards yes, by its own evidence. 0 is even, and 3 is about nine in ten
  double stakes = 1;        // how much it matters to know
  std::uint64_t topic = 0;  // unless 0, a queue has only one question on it
};

// What the answers so far say of the other questions: a probit model with a Gaussian weight for each trait,
// updated one answer at a time. Everything is linear in the number of questions.
class Belief {
 public:
  void learn(const Matter& matter, bool yes);
  double likelihood(const Matter& matter) const;  // of a yes

  // The indexes of the questions whose answers are expected to settle most of all of them, the best first.
  // Each is chosen as if those before it had been answered, so they are unlike each other.
  std::vector<std::size_t> choose(std::span<const Matter* const> open, std::size_t count) const;

 private:
  struct Sway {
    double mean = 0;
    double variance = 0;
  };

  Sway sway_of(const Trait& trait) const;
  Sway total_of(const Matter& matter) const;

  std::unordered_map<std::uint64_t, Sway> sways_;
};

}  // namespace unrest::review
