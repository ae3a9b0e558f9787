#include "oracle/review/belief.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace unrest::review {
namespace {

// The part of an answer that no trait explains.
constexpr double own_variance = 1;
// Further out, the normal tail underflows.
constexpr double farthest_score = 6;

double bell(double score) {
  return std::exp(-score * score / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

double share_below(double score) {
  return std::erfc(-score / std::numbers::sqrt2) / 2;
}

double score_of(double mean, double variance) {
  return std::clamp(mean / std::sqrt(variance), -farthest_score, farthest_score);
}

// An open question, while a queue is being chosen.
struct Prospect {
  std::vector<std::size_t> traits;  // indexes into the table of Pulls
  // The share of a unit of variance that its answer is expected to remove: Fisher's information.
  double information = 0;
  double doubt = 0;  // how far a unit of variance moves its likelihood, times its stakes
  std::uint64_t topic = 0;
  bool settled = false;  // it, or another on its topic, is in the queue
};

// A trait, likewise.
struct Pull {
  double variance = 0;
  double doubt = 0;  // of all the questions that have it
};

double worth_of(const Prospect& prospect, const std::vector<Pull>& pulls) {
  double settled = own_variance * own_variance * prospect.doubt;
  for (const std::size_t trait : prospect.traits)
    settled += pulls[trait].variance * pulls[trait].variance * pulls[trait].doubt;
  return settled * prospect.information;
}

}  // namespace

Belief::Sway Belief::sway_of(const Trait& trait) const {
  const auto found = sways_.find(trait.key);
  return found == sways_.end() ? Sway{0, trait.variance} : found->second;
}

Belief::Sway Belief::total_of(const Matter& matter) const {
  Sway total{matter.leaning, own_variance};
  for (const Trait& trait : matter.traits) {
    const Sway sway = sway_of(trait);
    total.mean += sway.mean;
    total.variance += sway.variance;
  }
  return total;
}

double Belief::likelihood(const Matter& matter) const {
  const Sway total = total_of(matter);
  return share_below(score_of(total.mean, total.variance));
}

void Belief::learn(const Matter& matter, bool yes) {
  const Sway total = total_of(matter);
  const double sign = yes ? 1 : -1;
  const double score = sign * score_of(total.mean, total.variance);
  const double surprise = bell(score) / share_below(score);
  const double narrowing = surprise * (surprise + score);
  for (const Trait& trait : matter.traits) {
    const auto [mean, variance] = sway_of(trait);
    sways_[trait.key] = {mean + sign * variance / std::sqrt(total.variance) * surprise,
                         variance * (1 - variance / total.variance * narrowing)};
  }
}

std::vector<std::size_t> Belief::choose(std::span<const Matter* const> open, std::size_t count) const {
  std::vector<Prospect> prospects;
  std::vector<Pull> pulls;
  std::unordered_map<std::uint64_t, std::size_t> places;
  for (const Matter* matter : open) {
    const Sway total = total_of(*matter);
    const double score = score_of(total.mean, total.variance);
    const double steepness = bell(score) * bell(score) / total.variance;
    Prospect& prospect =
        prospects.emplace_back(Prospect{.information = steepness / (share_below(score) * share_below(-score)),
                                        .doubt = steepness * matter->stakes,
                                        .topic = matter->topic});
    for (const Trait& trait : matter->traits) {
      const auto [place, is_new] = places.try_emplace(trait.key, pulls.size());
      if (is_new) pulls.push_back({sway_of(trait).variance});
      pulls[place->second].doubt += prospect.doubt;
      prospect.traits.push_back(place->second);
    }
  }

  std::vector<std::size_t> queue;
  while (queue.size() < std::min(count, prospects.size())) {
    const auto best = std::ranges::max_element(
        prospects, {}, [&](const Prospect& one) { return one.settled ? -1 : worth_of(one, pulls); });
    if (best->settled) break;
    best->settled = true;
    for (Prospect& other : prospects) other.settled |= other.topic != 0 && other.topic == best->topic;
    for (const std::size_t trait : best->traits)
      pulls[trait].variance *= 1 - pulls[trait].variance * best->information;
    queue.push_back(static_cast<std::size_t>(best - prospects.begin()));
  }
  return queue;
}

}  // namespace unrest::review
