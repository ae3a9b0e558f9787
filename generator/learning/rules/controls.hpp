#pragma once

#include "generator/learning/point_maker.hpp"
#include "generator/learning/rules/theory.hpp"

namespace unrest {

// A refused request again, with the same text and ids, but for one variable that its explanation blames. If
// that is accepted, the explanation was the cause. If not, the cause was a text, or the state of the data.
struct Control {
  Point point;
  Json values;                // of the refused request
  std::uint64_t refusal = 0;  // its trial's number
  VariableSet blamed;
  bool sent = false;
};

// The controls that are waiting to be sent or answered.
class Controls {
 public:
  // For the theory's latest refusal, if it bears out a hypothesis that still needs proof.
  void plan(Theory& theory, const Json& values, PointMaker& maker);
  const Control* next();
  // Notes in the refusal's trial what became of its control, if that is what the point is.
  void answer(Trials& trials, const Point& point, bool accepted);

 private:
  std::vector<Control> waiting_;
};

}  // namespace unrest
