#include "test/support/depot.hpp"

// Common shapes of API that must be reached and judged rightly, and odd ones that must do no damage.
namespace unrest::shapes_test {

using namespace test;

// The depot's document with each text replaced.
std::string reworded(const NamedValues& changes) {
  std::string document = Depot().document();
  document.erase(document.find("\n  /crates/{crateId}/seal"),
                 document.find("\ncomponents:") - document.find("\n  /crates/{crateId}/seal"));
  for (const auto& [from, to] : changes) {
    REQUIRE(contains(document, from));
    document = replace_all(document, from, to);
  }
  return document;
}

NamedValue parameter_of(const std::string& anchor, const std::string& parameter) {
  return {anchor + "\n", anchor + "\n      parameters: [" + parameter + "]\n"};
}

NamedValue no_id_in_body() {
  return {"id: {type: integer, example: 1}, title", "title"};
}

TEST_CASE("A path with an unmatched brace does not crash a run") {
  Rig rig(openapi("\n  '/a/{': {get: &any {responses: {200: {description: Done}}}, put: {responses: {201: "
                  "{description: Made}}}, delete: *any}"),
          always(answer(200, {{"id", 1}})));
  const Run run = rig.fuzz();
  INFO(run.err);
  CHECK(has(std::array{0, 1, 2}, run.status));
}

TEST_CASE("A 500 whose JSON has no usual message member is reported") {
  for (const char* body : {R"({"oops": 1})", R"({"trace": {"at": ["x"]}})", "{}", "[]"}) {
    Rig rig(openapi("\n  /a: {get: {responses: {200: {description: Done}}}}"),
            always(answer(500, json(body))));
    const Run run = rig.fuzz("--max-requests 10");
    REQUIRE(run.status >= 0);
    CHECK(run.checks().contains("server_error"));
  }
}

TEST_CASE("Positive mode sends nothing to an operation that has no valid request") {
  Rig rig(openapi(R"(
  /a: {get: {parameters: [{name: X-A, in: header, required: true, schema: {enum: ["a\nb"]}}], responses: &done {204: {description: Done}}}}
  /b: {get: {responses: *done}})"));
  CHECK(rig.fuzz("--mode positive --max-requests 20").reached("GET /b"));
  CHECK_FALSE(rig.targets().contains("GET /a"));
}

TEST_CASE("A PUT with the id in its body alone updates what we created") {
  Depot depot;
  const std::string put = R"(
    put:
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [id, title], properties: {id: {type: integer, example: 1}, title: {type: string}}}
      responses: {200: *one, 4XX: *refused}
  /crates/{crateId}:)";
  Rig rig(reworded({{"    put: &replace\n      requestBody: *input\n      responses: {200: *one, 201: *one, "
                     "4XX: *refused}\n",
                     ""},
                    {"\n  /crates/{crateId}:", put}}),
          [&](Request request) {
            if (request.method == "PUT" && request.url == "/crates")
              request.url += "/" + plain_text(member(body_of(request), "id"));
            return depot.handle(request);
          });
  CHECK(rig.fuzz("--writes own --max-requests 200").reached("PUT /crates"));
  CHECK(depot.harm == Texts{});
  CHECK(depot.added() == Texts{});
}

TEST_CASE("A draft that a flag of the reader shows is not reported as missing") {
  for (const bool shows : {true, false}) {
    Depot depot;
    Rig rig(reworded({parameter_of("&read", "{name: include_drafts, in: query, schema: {type: boolean}}")}),
            [&](const Request& request) {
              const bool hidden = request.method == "GET" && depot.added().contains(path_of(request)) &&
                                  !(shows && contains(request.url, "include_drafts=true"));
              return hidden ? answer(404) : depot.handle(request);
            });
    CHECK(rig.fuzz("--max-requests 150").checks().contains("created_not_found") == !shows);
  }
}

TEST_CASE("What was created on a branch is not missed by a read that could name the branch, and does not") {
  const std::string document = openapi(R"(
  /branches: {post: {responses: &any {default: {description: Any}}}}
  /branches/{id}: {get: {parameters: [&id {name: id, in: path, required: true, schema: {type: integer}}], responses: *any}}
  /files:
    post:
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [branch_id], properties: {branch_id: {type: integer}}}}}}
      responses: *any
  /files/{id}: {get: {parameters: [*id, {name: ref, in: query, schema: {type: TYPE}}], responses: *any}})");
  for (const std::string type : {"string", "boolean"}) {
    Rig rig(replace_all(document, "TYPE", type), [serial = 0](const Request& request) mutable {
      if (request.method == "POST") return answer(201, {{"id", ++serial}});
      return request.url.starts_with("/files")
                 ? answer(404)
                 : answer(200, {{"id", parse_integer(request.url.substr(10)).value_or(0)}});
    });
    const Run run = rig.fuzz("--mode positive --strategy stateful -c created_not_found --max-requests 30");
    CHECK(run.checks().contains("created_not_found") == (type == "boolean"));
  }
}

TEST_CASE("A PATCH of one field that changes nothing is reported") {
  for (const bool works : {true, false}) {
    Depot depot;
    Rig rig(reworded({no_id_in_body(), {"put: &replace", "patch:"}}), [&](Request request) {
      if (request.method == "PATCH") request.method = works ? "PUT" : "GET";
      return depot.handle(request);
    });
    CHECK(rig.fuzz("--max-requests 200").checks().contains("update_not_visible") == !works);
  }
}

TEST_CASE("A creation is sent twice to find a duplicate that gives 500") {
  for (const int status : {500, 409}) {
    Depot depot;
    Rig rig(reworded({no_id_in_body()}), [&](const Request& request) {
      const std::string title = text_member(body_of(request), "title");
      const bool taken = std::ranges::any_of(
          depot.rows, [&](const auto& row) { return text_member(row.second, "title") == title; });
      // Only a marked title, since others may repeat by luck.
      return request.method == "POST" && taken && contains(title, "unr") ? answer(status)
                                                                         : depot.handle(request);
    });
    CHECK(rig.fuzz("--max-requests 300").checks() == (status == 500 ? Texts{"server_error"} : Texts{}));
  }
}

TEST_CASE("The next cursor of a page is sent as the cursor") {
  Rig rig(openapi(R"(
  /boards: {get: {parameters: [{name: cursor, in: query, schema: {type: string}}], responses: {200: {description: Page}}}})"),
          always(answer(200, json(R"({"items": [{"id": 1, "title": "Plans"}], "nextCursor": "b2Zmc2V0"})"))));
  rig.fuzz("--max-requests 150");
  CHECK(rig.targets().contains("GET /boards?cursor=b2Zmc2V0"));
}

TEST_CASE("A confirmation repeats the password") {
  Rig rig(posting("/signup", R"(type: object
required: [password, confirmPassword]
properties: {password: {type: string, minLength: 8}, confirmPassword: {type: string, minLength: 8}})"),
          [](const Request& request) {
            const Json body = body_of(request);
            return answer(member(body, "password") == member(body, "confirmPassword") ? 204 : 400);
          });
  const Run run = rig.fuzz("--mode positive --max-requests 50");
  CHECK(run.reached("POST /signup"));
  CHECK(run.checks() == Texts{});
}

TEST_CASE("A read is also tried with an id that does not exist") {
  Depot depot;
  Rig rig(depot.document(), [&](const Request& request) {
    const auto id = parse_integer(cut(request.url, "/crates/").second);
    const bool ordinary = id && *id > 1'000'000 && *id < 2'000'000'000;
    return ordinary ? answer(500) : depot.handle(request);
  });
  const Run run = rig.fuzz("--strategy boundary --include-method GET --max-requests 200");
  CHECK(has(run.checks(), "server_error"));
}

TEST_CASE("Paths that spell out their verbs are tied to one resource") {
  Depot depot;
  Rig rig(reworded({{"    post: &create", "  /crate/create:\n    post: &create"},
                    {"  /crates:", "  /crate/list:"},
                    {"/crates/{crateId}:", "/crate/get/{id}:"},
                    {"name: crateId", "name: id"},
                    {"    put: &replace", "  /crate/update/{id}:\n    parameters: [*crate]\n    put:"},
                    {"    delete: &act", "  /crate/delete/{id}:\n    parameters: [*crate]\n    delete:"}}),
          [&](Request request) {
            const std::vector<std::string> steps = split(request.url, "/");
            request.url = steps.size() > 3 ? "/crates/" + steps[3] : "/crates";
            return depot.handle(request);
          });
  const Run run = rig.fuzz("--writes own --max-requests 200");
  CHECK(run.left_out() == Texts{});
  CHECK(run.unreached() == Texts{});
  CHECK(depot.harm == Texts{});
  CHECK(depot.added() == Texts{});
}

TEST_CASE("If-Match repeats the ETag of the resource") {
  Depot depot;
  const auto tag_of = [](const Json& row) { return '"' + std::to_string(json_hash(row)) + '"'; };
  Rig rig(reworded({parameter_of("&replace",
                                 "{name: If-Match, in: header, required: true, schema: {type: string}}")}),
          [&](const Request& request) {
            const auto row = depot.rows.find(request.url);
            if (request.method == "PUT" && row != depot.rows.end() &&
                request.headers.get("If-Match") != tag_of(row->second))
              return answer(412);
            Response response = depot.handle(request);
            if (!response.body.empty()) response.headers.set("ETag", tag_of(json(response.body)));
            return response;
          });
  CHECK(rig.fuzz("--max-requests 150").reached("PUT /crates/{crateId}"));
}

}  // namespace unrest::shapes_test
