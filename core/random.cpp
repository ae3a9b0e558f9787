#include "core/random.hpp"

#include <numeric>

namespace unrest {

// SplitMix64.
std::uint64_t Random::bits() {
  std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

std::size_t Random::below(std::size_t count) {
  return bits() % count;
}

std::int64_t Random::between(std::int64_t low, std::int64_t high) {
  const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + (span == 0 ? bits() : bits() % span));
}

double Random::fraction() {
  return static_cast<double>(bits() >> 11) * 0x1p-53;
}

std::size_t Random::weighted(std::span<const double> weights) {
  double left = fraction() * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t chosen = 0;
  for (std::size_t i = 0; i < weights.size() && left >= 0; ++i) {
    if (weights[i] > 0) chosen = i;
    left -= weights[i];
  }
  return chosen;
}

std::string Random::text(std::size_t length, std::string_view alphabet) {
  std::string result(length, ' ');
  for (char& c : result) c = pick(alphabet);
  return result;
}

}  // namespace unrest
