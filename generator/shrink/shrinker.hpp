#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generator/cases/slots.hpp"
#include "generator/shrink/script.hpp"
#include "specs/value_rule.hpp"

namespace unrest {

// Looks for the least script that still fails: without the steps that do not matter, then without optional
// inputs, then with plain values. It tries many cuts at once, and halves a set that is too much. It never
// changes an id or drops a marker, and never makes a request less valid than it was.
class Shrinker {
 public:
  enum class Effect { still_fails, passes, unclear };

  // The last `decisive` scenes are those that the check looks at.
  Shrinker(Script failing, std::size_t decisive, const std::vector<ValueRule>& rules)
      : base_(std::move(failing)), decisive_(decisive), rules_(&rules) {}

  // Each script that it gives is to be tried, and the effect told.
  std::optional<Script> next();
  void take(Effect effect);
  // The one cut that made a failing script pass, in words. Empty if none did.
  std::string trigger() const;

 private:
  // With no pointer, it leaves out the whole scene.
  struct Cut {
    std::size_t scene = 0;
    Edit edit;
  };
  using Cuts = std::vector<Cut>;

  struct Trigger {
    int weight = 0;
    const Operation* operation = nullptr;
    std::string pointer;
  };

  Cuts cuts_of_pass(std::size_t pass) const;
  Cuts idle_scenes(bool creating) const;
  Cuts optional_inputs(std::ptrdiff_t depth) const;
  Cuts plainer_values() const;
  std::optional<Script> with_cuts(Cuts cuts) const;
  void halve(const Cuts& cuts);
  bool is_decisive(std::size_t scene) const { return scene + decisive_ >= base_.size(); }

  Script base_;  // as it was when the pass began
  std::size_t decisive_;
  const std::vector<ValueRule>* rules_;
  std::size_t pass_ = 0;
  Cuts kept_;
  Cuts trying_;
  std::vector<Cuts> waiting_;
  Trigger trigger_;
};

}  // namespace unrest
