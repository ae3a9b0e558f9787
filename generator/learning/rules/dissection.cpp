#include "generator/learning/rules/dissection.hpp"

namespace unrest {
namespace {

// An operation with more such refusals most likely has a cause that no point shows.
constexpr std::size_t most_dissections = 2;

bool same_point(const Point& left, const Point& right) {
  return std::ranges::equal(left, right, same_cell);
}

}  // namespace

void Dissection::start(const Point& refused, PointMaker& maker) {
  if (!waiting_.empty() || subjects_.size() >= most_dissections ||
      std::ranges::any_of(subjects_, [&](const Point& subject) { return same_point(subject, refused); }))
    return;
  subjects_.push_back(refused);
  waiting_.push_back(refused);
  for (std::size_t index = 0; index < refused.size(); ++index) {
    Sketch part{refused};
    if (is_sent(refused[index]) && !maker.space()[index].required &&
        maker.bring_about(part, Circumstance{index}.opposite()))
      waiting_.push_back(std::move(part.point));
  }
}

std::optional<Point> Dissection::next() {
  if (waiting_.empty()) return std::nullopt;
  Point point = std::move(waiting_.front());
  waiting_.pop_front();
  return point;
}

void Dissection::saw_accepted(const Point& point) {
  if (is_at_work_on(point)) waiting_.clear();
}

bool Dissection::is_at_work_on(const Point& refused) const {
  return !waiting_.empty() && same_point(subjects_.back(), refused);
}

}  // namespace unrest
