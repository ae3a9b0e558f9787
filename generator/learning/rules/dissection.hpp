#pragma once

#include <deque>

#include "generator/learning/point_maker.hpp"

namespace unrest {

// Takes apart a refusal that guessing did not explain: a request with many inputs has more short explanations
// than are worth trying. It is sent again whole, and then without each optional input in turn.
class Dissection {
 public:
  // Does nothing while another is under way, or for a refusal that has had its turn.
  void start(const Point& refused, PointMaker& maker);
  std::optional<Point> next();
  // If the whole is accepted with other text, no rule between its inputs was the cause.
  void saw_accepted(const Point& point);
  bool is_at_work_on(const Point& refused) const;

 private:
  std::vector<Point> subjects_;  // the last one is the present one
  std::deque<Point> waiting_;
};

}  // namespace unrest
