#pragma once

#include "generator/learning/rules/taboo.hpp"

namespace unrest {

// What else to put in a request, so that an input that has always been refused may at last be accepted.
struct Company {
  std::vector<Circumstance> circumstances;
  int crowd = 0;  // above 0, the request also has all else that is allowed; each number with other choices

  auto operator<=>(const Company&) const = default;
};

enum class Stage {
  guessed,    // it fits the trials so far
  plausible,  // it foretold a refusal that has hardly any other explanation
  settled,    // no question about it is left
};

// A taboo, and how far it has been tested.
struct Hypothesis {
  Taboo taboo;
  std::uint64_t born = 0;  // the trial that suggested it. Only later ones can bear it out
  int challenges = 0;      // made, whatever became of them
  int contexts = 0;        // those of them that sought a request unlike the earlier ones
  Stage stage = Stage::guessed;
  std::size_t support = 0;               // that it had when it became plausible
  std::uint64_t last_challenged = 0;     // the count of trials then
  std::optional<Point> awaited;          // that challenge, until it is answered
  std::vector<Company> companies_tried;  // of a ban
};

// An operation's trials, and the hypotheses that explain its refusals.
class Theory {
 public:
  // Says whether the answer shows that the API has changed.
  bool record(const InputSpace& space, const Point& point, bool accepted, bool telling);

  void promote(Hypothesis& hypothesis, Stage stage);

  std::vector<Taboo> taboos() const;
  std::size_t count_explanations(const Point& point) const;
  bool forbids(const Point& point) const { return count_explanations(point) > 0; }
  // The refusals that only this hypothesis explains.
  std::vector<const Trial*> support_of(const Hypothesis& hypothesis) const;
  // How many of those it foretold.
  std::size_t predictions_of(const Hypothesis& hypothesis) const;
  // Those of them that a control has shown to be due to it.
  std::vector<const Trial*> proofs_of(const Hypothesis& hypothesis) const;
  std::vector<std::size_t> unproved_variables(const Hypothesis& hypothesis) const;
  // How many proofs it takes to rule out chance, given how often this operation refuses for no known reason.
  std::size_t proofs_needed() const;
  bool is_proved(const Hypothesis& hypothesis) const;
  // At most one short of those.
  bool is_likely(const Hypothesis& hypothesis) const {
    return proofs_of(hypothesis).size() + 1 >= proofs_needed();
  }
  bool has_survived(const Hypothesis& hypothesis, const InputSpace& space) const;
  std::size_t count_unexplained() const;

  Trials trials;
  std::vector<Hypothesis> hypotheses;
  std::size_t refuted = 0;     // hypotheses, so far
  std::uint64_t recalled = 0;  // trials of earlier runs

 private:
  bool drop_unfounded();
  bool forget_earlier_runs();
  bool withdraw_broken(const InputSpace& space, const Point& accepted);
  void revise(const InputSpace& space);
  void drop_redundant();
  bool forget_outdated(const InputSpace& space);
};

}  // namespace unrest
