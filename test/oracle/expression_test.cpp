#include "core/random.hpp"
#include "core/text/text.hpp"
#include "oracle/expression/predicate.hpp"
#include "test/oracle/expression_cases.hpp"
#include "test/support/catch.hpp"

namespace unrest::expression_test {

Call call_for_cases() {
  const Json values =
      Json::parse(R"({"path": {"id": 7}, "query": {"limit": 2, "tags": ["a", "b"], "deep": true}})");
  static const Operation operation;
  return make_call(operation, values, {.status = 200, .headers = {{"ETag", "abc"}}},
                   Json::parse(test::answer_for_cases));
}

std::string refusal_of(const std::string& text) {
  const auto parsed = Predicate::parse(text);
  return parsed ? "" : parsed.problem().text();
}

std::string repeated(const std::string& piece, std::size_t times) {
  return join(std::vector(times, piece), "");
}

TEST_CASE("Expressions hold, are broken or do not apply as the language says") {
  const Call call = call_for_cases();
  for (const auto& [text, truth] : test::expression_cases) {
    CAPTURE(text);
    CHECK(Predicate::parse(text)->judge(call) == truth);
  }
}

TEST_CASE("Expressions are exact for 64-bit integers") {
  const Call call{.response = Json::parse("[9007199254740993, 18446744073709551615, -9223372036854775808]")};
  for (const char* text :
       {"response[0] != 9007199254740992", "response[0] - 1 == 9007199254740992",
        R"(string(response[1]) == "18446744073709551615")", "response[2] == -9223372036854775808",
        R"(int("9007199254740993") == response[0])"}) {
    CAPTURE(text);
    CHECK(Predicate::parse(text)->judge(call) == Truth::holds);
  }
}

TEST_CASE("A violation names the place, the actual value and the expected one") {
  const Call call = call_for_cases();
  for (const auto& [text, message] : NamedValues{
           {"response.items.all(x, x.id > 0 && x.price >= 0)",
            "response.items[2].price is -5, expected >= 0"},
           {"input.limit >= size(response.items)", "size(response.items) is 3, expected <= 2 (input.limit)"},
           {R"(response.items.all(x, x.tags.all(t, t in ["a", "c"])))",
            R"(response.items[0].tags[1] is "b", expected one of ["a", "c"])"},
           {"response.items.all(x, has(x.note))", "response.items[0].note is missing, expected a value"},
           {"response.none != null", "response.none is null, expected a value"},
           {R"(!input.deep || response["a b"].x == 2)",
            R"(response["a b"].x is 1, expected 2, since input.deep)"},
           {"response.items.map(x, x.price).isSorted()",
            "response.items[1].price is 0.1, expected >= 2.5 (response.items[0].price) to be in order"},
           {"[response.in, response.holes[0]].isUnique()",
            "response.holes[0] is 1, expected to differ from response.in"},
           {"response.items.exists(x, x.id == input.id)",
            "response.items is a list of 3 items and input.id is 7, expected response.items.exists(x, x.id "
            "== input.id)"},
       }) {
    CHECK(Predicate::parse(text)->explain(call).message == message);
  }
}

TEST_CASE("A mistake in an expression is named with its place and remedy") {
  for (const auto& [text, part] : NamedValues{
           {"response.a = 1", "character 12: = stands where an operator should be; write =="},
           {R"("é" == respons.a)", "character 8: nothing is named respons; did you mean response?"},
           {"response.a.startswith('x')", "did you mean startsWith?"},
           {"len(response) > 0", "write size(x)"},
           {"0 < status < 5", "cannot be chained"},
           {"size(response)", "true or false is needed"},
           {"response.all(x > 1)", "needs a variable first"},
           {"response.all(x, true) && x", "nothing is named x"},
           {"near(1)", "write near(a, b)"},
           {R"(response.matches("\d"))", "double the backslash"},
           {R"(response.matches("("))", "character 18"},
           {R"(response.isFormat("colour"))", "no format named"},
           {R"(response == "\ud800")", "names no character"},
           {R"(response == "a)", "does not end"},
           {"response > 1e999", "is not a number"},
           {"(status > 1", "ends where \")\" should be"},
           {"", "ends where a value should be"},
           {repeated("(", 5000), "levels deep"},
           {repeated("!", 5000), "levels deep"},
           {"true" + repeated(" && true", 500), "levels deep"},
           {repeated(" ", 70'000), "longer than 64 KiB"},
       }) {
    CAPTURE(shorten(text, 50), refusal_of(text));
    CHECK(contains(refusal_of(text), part));
  }
}

TEST_CASE("An expression that takes too much work or memory is given up") {
  const Call call{.response = std::string(100'000, 'a')};
  CHECK(Predicate::parse(R"(size(response.replace("a", response)) > 0)")->judge(call) == Truth::too_costly);
  const std::string ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(x, ";
  CHECK(Predicate::parse(repeated(ten, 9) + "response >= ''" + repeated(")", 9))->judge(call) ==
        Truth::too_costly);
}

TEST_CASE("Damaged expressions are refused or judged, and every broken one is explained") {
  const Call call = call_for_cases();
  Random random(1);
  std::size_t explained = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string text(test::expression_cases[random.below(std::size(test::expression_cases))].text);
    text.replace(random.below(text.size()), random.below(3), random.text(random.below(2), "!()[]\"\\.,0x<-"));
    const auto parsed = Predicate::parse(text);
    if (!parsed || parsed->judge(call) != Truth::broken) continue;
    CAPTURE(text);
    CHECK(contains(parsed->explain(call).message, "expected"));
    ++explained;
  }
  CHECK(explained > 50);
}

}  // namespace unrest::expression_test
