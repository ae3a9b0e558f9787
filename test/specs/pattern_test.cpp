#include "specs/pattern/pattern.hpp"

#include <cstdint>
#include <set>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "test/support/catch.hpp"

namespace unrest::pattern_test {

struct Reading {
  std::string_view source;
  std::string_view match;
  std::string_view near_miss;
};

void check_readings(std::initializer_list<Reading> readings) {
  for (const Reading& reading : readings) {
    INFO(reading.source);
    const Pattern pattern = *Pattern::compile(reading.source);
    CHECK((pattern.matches(reading.match) == true));
    CHECK((pattern.matches(reading.near_miss) == false));
  }
}

std::set<std::string> generated(std::string_view source, std::size_t min = 0, std::size_t max = SIZE_MAX,
                                int count = 10) {
  INFO(source);
  const Pattern pattern = *Pattern::compile(source);
  Random random(7);
  std::set<std::string> texts;
  for (int i = 0; i < count; ++i) {
    const std::optional<std::string> text = pattern.generate(random, min, max);
    REQUIRE(text.has_value());
    CHECK((pattern.matches(*text) == true));
    CHECK(count_characters(*text) >= min);
    CHECK(count_characters(*text) <= max);
    texts.insert(*text);
  }
  return texts;
}

TEST_CASE("Patterns have their ECMA-262 meaning where PCRE2 has another") {
  check_readings({
      {"b+", "abc", "ac"},
      {"a+b", "xaab", "xb"},
      {"^abc$", "abc", "abc\n"},
      {"^.$", "🐲", "\u2028"},
      {R"(^\s$)", "\u00a0", "\u0085"},
      {R"(^\d\w$)", "1_", "1é"},
      {R"(\bcole)", "école", "ecole"},
      {R"(^[\w-.]+$)", "a-b.c", "a,b"},
      {R"(^[^\D5]$)", "4", "5"},
      {"^[^]$", "\n", ""},
      {"^(a|[])$", "a", ""},
      {R"(^\p{Letter}\P{Lu}$)", "Éa", "aÉ"},
      {R"(^\p{Script=Greek}$)", "α", "a"},
      {R"(^\cJ\x41\u0042\u{1F432}$)", "\nAB🐲", "\nAB"},
      {R"(^\uD83D\uDC32{2}$)", "🐲🐲", "🐲"},
      {R"(^[\uD800\uDC00-\uDBFF\uDFFF]$)", "🐲", "a"},
      {R"(^[\uD800-\uDBFF\uDC00-\uDFFF]$)", "🐲", "-"},
      {R"(^\uD83D[\uDC00-\uDC3F]$)", "🐲", "😀"},
      {R"(^(?<q>['"])a\k<q>$)", "'a'", "'a\""},
      {R"(^(a)?b\1$)", "b", "ba"},
      {"(?<!(a|bc))d", "cd", "bcd"},
      {"^a{2,2147483647}$", "aaa", "a"},
      {"^([a-z]|[0-9]-){2,5000}$", "a1-", "a"},
  });
}

TEST_CASE("Patterns may borrow from other dialects where the meaning is clear") {
  check_readings({
      {"^{id}$", "{id}", "id"},
      {"^a{,2}$", "aa", "aaa"},
      {"(?i)^ab+$", "ABb", "AC"},
      {"^(?i:a)b$", "Ab", "AB"},
      {"(?m)^b$", "a\nb\nc", "ab"},
      {R"(\Aa\hb\z)", "a\tb", "a\nb"},
      {"^[[:alpha:][:digit:]]+$", "a1", "a:"},
      {"^a++b?$", "aab", "b"},
      {R"(^\p{Alpha}\p{XDigit}\p{IsLatin}$)", "aFé", "aGé"},
      {"^[a-z&&[^aeiou]]$", "b", "a"},
      {"^(?P<x>.)(?P=x)$", "aa", "ab"},
      {R"(^\Qa.b\E$)", "a.b", "axb"},
      {R"(^[^\000-\037]$)", "0", "\t"},
      {"/^abc$/i", "ABC", "/abc/"},
      {"/pets/", "/pets/", "pets"},
  });
}

TEST_CASE("A broken or outsize pattern is a problem with a remedy") {
  const std::string deep = std::string(51, '(') + std::string(51, ')');
  const std::string lengthy(20'001, 'a');
  for (const std::string_view source : std::initializer_list<std::string_view>{
           "(a", "a)", "[a", "[a-", "a\\", "*a", "a**", "[z-a]", "a{3,2}", "(?", "(?x)a", R"(\k<x>)",
           R"(\p{Nothing})", R"(\u{110000})", "\xff", "(ab){99999999999999999999999}", deep, lengthy}) {
    INFO(source.substr(0, 40));
    const Result<Pattern> pattern = Pattern::compile(source);
    REQUIRE(!pattern);
    CHECK(!pattern.problem().remedy.empty());
  }
  CHECK(contains(Pattern::compile("ab[z-a]").problem().message, "character 6"));
}

TEST_CASE("A match that costs too much has no answer but a long simple one has") {
  const std::string letters(100'000, 'a');
  CHECK(!Pattern::compile("^(a+)+$")->matches(std::string(40, 'a') + "!").has_value());
  CHECK(!Pattern::compile("(?=.*$)b")->matches(letters).has_value());
  CHECK(!Pattern::compile("^a{1,70000}$")->matches(letters).has_value());
  CHECK(!Pattern::compile("a")->matches("a\xff").has_value());
  CHECK((Pattern::compile("^[a-z]+$")->matches(letters) == true));
  CHECK((Pattern::compile("^[a-z]+$")->matches(letters + "!") == false));
  CHECK((Pattern::compile("[a-z]+[0-9]")->matches(letters) == false));
  CHECK((Pattern::compile("^(a|b)+$")->matches(letters) == true));
  CHECK((Pattern::compile("^a{100000}$")->matches(letters) == true));
}

TEST_CASE("Anchors inside a group leave the rest of a generated text empty") {
  const auto texts = generated(".*(^BAY-[A-C](0[1-9]|1[0-2])$).*", 0, SIZE_MAX, 500);
  CHECK(texts.size() == 36);
  CHECK(*texts.begin() == "BAY-A01");
  CHECK(*texts.rbegin() == "BAY-C12");
}

TEST_CASE("Text generated from a loose pattern is short and plain") {
  for (const std::string_view source :
       {".*", R"(^[\s\S]*$)", R"(^\s*[^/]+\s*$)", R"(^$|^[\p{L}\p{Z}_]{1,256}$)"}) {
    for (const std::string& text : generated(source)) {
      CHECK(text.size() >= 4);
      CHECK(text.size() <= 12);
      CHECK(std::ranges::all_of(text, is_alphanumeric));
    }
  }
  CHECK(generated("^ $") == std::set<std::string>{" "});
  CHECK(generated("^(a|bb|ccccc)$", 0, SIZE_MAX, 30).size() == 3);
}

TEST_CASE("Text generated from a pattern has the length asked for") {
  for (const std::string_view source :
       {R"(^[a-z]+(\.[a-z]{3})?$)", "^(ab)+c?$", "^abc", "abc$", R"(\babc\b)", "^a$|b", R"(^(\w+-)*\w+$)"}) {
    for (const std::size_t length : {3U, 8U, 41U}) generated(source, length, length, 3);
  }
  generated(R"(^[a-z]+(\d{4})*$)", 70'000, 70'000, 1);
  generated(R"(^(\w+)-\1$)", 30, 60);
  generated("^([a-z]|-(?!-))+$", 63, 63, 3);
}

TEST_CASE("Text generated from a pattern satisfies look-arounds and references") {
  for (const std::string_view source : {
           R"(^(?=.*[A-Z])(?=.*\d)(?=.*[!@#]).{8,}$)",
           R"(^(?=(.*[A-Z]){2})(?=.*[!@#])(?=(.*\d){2})(?=(.*[a-z]){3})(?=\S+$).{8}$)",
           R"(^(?=.{20,22}$)[a-z]+(\.[a-z]+)+$)",
           R"(^(?=.*\d)[a-z]{30}\d$)",
           R"(^(?=.*\d)(?=.*_))",
           "^(?!.*[a-z]).{20}$",
           "^(?!-)(?!.*--)[a-z-]+(?<!-)$",
           R"(^.+(?<=\.png)$)",
           "(?<=id-)[0-9]+",
           R"(^([a-z]{3})-\1$)",
           R"(^\p{Han}{2}[α-ω]\p{Lu}$)",
       }) {
    generated(source);
  }
}

TEST_CASE("A pattern that nothing satisfies generates nothing") {
  Random random(1);
  for (const std::string_view source :
       {"a^b", "[]", "^(?=a)b", "^(?!a)a$", "^a{9}$", "^(aa)+$", "^((a?){999}){9}b^"}) {
    INFO(source);
    const Result<Pattern> pattern = Pattern::compile(source);
    CHECK((!pattern || !pattern->generate(random, 5, 5)));
  }
  CHECK(!Pattern::compile("a*")->generate(random, SIZE_MAX, SIZE_MAX));
}

}  // namespace unrest::pattern_test
