#include "generator/learning/rules/induction.hpp"

#include "core/text/text.hpp"

namespace unrest {
namespace {

// A taboo is worth 1 for each refusal that only it explains, less what it costs to state.
namespace cost {
constexpr double presence = 1;
constexpr double absence = 1.1;
constexpr double choice = 1.25;
constexpr double familiar = 0.85;  // any of those, once another taboo has it
constexpr double kinship = -0.3;   // for two names that share a word
constexpr double order = 2;        // a <= b
constexpr double bound = 2.6;      // a <= 5
constexpr double arithmetic = 3.4;
}  // namespace cost
constexpr double worth_of_sharing = 0.1;  // a refusal that another taboo explains too
constexpr std::size_t most_shared_counted = 4;

constexpr std::size_t beam_width = 24;
constexpr std::size_t longest_taboo = 8;
// Any refusal has some long explanation. So one that is longer than this must explain several, or be "none of
// these".
constexpr std::size_t longest_free_taboo = 3;
constexpr std::size_t least_for_long_taboo = 3;
constexpr std::size_t most_parts_beside_excess = 2;

constexpr int most_failed_searches = 8;

}  // namespace

// A beam search among the conjunctions of what holds in one refusal. It is exhaustive up to pairs.
class Induction::Search {
 public:
  Search(const Induction& induction, const Point& refusal) : of_(induction) {
    for (const Part& part : of_.parts_) {
      if (part.circumstance.holds(refusal)) parts_.push_back(&part);
    }
    for (const Measure& measure : of_.space_.measures()) {
      for (const int direction : {1, -1}) add_excess({measure, direction}, refusal);
    }
  }

  std::optional<Taboo> run() {
    std::vector<Guess> beam(1);
    for (std::size_t i = 0; i < of_.trials_.accepted.size(); ++i) beam[0].accepted.set(i);
    for (std::size_t i = 0; i < of_.trials_.refused.size(); ++i) beam[0].refused.set(i);
    for (std::size_t length = 0; length < longest_taboo && !beam.empty(); ++length) {
      std::vector<Step> steps;
      for (const Guess& guess : beam) extend(guess, steps);
      for (std::size_t i = 0; i < beam.size() && length <= most_parts_beside_excess; ++i) add_bound(beam[i]);
      beam = take_best(std::move(steps), length == 0 ? parts_.size() : beam_width);
    }
    if (best_ && !best_->excess) prune(*best_);
    return best_;
  }

 private:
  struct Guess {
    std::vector<Circumstance> circumstances;
    Mask accepted;
    Mask refused;
    double cost = 0;
  };
  struct Step {
    const Guess* from;
    const Part* part;
    double promise;
  };

  // A part that seemed useful when it was added may have been made needless by later ones.
  void prune(Taboo& taboo) const {
    for (const Circumstance& part : std::vector(taboo.circumstances)) {
      Taboo shorter = taboo;
      std::erase(shorter.circumstances, part);
      if (std::ranges::none_of(of_.trials_.accepted,
                               [&](const Trial& trial) { return shorter.is_in_force(trial.point); }))
        taboo = std::move(shorter);
    }
  }

  void add_excess(Excess excess, const Point& refusal) {
    const double extent = excess.extent(refusal);
    if (!std::isfinite(extent)) return;
    Mask as_far;
    for (std::size_t i = 0; i < of_.trials_.accepted.size(); ++i)
      as_far[i] = excess.extent(of_.trials_.accepted[i].point) >= extent;
    excesses_.emplace_back(excess, as_far);
  }

  double worth(const Mask& refused) const {
    const std::size_t own = (refused & of_.unexplained_).count();
    return static_cast<double>(own) +
           worth_of_sharing * static_cast<double>(std::min(refused.count() - own, most_shared_counted));
  }

  double cost_with(const Guess& guess, const Part& part) const {
    const bool akin = guess.circumstances.size() == 1 &&
                      of_.space_.kinship(guess.circumstances[0].variable, part.circumstance.variable) > 0;
    return guess.cost + part.cost + (akin ? cost::kinship : 0);
  }

  Guess joined(const Guess& guess, const Part& part) const {
    Guess longer{guess.circumstances, guess.accepted & part.accepted, guess.refused & part.refused,
                 cost_with(guess, part)};
    longer.circumstances.push_back(part.circumstance);
    std::ranges::sort(longer.circumstances);
    return longer;
  }

  void extend(const Guess& guess, std::vector<Step>& steps) {
    for (const Part* part : parts_) {
      const Mask accepted = guess.accepted & part->accepted;
      if (accepted == guess.accepted) continue;
      const double score = worth(guess.refused & part->refused) - cost_with(guess, *part);
      if (score <= best_score_) continue;
      if (accepted.none()) {
        offer(joined(guess, *part), score);
      } else {
        steps.push_back({&guess, part, score - std::log2(static_cast<double>(accepted.count()))});
      }
    }
  }

  void offer(Guess guess, double score) {
    const bool none_of_these = std::ranges::all_of(
        guess.circumstances, [](const Circumstance& part) { return part.negated && part.choice < 0; });
    if (guess.circumstances.size() > longest_free_taboo && !none_of_these &&
        (guess.refused & of_.unexplained_).count() < least_for_long_taboo)
      return;
    best_ = Taboo{std::move(guess.circumstances)};
    best_score_ = score;
  }

  std::vector<Guess> take_best(std::vector<Step> steps, std::size_t width) const {
    std::ranges::stable_sort(steps, std::greater(), &Step::promise);
    std::vector<Guess> beam;
    for (std::size_t i = 0; i < steps.size() && beam.size() < width; ++i) {
      Guess guess = joined(*steps[i].from, *steps[i].part);
      if (std::ranges::find(beam, guess.circumstances, &Guess::circumstances) == beam.end())
        beam.push_back(std::move(guess));
    }
    return beam;
  }

  void add_bound(const Guess& guess) {
    const double most = worth(guess.refused) - guess.cost;
    for (const auto& [excess, as_far] : excesses_) {
      if (most - cost::order <= best_score_) return;
      if ((guess.accepted & as_far).any()) continue;
      Taboo taboo{guess.circumstances, excess};
      const auto gap = gap_of(taboo, of_.trials_);
      if (!gap) continue;
      taboo.excess->bound = gap->roundest();
      taboo.excess->inclusive = taboo.excess->bound == gap->refused;
      Mask refused = guess.refused;
      for (std::size_t i = 0; i < of_.trials_.refused.size(); ++i)
        refused[i] = refused[i] && taboo.excess->holds(of_.trials_.refused[i].point);
      const double score = worth(refused) - guess.cost - cost_of(*taboo.excess);
      if (score > best_score_) std::tie(best_, best_score_) = std::pair(std::move(taboo), score);
    }
  }

  double cost_of(const Excess& excess) const {
    const Measure& measure = excess.measure;
    if (measure.sign == 0) return cost::bound;
    return (measure.sign < 0 && excess.bound == 0 ? cost::order : cost::arithmetic) +
           (of_.space_.kinship(measure.first, measure.second) > 0 ? cost::kinship : 0);
  }

  const Induction& of_;
  std::vector<const Part*> parts_;
  std::vector<std::pair<Excess, Mask>> excesses_;  // each with the accepted trials that went as far
  std::optional<Taboo> best_;
  double best_score_ = std::numeric_limits<double>::lowest();
};

Induction::Induction(const InputSpace& space, const Trials& trials, const std::vector<Taboo>& known)
    : space_(space), trials_(trials) {
  for (std::size_t index = 0; index < space.size(); ++index) {
    if (!space[index].required) add_parts({index});
    for (int choice = 0; choice < std::ssize(space[index].choices); ++choice) add_parts({index, choice});
  }
  for (std::size_t i = 0; i < trials.refused.size(); ++i) unexplained_.set(i);
  for (const Taboo& taboo : known) take_in(taboo);
}

void Induction::add_parts(Circumstance circumstance) {
  const bool is_choice = circumstance.choice >= 0;
  Part part{.circumstance = circumstance, .cost = is_choice ? cost::choice : cost::presence};
  for (std::size_t i = 0; i < trials_.accepted.size(); ++i)
    part.accepted[i] = circumstance.holds(trials_.accepted[i].point);
  for (std::size_t i = 0; i < trials_.refused.size(); ++i)
    part.refused[i] = circumstance.holds(trials_.refused[i].point);
  parts_.push_back(part);
  parts_.push_back(
      {circumstance.opposite(), ~part.accepted, ~part.refused, is_choice ? cost::choice : cost::absence});
}

void Induction::take_in(const Taboo& taboo) {
  for (std::size_t i = 0; i < trials_.refused.size(); ++i)
    unexplained_[i] = unexplained_[i] && !taboo.is_broken_by(trials_.refused[i].point);
  for (Part& part : parts_) {
    if (taboo.circumstances.size() > 1 && has(taboo.circumstances, part.circumstance))
      part.cost = cost::familiar;
  }
}

std::optional<Taboo> Induction::explain(std::size_t refusal) const {
  if (trials_.accepted.empty()) return std::nullopt;
  return Search(*this, trials_.refused[refusal].point).run();
}

std::vector<Taboo> Induction::explain_all() {
  std::vector<Taboo> found;
  int failures = 0;
  for (std::size_t refusal = trials_.refused.size(); refusal-- > 0 && failures < most_failed_searches;) {
    if (!unexplained_[refusal] || trials_.refused[refusal].misreadings >= Trials::most_misreadings) continue;
    auto taboo = explain(refusal);
    failures += taboo ? 0 : 1;
    if (!taboo) continue;
    take_in(*taboo);
    found.push_back(std::move(*taboo));
  }
  return found;
}

}  // namespace unrest
