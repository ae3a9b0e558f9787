#include "generator/learning/scout.hpp"

#include <numeric>

#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t uncertain_batch = 5;
constexpr std::size_t candidates_a_request = 100;
constexpr std::size_t candidates_once_explored = 12;
constexpr std::size_t recent_trials = 24;
constexpr double stride_gain = 0.5;

// An optional input that is needed after all often says so in prose.
std::vector<std::size_t> likeliest_needed(const InputSpace& space) {
  std::vector<std::size_t> order(space.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) {
    return std::pair(space[index].required, !contains_any(lower(space[index].shape.description),
                                                          {"required", "either", "one of", "mandatory"}));
  });
  return order;
}

}  // namespace

void Scout::saw_accepted(const Point& point) {
  coverage_.cover(point);
  stride_ = std::min(stride_ + stride_gain, static_cast<double>(2 * space_.size()));
}

void Scout::saw_refused(const Point& point, bool foreseen, bool explained) {
  if (explained) coverage_.forgive(point);
  if (foreseen) return;
  // Close to an accepted request, a refusal has few explanations.
  stride_ = std::max(1.0, stride_ / 2);
  queue_.clear();
}

void Scout::start_over(const Trials& trials) {
  coverage_.clear();
  for (const Trial& trial : trials.accepted) coverage_.cover(trial.point);
  new_pairs_ = unlimited;
}

// What an operation needs beyond its required inputs is mostly one more, so each is tried in turn. Every
// third request is a guess at several.
Point Scout::seek_first_accepted(PointMaker& maker) {
  const std::size_t turn = searches_++;
  if (turn % 3 == 2) return maker.draw(turn == 2 ? 1 : maker.random().fraction() * 0.6).point;
  Sketch sketch = maker.draw(0);
  const std::size_t single = turn - turn / 3;
  if (single > 0) maker.bring_about(sketch, {likeliest_needed(space_)[(single - 1) % space_.size()]});
  if (single > space_.size()) maker.change_one(sketch);
  return sketch.point;
}

std::vector<Point> Scout::draft(std::size_t count, const Theory& theory, PointMaker& maker) const {
  const std::vector<Taboo> taboos = theory.taboos();
  Random& random = maker.random();
  std::vector<Point> candidates;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t changes = 1 + random.below(static_cast<std::size_t>(stride_));
    const bool afresh = changes >= space_.size();
    Sketch sketch =
        afresh ? maker.draw(random.fraction()) : Sketch{random.pick(theory.trials.accepted).point};
    for (std::size_t made = 0; made < changes && !afresh; ++made) {
      // Only the last two stay pinned: the more there are, the likelier they are to be at odds.
      if (made + 2 <= changes) sketch.pinned.reset();
      maker.change_one(sketch);
    }
    if (maker.keep(sketch, taboos)) candidates.push_back(std::move(sketch.point));
  }
  if (candidates.empty()) candidates.push_back(random.pick(theory.trials.accepted).point);
  return candidates;
}

void Scout::queue_least_certain(const Theory& theory, const Forest& forest, PointMaker& maker) {
  std::vector<Point> candidates = draft(uncertain_batch * candidates_a_request, theory, maker);
  std::vector<double> votes;
  votes.reserve(candidates.size());
  for (const Point& point : candidates) votes.push_back(forest.vote(features_of(space_, point)));
  for (const std::size_t place : least_certain(votes, uncertain_batch))
    queue_.push_back(std::move(candidates[place]));
  std::ranges::reverse(queue_);
}

std::size_t Scout::distance_from_recent(const Point& point, const Trials& trials) const {
  std::size_t nearest = point.size();
  for (std::size_t back = 1; back <= std::min(recent_trials, trials.accepted.size()); ++back) {
    const Point& earlier = trials.accepted[trials.accepted.size() - back].point;
    std::size_t distance = 0;
    for (std::size_t index = 0; index < point.size(); ++index)
      distance += same_cell(point[index], earlier[index]) ? 0 : 1;
    nearest = std::min(nearest, distance);
  }
  return nearest;
}

Point Scout::choose_newest(const Theory& theory, const Forest* forest, PointMaker& maker) {
  std::vector<Point> candidates =
      draft(is_exploring() ? candidates_a_request : candidates_once_explored, theory, maker);
  std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> ranking;  // new pairs, distance and place
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    const std::size_t pairs = coverage_.count_new(candidates[place]);
    ranking.emplace_back(pairs, pairs > 0 ? 0 : distance_from_recent(candidates[place], theory.trials),
                         place);
  }
  std::ranges::sort(ranking, std::greater());
  // A forest doubts whatever it has not seen, so it may not veto a new pair.
  const auto chosen = std::ranges::find_if(ranking, [&](const auto& rank) {
    return std::get<0>(rank) > 0 || forest == nullptr ||
           forest->vote(features_of(space_, candidates[std::get<2>(rank)])) >= 0.5;
  });
  new_pairs_ = std::get<0>(ranking.front());
  return chosen != ranking.end() ? candidates[std::get<2>(*chosen)]
                                 : maker.random().pick(theory.trials.accepted).point;
}

Point Scout::next(const Theory& theory, const Predictor& predictor, PointMaker& maker) {
  if (theory.trials.accepted.empty()) return seek_first_accepted(maker);
  if (queue_.empty() && predictor.is_learning()) queue_least_certain(theory, *predictor.forest(), maker);
  if (queue_.empty()) queue_.push_back(choose_newest(theory, predictor.forest(), maker));
  Point point = std::move(queue_.back());
  queue_.pop_back();
  coverage_.attempt(point);
  return point;
}

}  // namespace unrest
