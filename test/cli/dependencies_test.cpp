#include "core/http/url.hpp"
#include "test/support/rig.hpp"

// Declared rules between inputs, from the document to the report.
namespace unrest::cli_dependencies_test {

using namespace test;

constexpr const char* shop_rules = R"(
      x-dependencies:
        - IF radius THEN place;
        - ZeroOrOne(open, at);
        - low <= high;)";

std::string shops(const std::string& rules = shop_rules) {
  return openapi(R"(
  /shops:
    get:
      operationId: findShops
      parameters:
        - {name: place, in: query, schema: {enum: [north, south]}}
        - {name: radius, in: query, schema: {type: integer, minimum: 1, maximum: 50}}
        - {name: open, in: query, schema: {enum: [now]}}
        - {name: at, in: query, schema: {enum: [noon, night]}}
        - {name: low, in: query, schema: &price {type: integer, minimum: 0, maximum: 99}}
        - {name: high, in: query, schema: *price}
      responses: {204: {description: Done}, 400: {description: Refused}})" +
                 rules);
}

std::map<std::string, std::string> query_of(const std::string& url) {
  const NamedValues pairs = split_query(cut(url, "?").second);
  return {pairs.begin(), pairs.end()};
}

bool keeps_shop_rules(const std::string& url, bool checks_prices = true) {
  auto query = query_of(url);
  const bool priced = checks_prices && query.contains("low") && query.contains("high");
  return (!query.contains("radius") || query.contains("place")) &&
         !(query.contains("open") && query.contains("at")) &&
         (!priced || parse_integer(query["low"]) <= parse_integer(query["high"]));
}

HttpServer::Handler enforcing(bool checks_prices = true) {
  return [checks_prices](const Request& request) {
    return answer(request.method != "GET" ? 405 : keeps_shop_rules(request.url, checks_prices) ? 204 : 400);
  };
}

TEST_CASE("Positive mode keeps the rules, and still reaches the bounds of an input that needs a companion") {
  Rig rig(shops(), enforcing());
  const Run run = rig.fuzz("--mode positive --strategy boundary --max-requests 60");
  CHECK(run.checks().empty());
  Texts radii;
  for (const Request& request : rig.log()) {
    CHECK(keeps_shop_rules(request.url));
    radii.insert(query_of(request.url)["radius"]);
  }
  CHECK((radii.contains("1") && radii.contains("50")));
}

TEST_CASE("An API that enforces its rules has no fault") {
  Rig rig(shops(), enforcing());
  const Run run = rig.fuzz("--strategy constraint --max-requests 40");
  CHECK(run.status == 0);
  CHECK(run.checks().empty());
  CHECK(std::ranges::any_of(rig.log(), [](const Request& sent) { return !keeps_shop_rules(sent.url); }));
}

TEST_CASE("A rule that the API does not enforce is one warning") {
  Rig rig(shops(), enforcing(false));
  const Run run = rig.fuzz("--strategy constraint --max-requests 40");
  REQUIRE(run.report["faults"].size() == 1);
  const Json fault = run.fault("dependency_not_enforced");
  CHECK(fault["severity"] == "warning");
  CHECK(fault["message"] == "answered 204 although the request breaks the rule low <= high");
}

TEST_CASE("A rule that defaults would keep is not reported") {
  Rig rig(
      replace_all(shops("\n      x-dependencies: IF radius THEN place"), "south]", "south], default: north"));
  CHECK(
      rig.fuzz("--strategy constraint --checks dependency_not_enforced --max-requests 20").checks().empty());
  CHECK(
      std::ranges::any_of(rig.log(), [](const Request& sent) { return !keeps_shop_rules(sent.url, false); }));
}

TEST_CASE("A refusal is not blamed on the API when one of its rules could not be read") {
  Rig unruled(shops(""), enforcing());
  CHECK(unruled.fuzz("--mode positive --strategy random --max-requests 30").checks() ==
        Texts{"valid_refused"});
  Rig rig(shops("\n      x-dependencies: IF radius THEN plaice"), enforcing());
  const Run run = rig.fuzz("--mode positive --strategy random --max-requests 30");
  CHECK(run.reached("GET /shops"));
  CHECK(run.checks().empty());
  CHECK_THAT(json_text(run.report), Catch::Contains("did you mean place?"));
}

TEST_CASE("Generate keeps configured rules, and in negative mode breaks each") {
  Rig rig(shops("\n      x-dependencies: low <= high"));
  const std::string config =
      rig.configure("dependencies: {findShops: ['IF radius THEN place', 'ZeroOrOne(open, at)']}");
  const std::vector<Json> valid = rig.run("generate api.yaml --seed 1 --count 30 " + config).lines();
  CHECK(valid.size() == 30);
  for (const Json& line : valid) CHECK((line["valid"] == true && keeps_shop_rules(line["url"])));

  Texts reasons;
  for (const Json& line : rig.run("generate api.yaml --seed 1 --count 6 --mode negative " + config).lines())
    reasons.insert(text_member(line, "reason"));
  for (const std::string rule : {"low <= high", "IF radius THEN place", "ZeroOrOne(open, at)"})
    CHECK(reasons.contains("the request breaks the rule " + rule));
}

TEST_CASE("Under rules that conflict, generate says that its requests are invalid") {
  Rig rig(shops("\n      x-dependencies: Or(open, at); NOT Or(at, open)"));
  const std::vector<Json> lines = rig.run("generate api.yaml --seed 1 --count 3").lines();
  CHECK(lines.size() == 3);
  for (const Json& line : lines) CHECK(line["valid"] == false);
}

TEST_CASE("A fixed value is kept, and the other inputs make way for it") {
  Rig rig(shops());
  const std::string config = rig.configure("values: {open: now, low: 97}");
  for (const Json& line : rig.run("generate api.yaml --seed 1 --count 10 " + config).lines()) {
    CHECK(keeps_shop_rules(line["url"]));
    CHECK(query_of(line["url"])["low"] == "97");
  }
}

TEST_CASE("Configured rules that are out of place end the command") {
  Rig rig(shops(""));
  for (const auto& [settings, message] :
       NamedValues{{"dependencies: {GET /shop: [low <= high]}", "did you mean GET /shops?"},
                   {"dependencies: [low <= high]", "rules go under the name of their operation"}}) {
    const Run run = rig.run("inspect api.yaml " + rig.configure(settings));
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Catch::Contains("unrest.yaml:") && Catch::Contains(message));
  }
}

TEST_CASE("Inspect analyses the rules, with those of an overlay") {
  Rig rig(shops());
  rig.files.write("more.yaml", R"(overlay: 1.0.0
info: {title: Rules, version: '1'}
actions:
  - target: $.paths['/shops'].get
    update: {x-dependencies: ['Or(open, at)', 'IF at THEN radius > 50']})");
  const Json found =
      json(rig.run("inspect api.yaml --overlay more.yaml --json").out)["operations"][0]["dependencies"];
  CHECK(found["rules"].size() == 5);
  CHECK(found["consistent"] == true);
  CHECK(found["dead"] ==
        json(R"([{"name": "at", "pointer": "/query/at", "rules": ["IF at THEN radius > 50"]}])"));
  CHECK(found["false_optional"][0]["name"] == "open");

  const std::string config = rig.configure("dependencies: {GET /shops: NOT open}");
  const Run run = rig.run("inspect api.yaml --overlay more.yaml " + config);
  CHECK_THAT(run.out,
             Catch::Contains("GET /shops  inconsistent") && Catch::Contains("NOT open  unrest.yaml:"));
}

}  // namespace unrest::cli_dependencies_test
