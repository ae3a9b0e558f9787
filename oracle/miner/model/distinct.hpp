#pragma once

#include <bitset>
#include <cstdint>

namespace unrest::mining {

constexpr std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
  std::uint64_t bits = (left * 0x9e3779b97f4a7c15 + right + 1) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 31)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 29);
}

// Counts distinct hashes in a fixed space. It now and then takes a new one for old, and never the reverse, so
// it understates evidence if anything.
class Distinct {
 public:
  // Whether it is new.
  bool add(std::uint64_t hash) {
    const std::size_t slot = mix(hash, 0) % slots;
    if (seen_[slot]) return false;
    seen_[slot] = true;
    ++count_;
    return true;
  }

  bool may_hold(std::uint64_t hash) const { return seen_[mix(hash, 0) % slots]; }
  std::size_t count() const { return count_; }

 private:
  // No verdict changes with more evidence than this.
  static constexpr std::size_t slots = 1024;

  std::bitset<slots> seen_;
  std::size_t count_ = 0;
};

}  // namespace unrest::mining
