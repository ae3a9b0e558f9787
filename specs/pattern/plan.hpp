#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "specs/pattern/syntax.hpp"

// A tree as generation needs it: with the lengths that each part can have, and characters to choose from.
namespace unrest::ecma {

// Arithmetic on lengths stops at zero and at `unbounded`.
constexpr std::size_t plus(std::size_t left, std::size_t right) {
  return left > unbounded - right ? unbounded : left + right;
}
constexpr std::size_t minus(std::size_t left, std::size_t right) {
  return left > right ? left - right : 0;
}
constexpr std::size_t times(std::size_t left, std::size_t right) {
  return right > 0 && left > unbounded / right ? unbounded : left * right;
}
constexpr Extent operator+(Extent left, Extent right) {
  return {plus(left.min, right.min), plus(left.max, right.max)};
}
constexpr Extent operator*(Extent left, Extent right) {
  return {times(left.min, right.min), times(left.max, right.max)};
}

using AsciiSet = std::bitset<128>;

AsciiSet ascii_members(const Ranges& ranges);

// The members of a set that are worth choosing from.
struct Palette {
  AsciiSet ascii;
  std::optional<Range> beyond;  // one run of members outside ASCII

  static Palette anything();

  bool empty() const { return ascii.none() && !beyond; }
  bool visible() const;
  void narrow(const Palette& other);
};

// Of the kinds of node, no part is atomic, a word boundary or negated: only matching judges those.
struct Part {
  Kind kind = Kind::sequence;
  std::vector<Part> children;
  Palette palette;
  Extent count;
  std::size_t group = 0;
  Extent length;
  bool opens = false;   // every way through it passes a ^
  bool closes = false;  // every way through it passes a $
  bool filler = false;  // a repeat that is best kept to its least count
};

struct Plan {
  Part whole;   // for texts that match from end to end, as servers that anchor every pattern demand
  Part padded;  // with filler on a side that no anchor closes
  std::size_t free_runs = 0;  // the repeats that share the length of a typical text
};

Plan plan_for(const Syntax& syntax);

}  // namespace unrest::ecma
