#pragma once

#include <span>
#include <string_view>

namespace unrest::test {

// Gives any bytes to one of our parsers, and uses what comes out. It throws if a promise is broken.
struct ParserTarget {
  std::string_view name;  // also of its folder of inputs
  void (*feed)(std::string_view bytes);
};

std::span<const ParserTarget> parser_targets();

}  // namespace unrest::test
