#include "oracle/checks/check.hpp"
#include "oracle/triage/fault_book.hpp"
#include "oracle/triage/shared_triggers.hpp"
#include "specs/api/api.hpp"
#include "test/support/rig.hpp"

// Which failures are one fault.
namespace unrest::causes_test {

using namespace test;

constexpr std::string_view kennel_paths = R"(
  /dogs:
    get:
      parameters: &search [{name: q, in: query, schema: {type: string}}]
      responses:
        200:
          description: All
          content: {application/json: {schema: {properties: {data: {items: {properties: {age: {type: integer}}}}}}}}
        400: {description: Refused}
    post: &create
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses: {200: {description: Made}}
  /dogs/{id}:
    get:
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses: &one
        200: {description: One, content: {application/json: {schema: {properties: {age: {type: integer}}}}}}
        400: {description: Refused}
  /cats:
    get: {parameters: *search, responses: *one}
    post: *create
  /cats/{id}:
    get: {parameters: [{name: id, in: path, required: true, schema: {type: integer}}], responses: *one})";

struct Kennel {
  // The id of the exchange's first failure.
  std::string id_of(const std::string& name, const std::string& target, const Response& response,
                    const char* sent = nullptr) {
    Request request{std::string(cut(name, " ").first), "http://api.test" + target};
    if (sent != nullptr)
      request = {request.method, request.url, {{"Content-Type", "application/json"}}, sent};
    std::size_t index = 0;
    while (api.operation(index)->name != name) ++index;
    const Operation& operation = *api.operation(index);
    const Verdict verdict = judge_request(operation, request, "http://api.test");
    const ParsedJson body = parse_json(response.body);
    const Observation seen{operation, request, verdict, response, body};
    std::vector<Failure> failures = checks.judge(seen).failures;
    triggers.attribute(seen, failures);
    return failures.empty() ? "" : fault_id(failures.front());
  }
  // A text that starts as markup or JSON is the whole body.
  std::string id_of_error(const std::string& kind, const std::string& text, const std::string& query = "") {
    const bool whole = text.starts_with('<') || text.starts_with('{');
    return id_of("GET /" + kind, "/" + kind + query,
                 whole ? Response{.status = 500, .body = text} : answer(500, {{"error", text}}));
  }

  Api api{*read_openapi_source("api.yaml", openapi(kennel_paths)), nullptr};
  CheckSet checks = *CheckSet::select({}, {});
  SharedTriggers triggers;
};

std::string traceback(const std::string& place, const std::string& exception) {
  return "Traceback (most recent call last):\n  File \"/srv/main.py\", line 3, in serve\n    route()\n  "
         "File " +
         place + "\n    work()\n" + exception + "\n";
}

TEST_CASE_METHOD(Kennel, "A crash that tells its cause is one fault, whatever the operation and the data") {
  const NamedValues alike = {
      {"pool exhausted after 30 ms at 2031-04-09T10:00:00Z",
       "pool exhausted after 7.5 ms at Fri, 25 Dec 2026 GMT"},
      {"row 0b9f6a2e-3c1d-4f5e-8a7b-1c2d3e4f5a6b is locked", "row deadbeefcafe is locked"},
      {"cannot list dogs: connection refused", "ListCats: query failed: connection refused"},
      {"invalid literal for int() with base 10: 'O'Brien'", "invalid literal for int() with base 10: ''"},
      {"'int' object has no attribute 'strip'", "'NoneType' object has no attribute 'strip'"},
      {"no tariff for owner: ada", "no tariff for owner: grace"},
      {"owner Ada Lovelace lacks a tariff", "owner Willow anchor 821 unrvgtzarqr lacks a tariff"},
      {"owner does not exist [id: 4, name: ada]", "owner does not exist [id: 0, name: ]"},
      {"disk full (request id: kaxoperi). See https://help.test/a", "disk full"},
      {R"({"title": "Internal Server Error", "code": "POOL_EXHAUSTED", "path": "/dogs"})", "POOL_EXHAUSTED"},
      {traceback("\"/a/db.py\", line 7, in load", "KeyError: 'age'"),
       traceback("\"/b/db.py\", line 9, in load", "KeyError: 'age'")},
  };
  for (const auto& [one, other] : alike) {
    INFO(one);
    CHECK(id_of_error("dogs", one) == id_of_error("cats", other));
  }
  CHECK(id_of_error("dogs", "sorting by weight is broken", "?q=weight") ==
        id_of_error("cats", "sorting by a, b: [c is broken", "?q=a,%20b:%20%5Bc"));
  CHECK(id_of_error("dogs", "dog cache is cold", "?q=dog") == id_of_error("dogs", "dog cache is cold"));
}

TEST_CASE_METHOD(Kennel, "Crashes of one operation that tell of different causes are different faults") {
  const std::vector<std::string> texts = {
      "Internal Server Error",
      "division by zero",
      "KeyError: 'age'",
      "KeyError: 'breed'",
      "'age'",
      "database error: timeout",
      "database error: deadlock",
      "UNIQUE constraint failed: dog.name",
      "UNIQUE constraint failed: dog.chip",
      "IllegalStateException",
      "数据库错误",
      "NullPointerException\n\tat kennel.Dogs.list(Dogs.java:41)",
      "NullPointerException\n\tat kennel.Dogs.count(Dogs.java:77)",
      traceback("\"db.py\", line 7, in load", "KeyError: 'age'"),
      traceback("\"db.py\", line 7, in save", "KeyError: 'age'"),
  };
  Texts ids;
  for (const std::string& text : texts) {
    INFO(text);
    CHECK(ids.insert(id_of_error("dogs", text)).second);
  }
}

TEST_CASE_METHOD(Kennel, "A crash that tells nothing is one fault an operation") {
  const std::string wordless = id_of("GET /dogs", "/dogs", answer(500));
  for (const char* text : {"Internal Server Error", "An unexpected error occurred (trace id 7f3a)",
                           "runtime error: invalid memory address or nil pointer dereference",
                           R"({"timestamp": "2031-04-09", "status": 500, "path": "/dogs"})"}) {
    INFO(text);
    CHECK(id_of_error("dogs", text, "?q=rex") == wordless);
  }
  for (const char* text :
       {"", "Internal Server Error", "boom", "Oops! Our hamsters fell asleep.", "服务器内部错误",
        "<html><title>Server Error - Happy Paws Kennel</title></html>"}) {
    INFO(text);
    CHECK(id_of_error("dogs", text) != id_of_error("cats", text));
  }
}

TEST_CASE_METHOD(Kennel, "A crash on what no operation gets to see is one fault") {
  id_of("POST /dogs", "/dogs", answer(200), "{}");
  id_of("POST /cats", "/cats", answer(200), "{}");
  const std::string unreadable = id_of("POST /dogs", "/dogs", answer(500), "{");
  CHECK(id_of("POST /cats", "/cats", answer(500, "Unterminated string starting at"), "{\"a") == unreadable);
  CHECK(id_of("POST /dogs", "/dogs", answer(500), "{}") != unreadable);

  id_of("GET /dogs/{id}", "/dogs/1", answer(404));
  id_of("GET /cats/{id}", "/cats/1", answer(404));
  CHECK(id_of("GET /dogs/{id}", "/dogs/x", answer(500)) == id_of("GET /cats/{id}", "/cats/1.5", answer(500)));
}

TEST_CASE_METHOD(Kennel, "An operation that crashes anyway blames a broken body only beyond chance") {
  const std::string anyway = id_of("POST /dogs", "/dogs", answer(500), "{}");
  CHECK(id_of("POST /dogs", "/dogs", answer(500), "{") == anyway);
  for (int request = 0; request < 60; ++request) id_of("POST /dogs", "/dogs", answer(200), "{}");
  id_of("POST /dogs", "/dogs", answer(500), "{");
  CHECK(id_of("POST /dogs", "/dogs", answer(500), "{") != anyway);
}

TEST_CASE_METHOD(Kennel, "Refusals are grouped by their reason, if they give one") {
  const auto refusal = [&](const char* kind, const char* text) {
    return id_of("GET /" + std::string(kind), "/" + std::string(kind), answer(400, {{"error", text}}));
  };
  CHECK(refusal("dogs", "Bad search term: too short") ==
        refusal("cats", "Bad search term: unbalanced quote"));
  CHECK(refusal("dogs", "Bad search term") != refusal("dogs", "owner lacks a licence"));
  CHECK(refusal("dogs", "[Name]: Required") == refusal("cats", "name is required"));
  CHECK(refusal("dogs", "Validation failed") != refusal("cats", "Validation failed"));
}

TEST_CASE_METHOD(Kennel, "One breach of the document is one fault in a list, an item and other operations") {
  const Response aged = answer(200, {{"age", "old"}});
  const std::string of_dog = id_of("GET /dogs/{id}", "/dogs/1", aged);
  CHECK(id_of("GET /dogs", "/dogs", answer(200, json(R"({"data": [{"age": "old"}]})"))) == of_dog);
  CHECK(id_of("GET /cats/{id}", "/cats/1", aged) != of_dog);
  CHECK(id_of("POST /dogs", "/dogs", answer(201), "{}") == id_of("POST /cats", "/cats", answer(201), "{}"));
  CHECK(id_of("POST /dogs", "/dogs", answer(418), "{}") == id_of("GET /cats", "/cats", answer(418)));
  CHECK(id_of("POST /dogs", "/dogs", answer(201), "{}") != id_of("GET /cats", "/cats", answer(201)));
}

}  // namespace unrest::causes_test
