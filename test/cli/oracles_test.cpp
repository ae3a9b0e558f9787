#include <fmt/format.h>

#include "core/http/url.hpp"
#include "test/oracle/expression_cases.hpp"
#include "test/support/rig.hpp"

namespace unrest::oracles_test {

using namespace test;

const char* const echo_paths = R"(
  /items:
    get:
      parameters: [{name: page, in: query, required: true, schema: {type: integer, minimum: 1, maximum: 5000}}]
      responses:
        "200": {description: ok, content: {application/json: {schema: {type: object}}}}
        "400": {description: bad}
)";

// Echoes the page, and the caller's key; `skew` is the bug.
HttpServer::Handler pager(const int& skew) {
  return [&skew](const Request& request) {
    const std::int64_t page = parse_integer(cut(request.url, "page=").second).value_or(0);
    if (page < 1 || page > 5000) return answer(400);
    return answer(200, {{"page", page + skew}, {"caller", request.headers.get("X-Key")}});
  };
}

Json har_entry(const std::string& target, const Json& body) {
  const Json key = {{"name", "Authorization"}, {"value", "Bearer recorded-secret-1"}};
  return {
      {"request", {{"method", "GET"}, {"url", "http://shop.test" + target}, {"headers", Json::array({key})}}},
      {"response",
       {{"status", 200},
        {"headers", Json::array({{{"name", "Content-Type"}, {"value", "application/json"}}})},
        {"content", {{"mimeType", "application/json"}, {"text", json_text(body)}}}}}};
}

// Its first record is no operation's, and record `wrong` has the bug.
std::string recording(int wrong = -1) {
  Json entries = Json::array({har_entry("/favicon.ico", {})});
  for (int page = 1; page <= 60; ++page)
    entries.push_back(
        har_entry(fmt::format("/items?page={}", page),
                  {{"page", page == wrong ? page + 1 : page}, {"caller", "recorded-secret-1"}}));
  return json_text({{"log", {{"entries", entries}}}});
}

std::string echo_id(Rig& rig, const std::string& source) {
  const Json listed = json(rig.run("oracles list --json --state trusted " + source).out);
  for (const Json& oracle : listed["oracles"]) {
    if (contains(text_member(oracle, "expression"), "input.page")) return oracle["id"];
  }
  return "none";
}

TEST_CASE("A browser's visit to a page is not taken for a call to the API") {
  Json page = har_entry("/items?page=2", {});
  page["response"]["headers"][0]["value"] = page["response"]["content"]["mimeType"] = "text/html";
  Rig rig(openapi(echo_paths));
  for (const std::string accept : {"text/html,*/*", "application/json"}) {
    page["request"]["headers"][0] = {{"name", "Accept"}, {"value", accept}};
    rig.files.write("site.har",
                    json_text({{"log", {{"entries", {har_entry("/items?page=1", Json::object()), page}}}}}));
    CHECK(rig.run("check api.yaml site.har").status == (accept == "application/json" ? 1 : 0));
  }
}

TEST_CASE("Tokens in a list are kept out of the store, and their masks convict nobody") {
  const std::string document =
      replace_all(echo_paths, "{type: object}", "{properties: {tokens: {items: {pattern: '^[a-z]+$'}}}}");
  Rig rig(openapi(document), always(answer(200, {{"tokens", {"freshlyissued"}}})));
  rig.fuzz("--mode positive --max-requests 10 --store s.db");
  CHECK(rig.shell("cat s.db* | grep -c freshlyissued").status == 1);
  CHECK(rig.run("check api.yaml s.db").status == 0);
}

TEST_CASE("The challenge strategy breaks what only mirrors the usual inputs") {
  Rig rig(openapi(R"(
  /labels:
    get:
      parameters: [{name: word, in: query, required: true, schema: {type: string}}]
      responses: {default: {description: ok, content: {application/json: {schema: {type: object}}}}})"),
          [](const Request& request) {
            const std::string word = decode_query_text(cut(request.url, "word=").second);
            return answer(
                200, {{"word", word}, {"label", word.size() > 1 && word.back() == ' ' ? word + "!" : word}});
          });
  const Run run = rig.fuzz("--strategy challenge --max-requests 200 --store none");
  std::map<std::string, Json> by_field;
  for (const Json& oracle : run.report["invariants"]) {
    for (const char* field : {"response.word == input.word", "response.label == input.word"}) {
      if (contains(text_member(oracle, "expression"), field)) by_field[field] = oracle;
    }
  }
  CHECK_FALSE(by_field.contains("response.label == input.word"));
  CHECK(by_field["response.word == input.word"]["state"] == "trusted");
  CHECK(by_field["response.word == input.word"]["challenges"] > 0);
}

TEST_CASE("Oracles mined from a recording convict another, by their state") {
  Rig rig(openapi(echo_paths));
  rig.files.write("good.har", recording());
  rig.files.write("bad.har", recording(7));
  REQUIRE(rig.shell("gzip good.har && gzip -k api.yaml").status == 0);
  const std::string mine = "mine api.yaml.gz good.har.gz -o o.yaml";
  const std::string check = "check api.yaml good.har.gz bad.har --oracles o.yaml --report json=report.json";
  CHECK(contains(rig.run(mine).out, "1 matched no operation, such as GET /favicon.ico"));
  CHECK_FALSE(contains(rig.files.read("o.yaml"), "recorded-secret"));

  const Run warned = rig.run(check);
  const std::string id = echo_id(rig, "o.yaml");
  CHECK(warned.status == 0);
  CHECK(warned.report["failed_exchanges"] == 1);
  CHECK(warned.report["failed_records"] == Json::array({68}));
  CHECK(warned.fault("invariant")["id"] == id);
  CHECK(contains(warned.out, "response.page is 8, expected 7 (input.page)"));
  CHECK_FALSE(contains(warned.out + json_text(warned.report), "recorded-secret"));
  CHECK(rig.run(check + " --fail-on warning").status == 1);

  CHECK(rig.run("oracles confirm --oracles o.yaml " + id).status == 0);
  const std::string reviewed = rig.files.read("o.yaml");
  CHECK(rig.run(mine).status == 0);
  CHECK(rig.files.read("o.yaml") == reviewed);
  CHECK(contains(rig.run("mine api.yaml bad.har -o o.yaml").out, "is yours and stays"));
  CHECK(rig.run(check).status == 1);
  CHECK(rig.run(check + " --exclude-checks invariant").checks().empty());
  CHECK(rig.run("oracles reject o.yaml --state confirmed,trusted").status == 0);
  CHECK(rig.run(check).checks().empty());
  CHECK(rig.shell("test -e .unrest").status == 1);
}

TEST_CASE("Bad traffic, oracles and ids are refused, and no file is lost") {
  Rig rig(openapi(echo_paths));
  rig.files.write("t.har", recording());
  rig.files.write("other.har", json_text({{"log", {{"entries", Json::array({har_entry("/else", {})})}}}}));
  rig.files.write("o.yaml", "format: 1\noracles:\n  GET /item:\n    - status == 200\n");
  rig.files.write("empty.yaml", "");
  rig.shell("gzip -c t.har | head -c 300 > cut.gz");
  for (const auto& [command, part] : NamedValues{
           {"mine api.yaml t.har", "pass -o"},
           {"mine api.yaml -o new.yaml", "no traffic was given"},
           {"mine api.yaml t.har -o api.yaml", "not an oracle file"},
           {"mine api.yaml cut.gz -o new.yaml", "incomplete"},
           {"check api.yaml other.har", "no record matches"},
           {"check api.yaml t.har --oracles o.yaml",
            "o.yaml:3:3: the document has no operation named \"GET /item\"; did you mean GET /items?"},
           {"check api.yaml t.har --report json=t.har", "would replace"},
           {"check api.yaml t.har --oracles empty.yaml", "empty.yaml"},
           {"oracles confirm o.yaml", "no oracle was named"},
           {"oracles reject o.yaml 0123abcd", "no oracle has the id"},
           {"oracles list", "there is no store"},
       }) {
    const Run run = rig.run(command);
    CAPTURE(command, run.err);
    CHECK(run.status == 2);
    CHECK(contains(run.err, part));
  }
  CHECK(rig.files.read("api.yaml") == openapi(echo_paths));
  CHECK(rig.shell("test -e new.yaml").status == 1);
}

TEST_CASE("What one run of fuzz trusts is enforced in the next, until a person rejects it") {
  int skew = 0;
  Rig rig(openapi(echo_paths), pager(skew));
  const std::string flags = "--store s.db -c invariant -H 'X-Key: secret-key-123' --max-requests 250 ";
  const Run first = rig.fuzz(flags + "--report oracles=o.yaml");
  CHECK(first.checks().empty());
  CHECK(contains(first.out, "commit o.yaml"));
  CHECK(rig.shell("grep -q secret-key s.db o.yaml report.json").status == 1);
  CHECK(contains(rig.run("check api.yaml s.db --oracles o.yaml -c invariant").out, "No faults"));

  rig.take_log();
  skew = 1;
  const Run second = rig.fuzz(flags);
  CHECK(contains(second.out, "carried over"));
  CHECK(second.fault("invariant")["severity"] == "warning");
  CHECK(contains(text_member(second.fault("invariant"), "curl"), "/items?page="));
  CHECK(rig.run("oracles reject --store s.db --operation 'GET /items'").status == 0);
  CHECK(rig.fuzz(flags + "--oracles o.yaml").checks().empty());
}

TEST_CASE("A hand-written oracle fails fuzz, but not for a request that is invalid") {
  Rig rig(openapi(echo_paths), always(answer(200, {{"page", 1}})));
  const auto with_oracle = [&](const std::string& expression) {
    rig.files.write("o.yaml", "format: 1\noracles:\n  GET /items:\n    - " + expression + "\n");
    return rig.fuzz("-c invariant " + rig.configure("oracles: o.yaml"));
  };
  CHECK(with_oracle("response.page == input.page").status == 1);
  CHECK(with_oracle("has(input.page) && input.page >= 1").status == 0);
  CHECK(contains(with_oracle("response.pgae == 1").out, "applied to no answer"));
}

TEST_CASE("A broken oracle is replayed by that oracle") {
  int skew = 1;
  Rig rig(openapi(echo_paths), pager(skew));
  rig.files.write("o.yaml", "format: 1\noracles:\n  GET /items:\n    - response.page == input.page\n");
  CHECK(rig.fuzz("-c invariant --oracles o.yaml").status == 1);
  CHECK(rig.run("replay --oracles o.yaml").status == 1);
  skew = 0;
  const Run mended = rig.run("replay --oracles o.yaml");
  CHECK(mended.status == 0);
  CHECK(contains(mended.out, "fixed"));
}

// The parts of Postman's sandbox that the script uses.
const char* const postman_stand_in = R"(
  const collection = JSON.parse(require("fs").readFileSync("c.json"));
  const list = (pairs) => ({ all: () => pairs.map(([key, value]) => ({ key, value })) });
  const test = (name, check) => {
    try { check(); console.log(name.slice(0, 8), "PASSED"); } catch (error) { console.log(name.slice(0, 8), "FAILED"); }
  };
  test.skip = (name) => console.log(name.slice(0, 8), "SKIPPED");
  const url = collection.item[0].request.url.replace("{{baseUrl}}", process.env.URL);
  const answer = require("fs").readFileSync("answer.json", "utf8");
  new Function("pm", collection.event[1].script.exec.join("\n"))({
    test, variables: { get: () => process.env.URL }, request: { method: "GET", url, headers: list([]) },
    response: { code: 200, headers: list([["ETag", "abc"]]), text: () => answer } });
)";

TEST_CASE("Exported assertions agree with the evaluator when node and pytest run them") {
  Response served = answer(200, json(answer_for_cases));
  served.headers.add("ETag", "abc");
  Rig rig(openapi(R"(
  /pets/{id}:
    get:
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: deep, in: query, schema: {type: boolean}}
      responses: {"200": {description: ok}}
)"),
          always(served));
  Json file = {{"format", 1}};
  for (const ExpressionCase& row : expression_cases) file["oracles"]["GET /pets/{id}"].push_back(row.text);
  rig.files.write("o.json", json_text(file));
  rig.files.write(
      "t.har",
      json_text(
          {{"log", {{"entries", Json::array({har_entry("/pets/7?limit=2&tags=a&tags=b&deep=true", {})})}}}}));
  rig.files.write("answer.json", served.body);
  rig.files.write("run.js", postman_stand_in);
  const Run run = rig.run(
      "check api.yaml t.har --oracles o.json --report json=report.json --report postman=c.json --report "
      "pytest=test_o.py");
  REQUIRE(run.report["invariants"].size() == std::size(expression_cases));
  CHECK(rig.shell("grep -q recorded-secret c.json test_o.py").status == 1);

  for (const auto& [probe, command] :
       NamedValues{{"node --version", "node run.js"},
                   {"python3 -m pytest --version",
                    "env UNREST_URL=$URL UNREST_AUTHORIZATION=x python3 -m pytest -v --tb=no test_o.py"}}) {
    if (rig.shell(probe).status != 0) {
      WARN("skipped, since this fails: " << probe);
      continue;
    }
    const Ended ended = rig.shell(command);
    const std::string out = replace_all(ended.out, "]", "");
    for (std::size_t index = 0; index < std::size(expression_cases); ++index) {
      const auto& [text, truth] = expression_cases[index];
      CAPTURE(command, text, ended.err);
      const char* outcome = truth == Truth::holds    ? " PASSED"
                            : truth == Truth::broken ? " FAILED"
                                                     : " SKIPPED";
      CHECK(contains(out, text_member(run.report["invariants"][index], "id") + outcome));
    }
  }
}

}  // namespace unrest::oracles_test
