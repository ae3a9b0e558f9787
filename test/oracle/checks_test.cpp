#include "core/text/text.hpp"
#include "oracle/checks/access.hpp"
#include "oracle/checks/check.hpp"
#include "oracle/checks/lifecycle.hpp"
#include "specs/api/api.hpp"
#include "test/support/rig.hpp"

namespace unrest::checks_test {

using namespace test;
using namespace std::chrono_literals;

constexpr std::string_view lamp_paths = R"(
  /lamps:
    get:
      security: [key: []]
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1}}
        - {name: q, in: query, schema: {type: string, format: text}}
        - {name: when, in: query, schema: {type: string, format: cron, example: daily}}
      responses:
        200:
          description: One
          content:
            application/json:
              schema:
                type: object
                required: [watts]
                properties: {watts: {type: integer}, pin: {type: string, writeOnly: true}}
        207:
          description: Marked up
          content:
            application/xml:
              schema:
                xml: {name: lamp}
                required: [watts, lit]
                properties:
                  watts: {type: integer, maximum: 100}
                  lit: {type: boolean, xml: {attribute: true}}
                  made: {type: string, format: date-time}
                  tint: {type: array, items: {enum: [red, blue]}}
        202: {description: Later}
        204:
          description: Counted
          headers:
            X-Count: {required: true, schema: {type: integer}}
            X-Hint: {schema: {type: string}}
        400: {description: Refused}
    put:
      responses: {200: {description: Open to all}}
components: {securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}})";

const Response lamp = answer(200, {{"watts", 40}});

Response typed(int status, const std::string& type, std::string body) {
  return {.status = status, .headers = {{"Content-Type", type}}, .body = std::move(body)};
}

// Each failure as its check's name, with a "?" after a warning's.
std::string verdict_of(const std::optional<Failure>& failure) {
  return !failure ? "" : failure->check + (failure->severity == Severity::warning ? "?" : "");
}

struct Lamps {
  std::string judge(const Response& response, const std::string& query = "") const {
    const Request request{"GET", "http://api.test/lamps" + query};
    const Verdict verdict = judge_request(reader, request, "http://api.test");
    const ParsedJson body =
        contains(response.headers.get("Content-Type"), "json") ? parse_json(response.body) : ParsedJson{};
    std::vector<std::string> verdicts;
    for (const Failure& failure :
         checks.judge({reader, request, verdict, response, body, guessed, time_limit}).failures)
      verdicts.push_back(verdict_of(failure));
    return join(verdicts, " ");
  }

  // `after` is what was read back; the write's own answer repeats `sent` if it `echoes`.
  std::string judge(std::optional<Failure> (*check)(const Change&), int status, const char* before,
                    const char* sent, const char* after, bool echoes = true) const {
    return verdict_of(
        check({writer, reader, json(sent), status, echoes ? json(sent) : Json(), json(before), json(after)}));
  }

  Api api{*read_openapi_source("api.yaml", openapi(lamp_paths)), nullptr};
  const Operation& reader = *api.operation(0);
  const Operation& writer = *api.operation(1);
  CheckSet checks = *CheckSet::select({}, {});
  bool guessed = false;
  std::optional<Duration> time_limit;
};

TEST_CASE_METHOD(Lamps, "A 5xx is one fault unless a front end gave it to an oversized request") {
  CHECK(judge(lamp).empty());
  CHECK(judge(typed(500, "text/html", "<h1>Oops")) == "server_error");
  CHECK(judge(answer(500), "?limit=0") == "server_error");
  CHECK(judge(answer(502), "?q=" + std::string(9000, 'a')).empty());
}

TEST_CASE_METHOD(Lamps, "Refusing a request as too large or too frequent is never a fault") {
  for (const int status : {413, 414, 429, 431})
    CHECK(judge(typed(status, "application/json", "<html>")).empty());
}

TEST_CASE_METHOD(Lamps, "Silence is a fault unless we or the size of the request caused it") {
  for (const Trouble trouble : {Trouble::timeout, Trouble::closed, Trouble::malformed}) {
    CHECK(judge({.trouble = trouble}) == "no_answer");
    CHECK(judge({.trouble = trouble}, "?q=" + std::string(9000, 'a')).empty());
  }
  for (const Trouble trouble : {Trouble::unreachable, Trouble::cancelled, Trouble::too_large})
    CHECK(judge({.trouble = trouble}).empty());
}

TEST_CASE_METHOD(Lamps, "A stack trace is a fault in an error but not as data") {
  for (const char* trace :
       {"Traceback (most recent call last):\n  File \"app.py\", line 7", "\tat shop.Lamp.get(Lamp.java:41)",
        "goroutine 9 [running]:\n\t/src/lamp.go:12", "TypeError\n    at get (/src/lamp.js:3:9)"}) {
    INFO(trace);
    CHECK(judge(answer(400, {{"error", trace}}), "?limit=0") == "stack_trace");
    CHECK(judge(answer(200, {{"watts", 1}, {"log", trace}})).empty());
  }
  CHECK(judge(answer(400, {{"error", "look at Lamp.java: it says why"}}), "?limit=0").empty());
}

TEST_CASE_METHOD(Lamps, "An answer is slow only past a limit that was set") {
  CHECK(judge({.status = 202, .elapsed = 1h}).empty());
  time_limit = 500ms;
  CHECK(judge({.status = 202, .elapsed = 500ms}).empty());
  CHECK(judge({.status = 202, .elapsed = 501ms}) == "slow_answer");
}

TEST_CASE_METHOD(Lamps, "An unlisted status is a fault unless our own request provoked it") {
  CHECK(judge(answer(201)) == "undocumented_status");
  CHECK(judge(answer(404)) == "undocumented_status?");
  CHECK(judge(answer(404), "?limit=0").empty());
  CHECK(judge(answer(401)).empty());
  guessed = true;
  CHECK(judge(answer(404)).empty());
  CHECK(judge(answer(418)) == "undocumented_status");
}

TEST_CASE_METHOD(Lamps, "A media type is compared without its case and parameters") {
  CHECK(judge(typed(200, "text/html", "<p>")) == "content_type");
  CHECK(judge(typed(200, "Application/json; charset=utf-8", lamp.body)).empty());
}

TEST_CASE_METHOD(Lamps, "A required header must be there and fit its schema") {
  CHECK(judge(answer(204)) == "response_headers");
  CHECK(judge({.status = 204, .headers = {{"X-Count", "many"}}}) == "response_headers");
  CHECK(judge({.status = 204, .headers = {{"x-count", "3"}}}).empty());
}

TEST_CASE_METHOD(Lamps, "A body must parse but may be deeper than we read") {
  CHECK(judge(typed(200, "application/json", R"({"watts": 4)")) == "unparsable_body");
  CHECK(judge(typed(200, "application/json", "")) == "unparsable_body");
  CHECK(judge(typed(202, "application/xml", "<a><b></a>")) == "unparsable_body");
  CHECK(judge(typed(202, "application/xml", "<a><b/></a>")).empty());
  CHECK(judge(typed(200, "application/json", std::string(300, '[') + std::string(300, ']'))).empty());
}

TEST_CASE_METHOD(Lamps, "A body must fit its schema but may hold more") {
  CHECK(judge(answer(200, {{"watts", "40"}})) == "response_schema");
  CHECK(judge(answer(200, Json::object())) == "response_schema");
  CHECK(judge(answer(200, {{"watts", 40.0}, {"shade", "red"}})).empty());
}

TEST_CASE_METHOD(Lamps, "An XML body is held to its values and not to its structure") {
  for (const char* wrong : {"<lamp><watts>many</watts></lamp>", "<lamp><watts>101</watts></lamp>",
                            "<lamp lit='dim'/>", "<lamp><tint>red</tint><tint>green</tint></lamp>"})
    CHECK(judge(typed(207, "application/xml", wrong)) == "response_schema");
  for (const char* right : {"<lamp lit='1'><watts>\n 040 </watts><made>today</made></lamp>",
                            "<lamp><watts/></lamp>", "<lamp><tint><tint>red</tint></tint></lamp>",
                            "<lamp><tint>red blue</tint></lamp>", "<reply><watts>many</watts></reply>"})
    CHECK(judge(typed(207, "application/xml", right)).empty());
}

TEST_CASE_METHOD(Lamps, "A write-only field may be shown only blanked") {
  CHECK(judge(answer(200, {{"watts", 1}, {"pin", "4471"}})) == "write_only_exposed");
  CHECK(judge(answer(200, {{"watts", 1}, {"pin", "****"}})).empty());
}

TEST_CASE_METHOD(Lamps, "An invalid request must not succeed but may be queued") {
  CHECK(judge(lamp, "?limit=0") == "invalid_accepted");
  CHECK(judge(lamp, "?limit=few") == "invalid_accepted");
  CHECK(judge(lamp, "?limit=1&unknown=1").empty());
  CHECK(judge(answer(202), "?limit=0").empty());
  CHECK(judge(answer(400), "?limit=0").empty());
}

TEST_CASE_METHOD(Lamps, "Refusing a valid request is a warning only if it was ordinary and is blamed") {
  checks = *CheckSet::select({"positive_data_acceptance"}, {});
  for (const int status : {400, 415, 422}) CHECK(judge(answer(status), "?limit=1") == "valid_refused?");
  for (const int status : {401, 403, 404, 409, 429}) CHECK(judge(answer(status), "?limit=1").empty());
  CHECK(judge({422, {}, "the user still has repositories"}, "?limit=1").empty());
  CHECK(judge(answer(400), "?q=%00").empty());
  CHECK(judge(answer(400), "?when=often").empty());
  CHECK(judge(answer(400), "?when=daily&q=any") == "valid_refused?");
  guessed = true;
  CHECK(judge(answer(400), "?limit=1").empty());
}

TEST_CASE_METHOD(Lamps, "An undeclared method is a warning unless it is refused or gets a web page") {
  CHECK(verdict_of(judge_undeclared_method(reader, "PATCH", lamp)) == "undeclared_method?");
  CHECK_FALSE(judge_undeclared_method(reader, "PATCH", answer(405)));
  CHECK_FALSE(judge_undeclared_method(reader, "PATCH", typed(200, "text/html", "<p>")));
}

TEST_CASE_METHOD(Lamps, "Credentials are not enforced only if a secured operation is really served") {
  CHECK(verdict_of(judge_unauthenticated(reader, false, lamp)) == "auth_not_enforced");
  CHECK(verdict_of(judge_unauthenticated(reader, true, lamp)) == "auth_not_enforced");
  CHECK_FALSE(judge_unauthenticated(writer, false, lamp));
  for (const Response& response : {answer(401), answer(302), typed(200, "text/html", "<form>")})
    CHECK_FALSE(judge_unauthenticated(reader, false, response));
}

TEST_CASE_METHOD(Lamps, "A stranger has access only if shown the same object as its owner") {
  const Response own = answer(200, {{"id", 7}, {"watts", 40}});
  const Response nothing = answer(200, Json::array());
  CHECK(verdict_of(judge_stranger(reader, "bob", own, own)) == "object_access");
  CHECK_FALSE(judge_stranger(reader, "bob", own, answer(404)));
  CHECK_FALSE(judge_stranger(reader, "bob", own, answer(200, {{"id", 8}, {"watts", 60}})));
  CHECK_FALSE(judge_stranger(reader, "bob", nothing, nothing));
}

TEST_CASE_METHOD(Lamps, "A deleted resource may stay readable if the deletion is soft or queued") {
  const char* row = R"({"id": 1})";
  const char* archived = R"({"id": 1, "status": "archived"})";
  CHECK(judge(judge_deletion, 204, row, "null", row) == "readable_after_delete");
  CHECK(judge(judge_deletion, 202, row, "null", row).empty());
  CHECK(judge(judge_deletion, 204, row, "null", R"({"id": 1, "deleted_at": "2031-04-09"})").empty());
  CHECK(judge(judge_deletion, 204, archived, "null", archived).empty());
}

TEST_CASE_METHOD(Lamps, "An update must show unless it is queued or tidied or unconfirmed") {
  const char* old = R"({"shade": "red"})";
  const char* sent = R"({"shade": "Blue"})";
  CHECK(judge(judge_update, 200, old, sent, old) == "update_not_visible");
  CHECK(judge(judge_update, 202, old, sent, old).empty());
  CHECK(judge(judge_update, 200, old, sent, R"({"shade": "blue"})").empty());
  CHECK(judge(judge_update, 204, old, sent, old, false).empty());
  const char* both = R"({"shade": "red", "watts": 1})";
  CHECK(judge(judge_update, 204, both, R"({"shade": "turquoise", "watts": 2})", both, false) ==
        "update_not_visible?");
}

TEST_CASE_METHOD(Lamps, "A refused write must not store what it sent") {
  const char* old = R"({"shade": "red", "version": 1})";
  const char* sent = R"({"shade": "blue", "version": 2})";
  CHECK(judge(judge_refused_update, 422, old, sent, sent) == "refused_write_changed");
  CHECK(judge(judge_refused_update, 422, old, sent, R"({"shade": "red", "version": 2})").empty());
}

TEST_CASE_METHOD(Lamps, "A repeated PUT may renew versions and inner ids but nothing else") {
  const char* once = R"({"bulbs": [{"id": 1}], "version": 1})";
  CHECK(judge(judge_repeated_put, 200, once, once, R"({"bulbs": [{"id": 1}, {"id": 2}], "version": 1})") ==
        "put_not_idempotent");
  CHECK(judge(judge_repeated_put, 200, once, once, R"({"bulbs": [{"id": 2}], "version": 2})").empty());
}

TEST_CASE("Checks are chosen by name or alias and a misspelt one is corrected") {
  const CheckSet checks = *CheckSet::select({"all"}, {"use_after_free"});
  for (const Check& check : all_checks())
    CHECK(checks.includes(check.name) == (check.name != "readable_after_delete"));
  CHECK(CheckSet::select({"server_eror"}, {}).problem().remedy == "did you mean server_error?");
  CHECK_FALSE(CheckSet::select({""}, {}));
}

}  // namespace unrest::checks_test
