#include "generator/strategies/bandit.hpp"

#include "generator/learning/learner.hpp"

namespace unrest {
namespace {

constexpr double gain_kept = 0.9;  // a turn
constexpr double cost_kept = 0.99;
// An untried arm is taken to gain this much in its first few requests.
constexpr double prior_gain = 0.5;
constexpr double prior_cost = 4;
// Someone must get the turn, even if a person has weighted all with zero.
constexpr double least_weight = 1e-6;

}  // namespace

Bandit::Bandit(std::vector<Player> players, const Steering& steering)
    : steering_(steering), players_(std::move(players)), weights_(players_.size()) {
  for (const Player& player : players_) arms_.emplace_back(player.strategies.size());
  for (std::size_t player = 0; player < players_.size(); ++player) revalue(player);
}

double Bandit::value(std::size_t player, std::size_t arm) const {
  const Arm& record = arms_[player][arm];
  const Player& who = players_[player];
  const Strategy& strategy = *who.strategies[arm];
  const bool has_inputs =
      !who.memory->operation().parameters.empty() || !who.memory->operation().bodies.empty();
  const bool repeats =
      strategy.manner == Strategy::Manner::repetitive || (!has_inputs && strategy.propose != nullptr);
  const double prior = repeats ? prior_gain / 5 : prior_gain;
  const double owed =
      strategy.unfinished != nullptr ? strategy.unfinished({*who.memory, *who.standing, record.turns}) : 0;
  return (record.gain + prior) / (record.cost + prior_cost) + owed;
}

void Bandit::revalue(std::size_t player) {
  double sum = 0;
  for (std::size_t arm = 0; arm < arms_[player].size(); ++arm) sum += value(player, arm);
  const Player& who = players_[player];
  const double weight = std::max(steering_.weight_of(who.memory->operation().name), least_weight);
  weights_[player] = sum * who.standing->worth() * weight;
}

Bandit::Turn Bandit::choose(Random& random) {
  // An operation's standing also changes on others' turns.
  revalue(random.below(players_.size()));
  const std::size_t player = random.weighted(weights_);
  std::vector<double> values(arms_[player].size());
  for (std::size_t arm = 0; arm < values.size(); ++arm) values[arm] = value(player, arm);
  // The others' requests would only run into the rules that are still unknown.
  const auto learned =
      std::ranges::find(players_[player].strategies, Strategy::Manner::inquiring, &Strategy::manner);
  const Learner* learner = players_[player].memory->learner();
  if (learned != players_[player].strategies.end() && learner != nullptr && learner->is_curious() &&
      learner->has_found_rule())
    return {player, static_cast<std::size_t>(learned - players_[player].strategies.begin())};
  return {player, random.weighted(values)};
}

void Bandit::reward(Turn turn, double gain, std::uint64_t cost) {
  Arm& arm = arms_[turn.player][turn.arm];
  arm = {arm.gain * gain_kept + gain,
         arm.cost * cost_kept + static_cast<double>(std::max<std::uint64_t>(cost, 1)), arm.turns + 1};
  revalue(turn.player);
}

bool Bandit::has_walked_all() const {
  return std::ranges::none_of(players_, [](const Player& player) {
    const bool walks = std::ranges::find(player.strategies, Strategy::Manner::exhaustive,
                                         &Strategy::manner) != player.strategies.end();
    return walks && player.standing->successes > 0 && player.standing->worth() >= 1 &&
           player.memory->walk.unwalked() > 0;
  });
}

}  // namespace unrest
