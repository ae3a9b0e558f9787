// libFuzzer's entry. UNREST_PARSER names the target.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "test/parsers/targets.hpp"

namespace {

const unrest::test::ParserTarget& chosen_target() {
  const char* name = std::getenv("UNREST_PARSER");
  for (const auto& target : unrest::test::parser_targets()) {
    if (name != nullptr && target.name == name) return target;
  }
  throw std::invalid_argument("set UNREST_PARSER to the name of a folder in test/parsers/inputs");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const auto& target = chosen_target();
  target.feed({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
