#include "core/json/quick_parser.hpp"

#include <catch2/catch.hpp>

#include "core/random.hpp"

namespace unrest {
namespace {

TEST_CASE("the quick parser reads what the library reads, or gives up") {
  const std::string sample =
      R"( {"a": [0, -0, 12, -7, 1.50, 2E+3, 1e-2, 18446744073709551615, true, false, null, {}, []],)"
      R"( "b": "é😀\u00e9\ud83d\ude00\u0000\n\"\\\/", "c": {"d": ""}} )";
  REQUIRE(parse_ordinary_json(sample));
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text = sample;
    const std::string_view alphabet = "{}[]\":,\\u-+.eE019adtn \t\x01\x80\xc0\xed\xa0\xf5";
    text.replace(random.below(text.size()), random.below(3), random.text(random.below(3), alphabet));
    const std::optional<Json> quick = parse_ordinary_json(text);
    if (!quick) continue;
    INFO(text);
    REQUIRE(quick->dump() == Json::parse(text).dump());
  }
  for (const char* text :
       {"", "\"\xed\xa0\x80\"", "\"\xc0\x80\"", "\"\xf4\x90\x80\x80\"", "01", "1e400", "[1,]"})
    CHECK(!parse_ordinary_json(text));
}

}  // namespace
}  // namespace unrest
