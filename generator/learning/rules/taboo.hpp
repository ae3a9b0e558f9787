#pragma once

#include <optional>
#include <vector>

#include "generator/learning/trials.hpp"

namespace unrest {

// That a variable is sent, or holds one of its choices; or the opposite.
struct Circumstance {
  std::size_t variable = 0;
  int choice = -1;  // below 0 for any value
  bool negated = false;

  bool holds(const Point& point) const {
    return (choice < 0 ? is_sent(point[variable]) : point[variable] == choice) != negated;
  }
  Circumstance opposite() const { return {variable, choice, !negated}; }
  auto operator<=>(const Circumstance&) const = default;
};

// That a measure has gone too far, in one direction.
struct Excess {
  Measure measure;
  int direction = 1;
  double bound = 0;        // of `extent`
  bool inclusive = false;  // the bound itself is too far

  double extent(const Point& point) const { return direction * measure.at(point); }
  bool holds(const Point& point) const { return inclusive ? extent(point) >= bound : extent(point) > bound; }
  bool operator==(const Excess&) const = default;
};

// What the API refuses whenever it all comes together. Any rule is a few of these.
struct Taboo {
  std::vector<Circumstance> circumstances;  // sorted
  std::optional<Excess> excess;

  bool is_in_force(const Point& point) const;  // but for the excess
  bool is_broken_by(const Point& point) const {
    return is_in_force(point) && (!excess || excess->holds(point));
  }
  std::vector<std::size_t> variables() const;
  // A taboo on one variable is no rule between inputs: it is a gap in that input's schema, or a fault.
  bool relates() const { return variables().size() > 1; }
  bool is_ban() const { return circumstances.size() == 1 && !excess; }
  // The same, wherever its bound lies.
  bool resembles(const Taboo& other) const;
};

// Where an excess's true bound lies: from the furthest extent accepted to the nearest one refused beyond it.
struct Gap {
  double accepted = 0;
  double refused = 0;

  // People choose round bounds, so this is the likeliest one, and the best place to ask.
  double roundest() const;
  bool is_closed(double grain) const { return refused - accepted < 1.5 * grain; }
};

// Nothing unless there are trials on both sides.
std::optional<Gap> gap_of(const Taboo& taboo, const Trials& trials);
// The least difference between two values of a measure that is told apart.
double grain_of(const InputSpace& space, const Measure& measure);

}  // namespace unrest
