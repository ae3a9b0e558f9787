#pragma once

#include <bitset>
#include <cstdint>
#include <utility>
#include <vector>

namespace unrest::mining {

constexpr std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
  std::uint64_t bits = (left * 0x9e3779b97f4a7c15 + right + 1) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 31)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 29);
}

// Counts distinct well-mixed hashes in a fixed space. It now and then takes a new one for old, and never the
// reverse, so it understates evidence if anything.
class Distinct {
 public:
  // Whether it is new.
  bool add(std::uint64_t hash) {
    const std::size_t slot = hash % slots;
    if (seen_[slot]) return false;
    seen_[slot] = true;
    ++count_;
    return true;
  }

  bool may_hold(std::uint64_t hash) const { return seen_[hash % slots]; }
  std::size_t count() const { return count_; }

 private:
  // No verdict changes with more evidence than this.
  static constexpr std::size_t slots = 1024;

  std::bitset<slots> seen_;
  std::size_t count_ = 0;
};

// Remembers some of the latest hashes. It often takes an old one for new, and never the reverse.
class Recent {
 public:
  // Whether it is among them.
  bool see(std::uint64_t hash) {
    if (std::exchange(hashes_[hash & (hashes_.size() - 1)], hash) == hash) return true;
    // Most fields have few values, so room is made only as misses call for it.
    if (++misses_ > hashes_.size() && hashes_.size() < max_slots) {
      hashes_.assign(hashes_.size() * 2, 0);
      misses_ = 0;
    }
    return false;
  }

 private:
  static constexpr std::size_t max_slots = 512;

  std::vector<std::uint64_t> hashes_ = {0, 0};
  std::size_t misses_ = 0;
};

}  // namespace unrest::mining
