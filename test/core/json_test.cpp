#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "test/support/catch.hpp"

namespace unrest::json_test {

TEST_CASE("JSON past our limits is told apart from broken JSON") {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  CHECK(parse_json(nested(max_json_depth)).value.has_value());
  for (const std::string& text : {nested(max_json_depth + 1), nested(100'000), std::string("1e400")}) {
    CHECK_FALSE(parse_json(text).value.has_value());
    CHECK(parse_json(text).beyond_limits);
  }
  for (const char* text : {"", "{\"a\":", "[1,]", "1 2", "\"\xff\""}) {
    CHECK_FALSE(parse_json(text).error.empty());
    CHECK_FALSE(parse_json(text).beyond_limits);
  }
  CHECK(parse_json("\"" + nested(1000) + "\"").value.has_value());
}

TEST_CASE("Others' JSON may have only so many values, and commas in a text are none") {
  const std::string commas(max_json_values, ',');
  CHECK(parse_json("\"" + commas + "\"").value.has_value());
  CHECK(parse_json("[" + replace_all(commas, ",", "0,") + "0]").beyond_limits);
}

TEST_CASE("JSON numbers compare by their exact value") {
  CHECK(json_equal(Json{{"a", 1}}, Json{{"a", 1.0}}));
  CHECK(json_hash(Json{{"a", 1}}) == json_hash(Json{{"a", 1.0}}));
  CHECK_FALSE(json_equal(-1, UINT64_MAX));
  CHECK_FALSE(json_equal(9'007'199'254'740'993, 9'007'199'254'740'992.0));
  CHECK_FALSE(json_equal(1, true));
}

TEST_CASE("Printing JSON keeps literals and survives broken text") {
  CHECK(json_text(Json::array({json_literal("1e400"), "\xff"})) == "[1e400,\"\xef\xbf\xbd\"]");
  CHECK(plain_text("a") == "a");
  CHECK(text_member(Json{{"a", 1}}, "a").empty());
}

TEST_CASE("JSON Pointers escape their steps and never throw") {
  Json root = {{"a/~b", {10, 20}}};
  const std::string list = pointer_to("", "a/~b");
  CHECK(list == "/a~1~0b");
  CHECK(pointer_steps(list + "/1") == std::vector<std::string>{"a/~b", "1"});
  for (const char* step : {"/2", "/-1", "/x", "/0/deeper"}) CHECK(find_at(root, list + step) == nullptr);
  CHECK_FALSE(set_at(root, "/absent/child", 1));
  CHECK(erase_at(root, list + "/0"));
  CHECK(set_at(root, "/c", true));
  CHECK(json_text(root) == R"({"a/~b":[20],"c":true})");
}

}  // namespace unrest::json_test
