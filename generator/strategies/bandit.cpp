#include "generator/strategies/bandit.hpp"

#include "generator/learning/learner.hpp"

namespace unrest {
namespace {

constexpr double gain_kept = 0.9;  // a turn
constexpr double cost_kept = 0.99;
// An untried arm is taken to gain this much in its first few requests.
constexpr double prior_gain = 0.5;
constexpr double prior_cost = 4;
// A boundary not yet tried is worth trying whatever the others gave.
constexpr double unwalked_value = 0.12;
// So are a write's first flows: their checks find nothing new until they find a fault.
constexpr std::uint64_t least_flows = 8;
constexpr double unlived_value = 0.15;
// Only a flow can reach an operation that needs its resource in another state.
constexpr std::uint64_t most_unlocking_flows = 20;
constexpr double unlocking_value = 6;
// Until its rules are known, most of an operation's other requests are wasted.
constexpr double curious_value = 4;
// Each declared rule is to be broken a few times, and a rule that holds earns nothing.
constexpr std::uint64_t turns_a_declared_rule = 8;
constexpr double untested_rule_value = 1;
// Nor does a challenge that an oracle survives find anything new, but trust takes some dozens.
constexpr std::uint64_t most_doubting_turns = 60;
constexpr double doubting_value = 0.08;
// Someone must get the turn, even if a person has weighted all with zero.
constexpr double least_weight = 1e-6;

// What a strategy is worth beyond its record, while it has work left that no other does.
double unfinished_value(std::string_view strategy, const Bandit::Player& who, std::uint64_t turns) {
  const OperationMemory& memory = *who.memory;
  if (strategy == "learned")
    return memory.learner() != nullptr && memory.learner()->is_curious() ? curious_value : 0;
  if (strategy == "stateful" && who.standing->awaits_state())
    return turns < most_unlocking_flows ? unlocking_value : 0;
  if (who.standing->successes == 0) return 0;
  if (strategy == "constraint")
    return turns < turns_a_declared_rule * memory.operation().dependencies.size() ? untested_rule_value : 0;
  if (strategy == "boundary") return memory.walk.unwalked() > 0 ? unwalked_value : 0;
  if (strategy == "challenge")
    return memory.doubts.is_open() && turns < most_doubting_turns ? doubting_value : 0;
  return strategy == "stateful" && turns < least_flows && !is_read_method(memory.operation().method)
             ? unlived_value
             : 0;
}

}  // namespace

void Standing::record(const Response& response, bool has_ids) {
  const int status = response.status;
  ++requests;
  idle_turns = 0;
  successes += response.succeeded() ? 1 : 0;
  conflicts += status == 409 ? 1 : 0;
  timeouts += response.trouble == Trouble::timeout ? 1 : 0;
  const bool shut =
      status == 401 || status == 403 || status == 405 || status == 501 || (status == 404 && !has_ids);
  if (shut) ++hopeless;
  if (response.succeeded()) hopeless = 0;
}

double Standing::worth() const {
  // Three are enough to report, and each further one costs a whole timeout.
  if (timeouts >= 3) return successes > 20 * timeouts ? 0.01 : 1e-9;
  if (idle_turns >= 3) return 0.1 / static_cast<double>(idle_turns);
  if (successes == 0 && hopeless >= 4 && 2 * hopeless >= requests) return 0.03;
  return successes == 0 ? 0.5 : 1;
}

Bandit::Bandit(std::vector<Player> players, const Steering& steering)
    : steering_(steering), players_(std::move(players)), weights_(players_.size()) {
  for (const Player& player : players_) arms_.emplace_back(player.strategies.size());
  for (std::size_t player = 0; player < players_.size(); ++player) revalue(player);
}

double Bandit::value(std::size_t player, std::size_t arm) const {
  const Arm& record = arms_[player][arm];
  const Player& who = players_[player];
  const std::string_view name = who.strategies[arm]->name;
  const bool has_inputs =
      !who.memory->operation().parameters.empty() || !who.memory->operation().bodies.empty();
  const double prior =
      name == "examples" || (!has_inputs && name != "stateful") ? prior_gain / 5 : prior_gain;
  return (record.gain + prior) / (record.cost + prior_cost) + unfinished_value(name, who, record.turns);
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
  const auto learned = std::ranges::find(players_[player].strategies, "learned", &Strategy::name);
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
    const bool walks =
        std::ranges::find(player.strategies, "boundary", &Strategy::name) != player.strategies.end();
    return walks && player.standing->successes > 0 && player.standing->worth() >= 1 &&
           player.memory->walk.unwalked() > 0;
  });
}

}  // namespace unrest
