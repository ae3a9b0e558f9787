#pragma once

#include <string>

#include "specs/pattern/syntax.hpp"

// A tree in PCRE2's syntax. Classes are spelled out, so the two dialects' shorthands cannot differ.
namespace unrest::ecma {

constexpr std::size_t max_pcre_count = 65'535;

struct PcreText {
  std::string text;  // for matching at the start of a text only: it does its own searching
  // Where an upper count was dropped, the text equals the pattern for up to so many characters.
  std::size_t exact_up_to = unbounded;
};

// PCRE2 copies a group once for each repeat. Upper counts above `max_group_count` are dropped.
PcreText pcre_text(const Syntax& syntax, std::size_t max_group_count);
std::string pcre_class(const CharacterSet& set);

}  // namespace unrest::ecma
