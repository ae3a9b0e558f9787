#include "oracle/invariants/oracle_file.hpp"

#include "core/random.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "oracle/invariants/enforcer.hpp"
#include "test/support/catch.hpp"

namespace unrest::oracle_file_test {

using enum OracleState;

constexpr std::string_view commented = R"(# The shop's oracles.
format: 1
oracles:
  # Lists.
  GET /pets:  # the busiest
    2xx:
      # Asked for by support.
      - size(response.items) <= input.limit  # it broke once
      - '!has(response.colour) || response.colour != " #fff"'
      - |-
        response.a > 0 &&
          response.b > 0
    200:
      - {rejected: 'response.name == "it''s #1"', kind: constant, support: 20}  # by chance
      - {trusted: 'response.total >= 0', kind: bound, support: 200, challenges: 5}

  DELETE /pets/{id}:
    404:
      - has(response.error)
# The end.
)";

std::string refusal_of(const std::string& entry) {
  const auto file = read_oracle_file("o.yaml", "format: 1\noracles:\n  GET /pets:\n" + entry + "\n");
  return file ? "" : file.problem().text();
}

Oracle mined(const std::string& expression, OracleState state = trusted, std::uint64_t support = 10) {
  return {"GET /pets", 200, expression, state, "bound", support};
}

TEST_CASE("An oracle file is written again as it was, comments and all") {
  OracleFile file = *read_oracle_file("o.yaml", replace_all(commented, "\n", "\r\n"));
  CHECK(file.oracles.size() == 6);
  CHECK(has(file.oracles, Oracle{"GET /pets", 0, "size(response.items) <= input.limit", confirmed}));
  CHECK(has(file.oracles, Oracle{"GET /pets", 200, "response.total >= 0", trusted, "bound", 200, 5}));
  CHECK(write_oracle_file(file) == commented);

  std::ranges::find(file.oracles, trusted, &Oracle::state)->support = 499;
  CHECK(write_oracle_file(file) == commented);
  std::erase_if(file.oracles, [](const Oracle& oracle) { return oracle.state == rejected; });
  CHECK(contains(write_oracle_file(file), "# by chance\n"));
}

TEST_CASE("Any text in an oracle comes back from its file") {
  Random random(1);
  const std::u32string letters = U"'\"\\ #:{},-!&*|>\t\n\x01\x7f\u0085\u00a0\u2028\ufeffé😀a";
  for (int round = 0; round < 150; ++round) {
    std::string text;
    for (std::size_t left = random.below(8); left > 0; --left)
      append_character(text, letters[random.below(letters.size())]);
    const std::string expression = "response == " + json_text(text);
    const OracleFile file{
        .oracles = {{"GET /" + text, 0, expression, confirmed}, {"GET /" + text, 200, expression, trusted}}};
    const std::string written = write_oracle_file(file);
    CAPTURE(written);
    OracleFile again = *read_oracle_file("o.yaml", written);
    std::ranges::sort(again.oracles, {}, &Oracle::status);
    CHECK(again.oracles == file.oracles);
    CHECK(write_oracle_file(again) == written);
  }
}

TEST_CASE("A mistake in an oracle file is named by line and column") {
  for (const auto& [entry, part] : NamedValues{
           {"    - response.a = 1", "o.yaml:4:18: = stands where"},
           {"    - {trusted: '''é'' == respons'}", "o.yaml:4:27: nothing is named respons"},
           {"    - |\n      status > 1 &&\n        statis > 2", "o.yaml:6:9: nothing is named statis"},
           {"    - !response.a && response.b", "o.yaml:4:7: YAML gives a leading !"},
           {"    - trusted: !response.a && response.b", "single quotes"},
           {"    - response.a ? response.b : true", "single quotes"},
           {"    - \"a\" in response.tags", "single quotes"},
           {"    - {trustd: 'true'}", "did you mean trusted?"},
           {"    - {trusted: 'true', rejected: 'true'}", "two states"},
           {"    - 'true'\n    - {rejected: 'true'}", "both confirmed and rejected"},
           {"    ok:\n      - 'true'", "o.yaml:4:5: \"ok\" is not a status"},
           {"    200: status > 1", "must be a list"},
       }) {
    CAPTURE(entry, refusal_of(entry));
    CHECK(contains(refusal_of(entry), part));
  }
  CHECK(contains(read_oracle_file("o.yaml", "format: 2\nrules: []").problem().text(), "upgrade Unrest"));
  CHECK(contains(read_oracle_file("o.yaml", "openapi: 3.0.0").problem().text(), "not an oracle file"));
}

TEST_CASE("Mining again keeps verdicts and trust, and replaces candidates") {
  const std::vector known = {mined("a", rejected),  mined("b", confirmed), mined("c"),
                             mined("d", candidate), mined("e", candidate), mined("f")};
  CHECK(merge_mined(known, {mined("a"), mined("b", candidate), mined("c", candidate, 3),
                            mined("d", trusted, 50), mined("g")}) ==
        std::vector{mined("a", rejected), mined("b", confirmed), mined("c"), mined("d", trusted, 50),
                    mined("f"), mined("g")});
  CHECK(overlay_oracles({mined("a", rejected), mined("b"), mined("c", candidate)},
                        {mined("a", confirmed), mined("b", rejected), mined("c")}) ==
        std::vector{mined("a", rejected), mined("b", rejected), mined("c", candidate)});
}

TEST_CASE("A rejection outlives a new excuse, and a person's own candidate outlives mining") {
  const Oracle own{"GET /pets", 200, "response.mine > 0", candidate};
  const std::vector known = {mined("size(response.a) == 2", rejected), own};
  CHECK(merge_mined(known, {mined("response.a == \"N/A\" || size(response.a) == 2")}) == known);
}

TEST_CASE("One wrong value is one warning, and each oracle of a person's is its own error") {
  Operation operation;
  operation.name = "GET /pets";
  Enforcer enforcer({mined("response.a + response.b == 3"),
                     mined("response.a >= 0"),
                     mined("response.a in [1, 2]"),
                     mined("response.c == 1"),
                     mined("response.c > 5", confirmed),
                     mined("response.c > 6", confirmed),
                     mined("false", candidate),
                     mined("false", rejected),
                     mined("has(headers.etag)"),
                     {"GET /pets", 201, "false", confirmed},
                     {"GET /pets", 0, "response.misspelt > 0", confirmed}});
  const Call call{.operation = &operation,
                  .status = 200,
                  .headers = nullptr,
                  .response = {{"a", -1}, {"b", 2}, {"c", 0}}};
  const std::vector<Failure> failures = enforcer.judge(call);
  REQUIRE(failures.size() == 3);
  CHECK(failures[1].severity == Severity::error);
  CHECK(failures[2].severity == Severity::warning);
  CHECK(failures[2].message ==
        "in a 200, response.a is -1, expected >= 0; this breaks the trusted oracle response.a >= 0");
  REQUIRE(enforcer.notes().size() == 1);
  CHECK(contains(enforcer.notes()[0].message, "response.misspelt > 0 applied to no answer"));
}

}  // namespace unrest::oracle_file_test
