#include "bots/miner/discretion.hpp"

#include "test/support/catch.hpp"

namespace unrest::discretion_test {

TEST_CASE("No oracle with a secret, the start of one or a run's marker is kept") {
  Secrets given;
  given.add("TOKEN", "tok.en-12345678");
  Discretion discretion(given);
  Operation operation;
  operation.name = "GET /me";
  discretion.notice(
      {"GET", "http://a.test/me?api_key=abcdefgh&sort_key=lang", {{"Cookie", "sid=cookie-value; lang=en"}}},
      {.operation = &operation, .response = {{"refresh_token", "issued-123456"}, {"key", "main_office"}}});
  const auto is_kept = [&](const std::string& expression) {
    return !discretion.screen(std::vector<Oracle>{{"GET /me", 200, expression}}).empty();
  };
  for (const char* expression :
       {R"(response.a == "tok.en-12345678")", R"(response.a.matches("^tok\\.en-1234"))",
        R"(response.a in ["x", "abcdefgh"])", R"(response.a.endsWith("=cookie-value"))",
        R"(response.refresh_token == "issued-123456")", R"(response.name.startsWith("unrbcdf"))"}) {
    CAPTURE(expression);
    CHECK_FALSE(is_kept(expression));
  }
  for (const char* expression : {R"(response.key == "main_office")", R"(response.lang == "en")",
                                 R"(response.state == "unread")", "size(response.refresh_token) == 13"}) {
    CAPTURE(expression);
    CHECK(is_kept(expression));
  }
}

}  // namespace unrest::discretion_test
