#include "generator/learning/forest/predictor.hpp"

namespace unrest {
namespace {

constexpr double sufficient_quality = 0.9;
constexpr double least_gain_in_quality = 0.01;
// Where refusals are few or have causes that no feature shows, the quality never gets there.
constexpr int most_rounds_without_gain = 8;

// In trials.
constexpr std::uint64_t growing_time = 4;
constexpr std::uint64_t growing_time_at_leisure = 20;
constexpr std::uint64_t round_while_learning = 5;
constexpr std::uint64_t longest_round = 400;

}  // namespace

bool Predictor::is_learning() const {
  return forest_ && best_quality_ < sufficient_quality && rounds_without_gain_ < most_rounds_without_gain;
}

void Predictor::adopt() {
  forest_ = growing_.get();
  rounds_without_gain_ =
      forest_->quality() >= best_quality_ + least_gain_in_quality ? 0 : rounds_without_gain_ + 1;
  best_quality_ = std::max(best_quality_, forest_->quality());
}

void Predictor::follow(const InputSpace& space, const Trials& trials) {
  const std::uint64_t age = trials.count - grown_at_;
  if (growing_.valid()) {
    if (age >= (!forest_ || is_learning() ? growing_time : growing_time_at_leisure)) adopt();
    return;
  }
  if (trials.accepted.empty() || trials.refused.empty()) return forest_.reset();
  const std::uint64_t round =
      !forest_ || is_learning() ? round_while_learning : std::min(trials.count / 4, longest_round);
  if (age < round) return;

  std::vector<Labelled> rows;
  for (const Trial& trial : trials.accepted) rows.push_back({features_of(space, trial.point), true});
  for (const Trial& trial : trials.refused) rows.push_back({features_of(space, trial.point), false});
  grown_at_ = trials.count;
  growing_ = std::async(std::launch::async | std::launch::deferred,
                        [rows = std::move(rows), seed = grown_at_] { return Forest(rows, seed); });
}

}  // namespace unrest
