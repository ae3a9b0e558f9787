#include "core/text/text.hpp"

#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/utf8.hpp"
#include "test/support/catch.hpp"

namespace unrest::text_test {

using Pieces = std::vector<std::string>;

TEST_CASE("Splitting keeps empty pieces and joining undoes it") {
  CHECK(split(",a,,b", ",") == Pieces{"", "a", "", "b"});
  CHECK(split("", ",") == Pieces{""});
  CHECK(join(split("a--b--", "--"), "--") == "a--b--");
  CHECK(cut("a=b=c", "=").second == "b=c");
  CHECK(replace_all("aaa", "a", "aa") == "aaaaaa");
  CHECK(trim(" \t\r\n").empty());
}

TEST_CASE("A number is read only if the whole text is one that fits") {
  CHECK(parse_integer("-9223372036854775808") == INT64_MIN);
  for (const char* text : {"", "1abc", " 1", "1.0", "9223372036854775808"}) CHECK_FALSE(parse_integer(text));
  CHECK(parse_number("1.5e3") == 1500.0);
  for (const char* text : {"nan", "inf", "1e400", "1,5"}) CHECK_FALSE(parse_number(text));
}

TEST_CASE("Text is shortened by characters and made safe for a terminal") {
  CHECK(shorten("crèche", 6) == "crèche");
  CHECK(shorten("crèche", 4) == "crè…");
  CHECK(printable("é\n\x1b[2J\xff\xc2\x9b") == "é\\n\\u001b[2J\\xff\\u009b");
  CHECK(counted(1, "fault") == "1 fault");
  CHECK(counted(1'200'000, "fault") == "1,200,000 faults");
}

TEST_CASE("UTF-8 that is overlong or cut or out of range is refused") {
  std::string text;
  for (const char32_t character : {U'a', U'é', U'€', U'\U0010ffff'}) append_character(text, character);
  CHECK(is_utf8(text));
  CHECK(count_characters(text) == 4);
  for (const char* bytes : {"\xc0\x80", "\xe2\x82", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\x80"})
    CHECK_FALSE(is_utf8(bytes));
}

TEST_CASE("Percent and base64 encodings give back every byte") {
  std::string bytes;
  for (int byte = 255; byte >= 0; --byte) {
    bytes += static_cast<char>(byte);
    REQUIRE(percent_decode(percent_encode(bytes)) == bytes);
    REQUIRE(base64_decode(base64_encode(bytes)) == bytes);
  }
  CHECK(percent_encode("a b/~+", "/") == "a%20b/~%2B");
  CHECK(percent_decode("100%+%zz%4") == "100%+%zz%4");
  CHECK(base64_encode("ab") == "YWI=");
  CHECK(base64_decode("-_8") == "\xfb\xff");
  CHECK_FALSE(base64_decode("a*"));
}

TEST_CASE("Names are read as words in any spelling") {
  for (const char* name : {"petOwnerID", "pet_owner-id", "Pet owner id", "PET_OWNER_ID"}) {
    CHECK(words_of(name) == Pieces{"pet", "owner", "id"});
    CHECK(plain_name(name) == "petownerid");
  }
  CHECK(words_of("URLPathIDs") == Pieces{"url", "path", "ids"});
  for (const auto& [many, one] : {std::pair("categories", "category"),
                                  {"boxes", "box"},
                                  {"shelves", "shelf"},
                                  {"statuses", "status"},
                                  {"status", "status"},
                                  {"address", "address"},
                                  {"movies", "movie"},
                                  {"people", "person"}}) {
    CHECK(singular(many) == one);
  }
}

TEST_CASE("A name is suggested only if it is close") {
  CHECK(suggest_name("rateLimt", {"writes", "rate_limit"}) == "did you mean rate_limit?");
  CHECK(suggest_name("colour", {"writes", "rate_limit"}) == "use one of writes, rate_limit");
}

}  // namespace unrest::text_test
