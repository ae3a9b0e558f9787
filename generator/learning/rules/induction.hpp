#pragma once

#include <bitset>

#include "generator/learning/rules/taboo.hpp"

namespace unrest {

// Finds the simplest taboos that no accepted request broke, and that between them explain the refused ones.
class Induction {
 public:
  // `known` taboos stand, and their parts are the likeliest parts of others.
  Induction(const InputSpace& space, const Trials& trials, const std::vector<Taboo>& known);

  // The best explanation of one refusal, by its place in the trials.
  std::optional<Taboo> explain(std::size_t refusal) const;
  // New taboos for the refusals that the known ones leave, as far as there are any.
  std::vector<Taboo> explain_all();

 private:
  class Search;
  using Mask = std::bitset<Trials::most_of_a_kind>;

  // A circumstance, with the trials that it holds in.
  struct Part {
    Circumstance circumstance;
    Mask accepted;
    Mask refused;
    double cost = 0;
  };

  void add_parts(Circumstance circumstance);
  void take_in(const Taboo& taboo);

  const InputSpace& space_;
  const Trials& trials_;
  std::vector<Part> parts_;
  Mask unexplained_;
};

}  // namespace unrest
