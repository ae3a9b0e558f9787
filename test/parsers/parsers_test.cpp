#include <filesystem>
#include <fstream>
#include <sstream>

#include "test/parsers/targets.hpp"
#include "test/support/catch.hpp"

namespace unrest::test {

TEST_CASE("Each parser keeps its promises on the fuzzer's seeds, and on all that the fuzzer has found") {
  const auto inputs = std::filesystem::path(UNREST_SOURCE_DIR) / "test/parsers/inputs";
  for (const ParserTarget& target : parser_targets()) {
    for (const auto& file : std::filesystem::directory_iterator(inputs / target.name)) {
      INFO(file.path());
      std::ostringstream bytes;
      bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
      CHECK_NOTHROW(target.feed(bytes.str()));
    }
  }
}

}  // namespace unrest::test
