#pragma once

#include <span>

#include "generator/learning/rules/taboo.hpp"
#include "generator/values/maker.hpp"

namespace unrest {

// A point under construction, and the variables that are to stay as they are.
struct Sketch {
  Point point;
  VariableSet pinned;
};

// Draws and bends points. Each change pins its variable, and fails rather than undo an earlier one.
class PointMaker {
 public:
  PointMaker(const InputSpace& space, Random& random, Day today);

  const InputSpace& space() const { return space_; }
  Random& random() { return random_; }

  // With each optional variable sent at that rate.
  Sketch draw(double density);
  // With every variable sent. Each turn has the next of each one's choices.
  Sketch draw_crowd(std::size_t turn);
  // Gives a variable another value, or sends or withholds it.
  void change(Sketch& sketch, std::size_t index);
  void change_one(Sketch& sketch) { change(sketch, random_.below(space_.size())); }
  bool bring_about(Sketch& sketch, const Circumstance& circumstance);
  bool reach(Sketch& sketch, const Excess& excess, double extent);
  // Changes as little as it takes to break none of the taboos.
  bool keep(Sketch& sketch, std::span<const Taboo> taboos);

 private:
  double draw_cell(std::size_t index);
  double draw_number(std::size_t index);
  bool set(Sketch& sketch, std::size_t index, double cell);
  bool keep_one(Sketch& sketch, const Taboo& taboo);
  bool step_back(Sketch& sketch, const Excess& excess);

  const InputSpace& space_;
  Random& random_;
  std::vector<std::vector<double>> believable_;  // by variable
};

}  // namespace unrest
