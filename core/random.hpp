#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace unrest {

// The one source of choices. The distributions are our own because the standard ones differ between
// standard libraries, and a seed must repeat a run everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits();
  std::size_t below(std::size_t count);                       // count is above zero
  std::int64_t between(std::int64_t low, std::int64_t high);  // both ends included
  double fraction();                                          // from 0, below 1
  bool chance(double probability) { return fraction() < probability; }
  std::size_t weighted(std::span<const double> weights);  // at least one weight is above zero
  std::string text(std::size_t length, std::string_view alphabet = "abcdefghijklmnopqrstuvwxyz");

  template <class Items>
  const auto& pick(const Items& items) {
    return *std::next(std::begin(items), static_cast<std::ptrdiff_t>(below(std::size(items))));
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

// FNV-1a: the same on every machine and in every release, as fault ids must be.
constexpr std::uint64_t stable_hash(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

}  // namespace unrest
