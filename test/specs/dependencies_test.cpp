#include "core/text/text.hpp"
#include "test/specs/given_rules.hpp"
#include "test/support/catch.hpp"

namespace unrest::dependencies_test {

using namespace given;

TEST_CASE("Each form of rule holds of some requests and not of others") {
  struct Row {
    const char* rule;
    const char* kept;
    const char* broken;
  };
  const Row rows[] = {
      {"IF a THEN b;", "{b: x}", "{a: x}"},
      {"IF flag THEN b", "{}", "{flag: false}"},
      {"IF flag==false THEN b", "{}", "{flag: false}"},
      {"IF NOT kind=='x'|\"y\" THEN a", "{kind: y}", "{}"},
      {"IF a THEN kind!='x'|'y'", "{a: x, kind: z}", "{a: x}"},
      {"Or(a, b AND c)", "{b: x, c: x}", "{b: x}"},
      {"OnlyOne(a, b, c)", "{c: x}", "{a: x, c: x}"},
      {"ZeroOrOne(a, NOT b)", "{}", "{a: x}"},
      {"AllOrNone(a, b, c)", "{}", "{a: x, b: x}"},
      {"NOT Or(a, b)", "{c: x}", "{b: x}"},
      {"m <= n", "{m: 5}", "{m: 5, n: 4}"},
      {"IF a THEN m <= n", "{a: x, m: 5, n: 5}", "{a: x, m: 5}"},
      {"kind == 'x'|'y'", "{}", "{kind: z}"},
      {"m - n - r == 1", "{m: 6, n: 3, r: 2}", "{m: 6, n: 7, r: 2}"},
      {"m + n * r < 10", "{m: 3, n: 3, r: 2}", "{m: 4, n: 3, r: 2}"},
      {"(m + n) / r >= - 1.5", "{m: 1, n: 2, r: -2}", "{m: 1, n: 2, r: 0}"},
      {"r + s == 0.3", "{r: 0.1, s: 0.2}", "{r: 0.1, s: 0.21}"},
      {"IF r > 40.5 THEN a", "{r: 40.5}", "{r: 40.6}"},
      {"m != n", "{m: 9007199254740993, n: 9007199254740992}", "{m: 1, n: 1.0}"},
      {"IF a==0 THEN b", "{a: '1'}", "{a: '0'}"},
      {"from < to", "{from: '2030-01-01T12:00:00+02:00', to: '2030-01-01T11:00:00Z'}",
       "{from: '2030-01-01T10:00:00-02:00', to: '2030-01-01T11:00:00.5Z'}"},
      {"from == to", "{from: '2030-01-01T12:00:00+02:00', to: '2030-01-01T10:00:00Z'}",
       "{from: '2030-01-01T10:00:01Z', to: '2030-01-01T10:00:00Z'}"},
      {"day >= '2030-02-28'", "{day: '2030-03-01'}", "{day: '2029-12-31'}"},
      {"to - day <= 30", "{day: '2030-01-01', to: '2030-01-31T00:00:00Z'}",
       "{day: '2030-01-01', to: '2030-01-31T00:00:01Z'}"},
      {"a < b", "{a: '09:30', b: '10:00'}", "{a: '10', b: '9'}"},
      {"IF b THEN a LIKE 'h?l*o*o'", "{b: x, a: 'héllo, oo'}", "{b: x, a: hlo}"},
      {"IF b THEN tags LIKE '*,y*'", "{b: x, tags: [x, y]}", "{b: x, tags: [y, x]}"},
      {"IF a OR b AND c THEN flag", "{b: x}", "{a: x}"},
      {"IF [created[gt]] THEN created.lt /* or */ OR [$top] // why", "{created: {gt: 1, lt: 2}}",
       "{created: {gt: 1}}"},
      {"# why\nIF ^a=='it\\'s; #1' THEN\n [^b];", "{a: its}", "{a: \"it's; #1\"}"},
  };
  GivenOperation operation = with_rules("");
  for (const auto& [text, kept, broken] : rows) {
    INFO(text);
    const std::vector<Dependency> rules = *read_dependencies(text, *operation);
    REQUIRE(rules.size() == 1);
    CHECK(holds(rules[0], {{"query", yaml(kept)}}));
    CHECK_FALSE(holds(rules[0], {{"query", yaml(broken)}}));
  }
}

TEST_CASE("A mistake in a rule is told with its position") {
  const NamedValues rows = {
      {"IF a b", "at column 6 of `IF a b`, expected THEN, not \"b\""},
      {"IF a then b", "write THEN"},
      {"OnlyOnea, b);", "column 8 of `OnlyOnea, b)`, \"(\" is missing after OnlyOne; write OnlyOne(a, …)"},
      {"Or(a, b);\n  Or(a, (b);", "at line 2, column 12 of `Or(a, (b)`, the rule ends where it needs"},
      {"Or(a, b)\nOr(b, c)", "at line 2, column 1"},
      {"Or(a", "put each rule in quotes"},
      {"Or(a)", "at least two"},
      {"a OR b", "write Or(a, b)"},
      {"IF a='x' THEN b", "column 5 of `IF a='x' THEN b`, a comparison needs =="},
      {"IF a=='x THEN b", "no closing '"},
      {"IF a==‘x’ THEN b", "\"‘\" has no meaning"},
      {"IF [a THEN b", "no closing ]"},
      {"m + n", "needs a comparison"},
      {"m < (a AND b)", "this is a condition"},
      {"a < 'x'", "neither a number nor a date"},
      {"day > 2030-01-31", "a date needs quotes"},
      {"m < 1e999", "is not a number"},
      {"IF flags THEN b",
       "column 4 of `IF flags THEN b`, there is no input named \"flags\"; did you mean flag?"},
      {"IF a THEN owner.shares", "did you mean owner.share?"},
      {"IF X-Mode=='a' THEN b", "did you mean [X-Mode]?"},
      {"IF id THEN b", "write query.id or body.id"},
      {"Or(a, " + std::string(40, '(') + "b", "may nest 32 levels"},
      {"m" + replace_all(std::string(1100, '+'), "+", "+m") + "<1", "may have 2000 words"},
      {std::string(300'000, ' '), "limit of 256 KiB"},
  };
  GivenOperation operation = with_rules("");
  for (const auto& [text, message] : rows) {
    const auto rules = read_dependencies(text, *operation);
    REQUIRE_FALSE(rules);
    CHECK_THAT(rules.problem().text(), Catch::Contains(message));
  }
}

TEST_CASE("No jumble of words and signs breaks the reader of rules") {
  const std::vector<std::string> pieces = split(
      "IF THEN AND OR NOT LIKE Or OnlyOne ( ( ) ) , ; | + - * / == < a m [a] [ ' 'x' 1 true ^ /* \\ \xff",
      " ");
  GivenOperation operation = with_rules("");
  Random random(1);
  int read = 0;
  for (int i = 0; i < 1500; ++i) {
    std::string text;
    for (std::size_t length = 1 + random.below(6); length > 0; --length) text += random.pick(pieces) + " ";
    const auto rules = read_dependencies(text, *operation);
    if (!rules) continue;
    for (const Dependency& rule : *rules) {
      CHECK(holds(rule, {}) == holds(read_dependencies(rule.text, *operation)->at(0), {}));
      ++read;
    }
  }
  CHECK(read > 5);
}

TEST_CASE("Names and literals are written as a rule reads them") {
  GivenOperation operation = with_rules("");
  for (const auto& [pointer, name] : NamedValues{{"/query/a", "a"},
                                                 {"/query/$top", "[$top]"},
                                                 {"/header/X-Mode", "[X-Mode]"},
                                                 {"/query/created/gt", "[created[gt]]"},
                                                 {"/query/id", "query.id"},
                                                 {"/body/id", "body.id"},
                                                 {"/body/owner/share", "owner.share"},
                                                 {"/query/tags/0", ""}}) {
    CHECK(idl_name(*operation, pointer) == name);
    if (!name.empty()) CHECK(read_dependencies(name, *operation)->at(0).expression.input == pointer);
  }
  CHECK(*resolve_idl_name(*operation, "x-mode") == "/header/X-Mode");
  CHECK(*resolve_idl_name(*operation, "tags[]") == "/query/tags");
  for (const Json& value : yaml(R"(["a'b\\c\n", "", -5, 1.5e-20, 18446744073709551615, false])")) {
    const auto rules = read_dependencies("NOT a != " + idl_literal(value), *operation);
    CHECK(rules->at(0).expression.parts[0].parts[1].literal == value);
  }
}

TEST_CASE("A rule that cannot be read costs only itself") {
  Api api = document(R"(openapi: 3.0.3
paths:
  /p:
    get:
      parameters: [{name: a, in: query}, {name: b, in: query}]
      x-dependencies:
        - Or(a, b
        - IF a THEN b; ZeroOrOne(a, c);
        - IF a=='x: y' THEN b
        - IF a AND b OR NOT a THEN b
  /q:
    get:
      parameters: [{name: a, in: query}, {name: b, in: query}]
      x-dependencies: [IF a, THEN b;, IF a THEN b;])");
  CHECK(api.operation(0)->dependencies.size() == 2);
  CHECK_FALSE(api.operation(0)->dependencies_complete);
  CHECK(api.operation(1)->dependencies.size() == 1);
  CHECK(api.operation(1)->dependencies_complete);
  REQUIRE(api.problems().size() == 4);
  CHECK_THAT(api.problems()[0].text(), Catch::EndsWith("put it in quotes"));
  CHECK_THAT(api.problems()[1].text(),
             Catch::StartsWith("api.yaml:7:11: a rule of GET /p is left out: at column 8"));
  CHECK_THAT(api.problems()[3].text(), Catch::Contains("AND is read as binding tighter than OR"));
}

TEST_CASE("A parameter that the user sends with every request counts as present") {
  Api api = document(R"(openapi: 3.0.3
paths:
  /p:
    get:
      parameters: [{name: a, in: query}, {name: Key, in: header}]
      x-dependencies: ZeroOrOne(Key, a); IF a THEN Key=='x';)");
  api.supply(Location::header, "key");
  const Operation& operation = *api.operation(0);
  REQUIRE(operation.dependencies.size() == 1);
  CHECK(holds(operation.dependencies[0], {}));
  CHECK_FALSE(holds(operation.dependencies[0], yaml("{query: {a: x}}")));
  CHECK_FALSE(operation.dependencies_complete);
}

TEST_CASE("The verdict judges rules, and doubts what servers would judge differently") {
  GivenOperation operation =
      with_rules("IF a THEN b; m <= n; IF c THEN size; IF flag THEN note; b <= query.id");
  const auto judge = [&](const std::string& query, const std::string& body = "{}") {
    return operation.judge_values("{query: " + query + ", body: " + body + "}");
  };
  CHECK(judge("{a: x, b: x}").validity == Validity::valid);

  const Verdict broken = judge("{a: x}");
  CHECK(broken.validity == Validity::invalid);
  CHECK(broken.reason == "the request breaks the rule IF a THEN b");
  CHECK(broken.body == Validity::valid);
  CHECK((broken.sole_fault && !broken.tolerable));

  CHECK_FALSE(judge("{a: x, m: 2, n: 1}").sole_fault);
  CHECK_FALSE(judge("{a: x, kind: w}").breaks_dependency);
  CHECK(judge("{c: x}").tolerable);
  CHECK(judge("{a: ''}").validity == Validity::uncertain);
  CHECK(judge("{flag: true}", "{note: null}").validity == Validity::uncertain);
  CHECK(judge("{}", "{note: null}").validity == Validity::valid);
  CHECK(judge("{b: v2, id: v10}").validity == Validity::uncertain);

  Request repeated = operation.encode(yaml("{query: {m: 2, n: 1}, body: {}}"));
  repeated.url += "&n=3";
  CHECK(operation.judge(repeated).validity == Validity::uncertain);
}

}  // namespace unrest::dependencies_test
