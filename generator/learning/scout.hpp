#pragma once

#include "generator/learning/forest/predictor.hpp"
#include "generator/learning/point_maker.hpp"
#include "generator/learning/rules/theory.hpp"
#include "generator/learning/traits.hpp"

namespace unrest {

// Chooses requests that keep every known rule, and go where none has gone.
class Scout {
 public:
  explicit Scout(const InputSpace& space) : space_(space), coverage_(space) {}

  Point next(const Theory& theory, const Predictor& predictor, PointMaker& maker);

  const PairCoverage& coverage() const { return coverage_; }
  void saw_accepted(const Point& point);
  void saw_refused(const Point& point, bool foreseen, bool explained);
  void start_over(const Trials& trials);
  // Whether its last request had a pair of traits that no accepted one has had.
  bool is_exploring() const { return new_pairs_ > 0; }
  // Whether so few are left that a request of any kind is unlikely to meet an unknown rule.
  bool has_mostly_explored() const { return new_pairs_ <= space_.size() / 6; }

 private:
  Point seek_first_accepted(PointMaker& maker);
  std::vector<Point> draft(std::size_t count, const Theory& theory, PointMaker& maker) const;
  void queue_least_certain(const Theory& theory, const Forest& forest, PointMaker& maker);
  Point choose_newest(const Theory& theory, const Forest* forest, PointMaker& maker);
  std::size_t distance_from_recent(const Point& point, const Trials& trials) const;

  const InputSpace& space_;
  PairCoverage coverage_;
  std::vector<Point> queue_;
  std::size_t searches_ = 0;
  double stride_ = 2;                  // how many changes away from an accepted request it dares to go
  std::size_t new_pairs_ = unlimited;  // in its last request
};

}  // namespace unrest
