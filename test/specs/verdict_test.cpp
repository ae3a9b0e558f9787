#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

namespace unrest::verdict_test {

using namespace given;

const std::string form_type = "application/x-www-form-urlencoded";

// "valid", "uncertain", "invalid", or "tolerable" for a request that sound servers let pass.
std::string word_for(const Verdict& verdict) {
  if (verdict.validity == Validity::invalid) return verdict.tolerable ? "tolerable" : "invalid";
  return verdict.validity == Validity::valid ? "valid" : "uncertain";
}

Verdict of_target(GivenOperation& operation, const std::string& target) {
  return operation.judge({"GET", base_url + target});
}

Verdict of_body(GivenOperation& operation, const std::string& bytes,
                const std::string& type = "application/json") {
  return operation.judge({"POST", base_url + "/p", {{"Content-Type", type}}, bytes});
}

TEST_CASE("A broken rule is named with its input") {
  auto operation =
      with_parameters("{name: limit, in: query, required: true, schema: {type: integer, minimum: 1}}");
  CHECK(word_for(of_target(operation, "/p?limit=1")) == "valid");
  const Verdict zero = of_target(operation, "/p?limit=0");
  CHECK(word_for(zero) == "invalid");
  CHECK(zero.reason == "query parameter limit is 0, below the minimum of 1");
  CHECK(zero.pointer == "/query/limit");
  CHECK(zero.rule == of_target(operation, "/p?limit=-7").rule);
  CHECK(zero.rule != of_target(operation, "/p").rule);
  CHECK(of_target(operation, "/p").reason == "query parameter limit is required but missing");
}

TEST_CASE("The bytes are judged and not the value that was meant") {
  auto operation = with_parameters(
      "{name: s, in: query, schema: {type: string}}, {name: n, in: query, schema: {type: integer}}");
  CHECK(word_for(operation.judge_values("{query: {s: 5, n: '5'}}")) == "valid");
  CHECK(word_for(operation.judge_values("{query: {n: five}}")) == "invalid");
}

TEST_CASE("A spelling that common frameworks forgive is uncertain") {
  auto operation = with_parameters(
      "{name: b, in: query, schema: {type: boolean}}, {name: n, in: query, schema: {type: integer}}, {name: "
      "e, in: query, schema: {enum: [asc]}}");
  for (const std::string query :
       {"b=1", "b=True", "b=yes", "n=", "n=%2B5", "n=05", "n=1&n=2", "e=ASC", "other=1"}) {
    INFO(query);
    CHECK(word_for(of_target(operation, "/p?" + query)) == "uncertain");
  }
  for (const std::string query : {"b=maybe", "n=1.5", "e=up", "b=1&e=up"}) {
    INFO(query);
    CHECK(word_for(of_target(operation, "/p?" + query)) == "invalid");
  }
  auto text = with_body("text/plain", "{type: integer}");
  CHECK(word_for(of_body(text, "5\n", "text/plain")) == "uncertain");
  CHECK(word_for(of_body(text, "five", "text/plain")) == "invalid");
}

TEST_CASE("What sound servers convert or fill in is tolerable") {
  auto operation =
      with_body("application/json",
                "{required: [n, d], properties: {n: {type: integer}, s: {type: string}, d: {default: 1}}}");
  CHECK(word_for(of_body(operation, R"({"n": 1, "d": 1})")) == "valid");
  CHECK(word_for(of_body(operation, R"({"n": 1})")) == "tolerable");
  CHECK(word_for(of_body(operation, R"({"n": "1", "d": 1, "s": null})")) == "tolerable");
  CHECK(word_for(of_body(operation, R"({"n": "one", "s": null})")) == "invalid");
  CHECK(word_for(of_body(operation, R"({"d": 1})")) == "invalid");
}

TEST_CASE("A missing list is tolerable where an empty one leaves nothing on the wire") {
  const std::string schema = "{required: [tags, n], properties: {tags: {type: array}, n: {type: integer}}}";
  for (const std::string& type :
       {form_type, std::string("multipart/form-data"), std::string("application/xml")}) {
    auto operation = with_body(type, schema);
    CHECK(word_for(operation.judge_values("{body: {tags: [], n: 1}}")) == "tolerable");
    CHECK(word_for(operation.judge_values("{body: {tags: [a]}}")) == "invalid");
  }
  CHECK(word_for(with_body("application/json", schema).judge_values("{body: {n: 1}}")) == "invalid");
}

TEST_CASE("The envelope of a body is judged too") {
  auto operation = with_body("application/json", "{required: [n]}");
  CHECK(of_body(operation, R"({"n": )").reason == "the body is not well-formed application/json");
  CHECK(of_body(operation, R"({"n": )").body == Validity::invalid);
  CHECK(word_for(of_body(operation, R"({"n": 1})", "Application/JSON; charset=utf-8")) == "valid");
  CHECK(word_for(of_body(operation, R"({"n": 1})", "text/plain")) == "tolerable");
  CHECK(word_for(of_body(operation, R"({"n": 1e400})")) == "uncertain");
  CHECK(word_for(of_body(operation, "")) == "uncertain");
  CHECK(operation.judge_values("{}").reason == "the body is required but missing");
}

TEST_CASE("The body of a GET can be valid but never invalid") {
  GivenOperation operation(
      "get", "/p", "{requestBody: {required: true, content: {application/json: {schema: {required: [q]}}}}}");
  CHECK(word_for(operation.judge_values("{body: {q: 1}}")) == "valid");
  CHECK(operation.judge_values("{body: {q: 1}}").exotic);
  CHECK(word_for(operation.judge_values("{body: {}}")) == "uncertain");
  CHECK(word_for(operation.judge_values("{}")) == "uncertain");
}

TEST_CASE("A path that a router may send elsewhere may miss") {
  Api api = document(R"(openapi: 3.0.3
paths:
  /pets/mine: {get: {}}
  /pets/{name}: {get: {parameters: [{name: name, in: path, schema: {type: string, maxLength: 5}}]}})");
  const auto judged = [&](const std::string& name) {
    return judge_request(*api.operation(1), {"GET", base_url + "/pets/" + name}, base_url);
  };
  CHECK_FALSE(judged("rex").may_miss);
  for (const std::string name : {"mine", "", "%2E%2E", "a%2Fb", "a/b", "%00", "toolong"}) {
    INFO(name);
    CHECK(judged(name).may_miss);
  }
  CHECK(word_for(judged("mine")) == "uncertain");
  CHECK(word_for(judged("a%2Fb")) == "valid");
}

TEST_CASE("A path value that the enum lists is not taken for another path") {
  Api api = document(R"(openapi: 3.0.3
paths:
  /lists: {get: {}}
  /{kind}/fields: {get: {parameters: [{name: kind, in: path, schema: {enum: [lists]}}]}})");
  CHECK(word_for(judge_request(*api.operation(1), {"GET", base_url + "/lists/fields"}, base_url)) == "valid");
}

TEST_CASE("A valid request that a sound server may refuse is exotic") {
  auto operation = with_body("application/json", "{type: object}");
  CHECK_FALSE(of_body(operation, R"({"s": "é", "n": 1000000})").exotic);
  CHECK(of_body(operation, R"({"s": "a\u0000"})").exotic);
  CHECK(of_body(operation, R"({"n": [2147483648]})").exotic);
}

TEST_CASE("A parameter that servers read in different ways is held to no oracle") {
  auto operation = with_parameters("{name: status, in: query, schema: {type: string}}");
  CHECK_FALSE(operation.judge({"GET", base_url + "/p?status=new"}).exotic);
  CHECK(operation.judge({"GET", base_url + "/p?status=new&status=new"}).exotic);
}

}  // namespace unrest::verdict_test
