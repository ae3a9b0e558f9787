#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "core/problem.hpp"
#include "specs/pattern/character_set.hpp"

// The tree of a regular expression, from which both matching and generation start.
namespace unrest::ecma {

constexpr std::size_t max_pattern_bytes = 20'000;
// Every walk over the tree recurses.
constexpr std::size_t max_group_depth = 50;

constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

// Of a length or a count, both ends included.
struct Extent {
  std::size_t min = 0;
  std::size_t max = 0;
};

enum class Kind {
  character,
  sequence,
  choice,
  repeat,
  capture,
  atomic,
  back_reference,
  text_start,
  text_end,
  word_boundary,
  look_ahead,
  look_behind,
};

struct Node {
  Kind kind = Kind::sequence;
  std::vector<Node> children;
  CharacterSet set;          // of a character
  Extent count;              // of a repeat
  std::size_t group = 0;     // of a capture or back-reference, from 1
  bool lazy = false;         // of a repeat
  bool negated = false;      // of a boundary or look-around
  bool ignore_case = false;  // of a character or back-reference
};

struct Syntax {
  Node root;
  bool refers_back = false;
  bool standard = true;  // nothing in it is borrowed from another dialect or from Annex B
};

Result<Syntax> parse(std::string_view source);

}  // namespace unrest::ecma
