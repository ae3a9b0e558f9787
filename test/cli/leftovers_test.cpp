#include "test/support/depot.hpp"

// Whatever a run creates is deleted, or else named.
namespace unrest::leftovers_test {

using namespace test;

constexpr const char* crates_only =
    "--max-requests 200 --include-path /crates --include-path '/crates/{crateId}' ";

// The depot's document with one more parameter wherever a crate's id is one.
std::string with_parameter(const std::string& parameter) {
  return replace_all(Depot().document(), "[&crate ", "[" + parameter + ", &crate ");
}

TEST_CASE("Clean keeps its ledger until it is given credentials that work") {
  Depot depot({.stuck = true});
  Rig rig(depot.document(), [&](const Request& request) {
    const std::string key = request.headers.get("X-Key");
    return key == "right-key" ? depot.handle(request) : answer(key.empty() ? 404 : 401);
  });
  rig.fuzz(std::string(crates_only) + "-H 'X-Key: right-key'");
  REQUIRE_FALSE(depot.added().empty());
  depot.traits.stuck = false;
  const Run bare = rig.run("clean");
  CHECK(bare.status == 2);
  CHECK(contains(bare.err, "created with credentials"));
  CHECK(rig.run("clean -H 'X-Key: expired-key'").status == 1);
  CHECK(rig.run("clean -H 'X-Key: right-key'").status == 0);
  CHECK(depot.added() == Texts{});
}

TEST_CASE("A value from the environment is neither shown nor stored and clean still sends it") {
  const std::string secret = "SEKRET12345";
  Depot depot({.stuck = true});
  Rig rig(with_parameter("{name: access, in: query, required: true, schema: {type: string}}"),
          [&](const Request& request) {
            if (request.url.starts_with("/crates/") && !contains(request.url, "access=" + secret))
              return answer(403);
            return request.method == "DELETE" && depot.traits.stuck ? answer(500) : depot.handle(request);
          });
  rig.environment.emplace_back("ACCESS", secret);
  const std::string config = rig.configure("values: [{name: access, value: '${ACCESS}'}]");
  const Run run = rig.fuzz(crates_only + config);
  CHECK(run.checks().contains("server_error"));
  CHECK_FALSE(contains(run.out + run.err + json_text(run.report), secret));
  CHECK(rig.shell("grep -rl " + secret + " .unrest").status == 1);
  REQUIRE_FALSE(depot.added().empty());
  depot.traits.stuck = false;
  CHECK(rig.run("clean " + config).status == 0);
  CHECK(depot.added() == Texts{});
}

TEST_CASE("A creation that answers 200 and that nothing deletes is named") {
  const std::string document =
      replace_all(posting("/notes", "{type: object, required: [title], properties: {title: {type: string}}}"),
                  "204", "200");
  for (const bool stores : {true, false}) {
    int last_id = 0;
    Rig rig(document, [&](const Request& request) {
      const std::string title = text_member(body_of(request), "title");
      if (title.empty()) return answer(400);
      return answer(200, stores ? Json{{"id", ++last_id}, {"title", title}} : Json{{"length", title.size()}});
    });
    CHECK(contains(json_text(rig.fuzz().report.at("left_behind")), "POST /notes") == stores);
  }
}

TEST_CASE("A resource is followed when an update gives it another slug") {
  std::map<std::string, Json> articles;
  int last_id = 0;
  int moves = 0;
  const auto store = [&](int status, int id, const std::string& title) {
    const std::string slug = "s" + std::to_string(id) + "-" + std::to_string(title.size());
    return answer(status, articles["/articles/" + slug] = {{"id", id}, {"slug", slug}, {"title", title}});
  };
  Rig rig(openapi(R"(
  /articles:
    post:
      requestBody: &input
        required: true
        content: {application/json: {schema: {type: object, required: [title], properties: {title: {type: string}}}}}
      responses: &any {201: {description: Made}, default: {description: Other}}
  /articles/{slug}:
    parameters: [{name: slug, in: path, required: true, schema: {type: string}}]
    get: {responses: *any}
    put: {requestBody: *input, responses: {default: {description: Any}}}
    delete: {responses: *any})"),
          [&](const Request& request) {
            const std::string title = text_member(body_of(request), "title");
            if (request.url == "/articles") return title.empty() ? answer(400) : store(201, ++last_id, title);
            if (!articles.contains(request.url)) return answer(404);
            if (request.method == "GET") return answer(200, articles[request.url]);
            if (request.method != "DELETE" && (request.method != "PUT" || title.empty())) return answer(400);
            const int id = articles.extract(request.url).mapped().at("id");
            if (request.method == "DELETE") return answer(204);
            ++moves;
            return store(200, id, title);
          });
  const Run run = rig.fuzz("--writes own --max-requests 200");
  CHECK(moves > 0);
  CHECK(json_text(Json(articles)) == "{}");
  CHECK(run.report.at("left_behind") == Json::array());
}

TEST_CASE("What is still listed with the marker after its deletion is named") {
  Depot depot;
  // With both 200 and 201 the creation would be an upsert, whose listing is not searched.
  Rig rig(replace_all(depot.document(), "{200: &one", "{202: &one"), [&](const Request& request) {
    return request.method == "DELETE" ? answer(204) : depot.handle(request);
  });
  const Run run = rig.fuzz(std::string(crates_only) + "--exclude-method PUT --mode positive");
  const std::string named = json_text(run.report.at("left_behind"));
  REQUIRE_FALSE(depot.added().empty());
  for (const std::string& path : depot.added()) {
    const std::string title = text_member(depot.rows[path], "title");
    INFO(title);
    if (contains(lower(title), "unr")) CHECK(contains(named, path + '"'));
  }
  CHECK_FALSE(contains(run.out, "Nothing was left behind"));
}

TEST_CASE("A deletion with a dry run flag is followed by a plain one") {
  Depot depot;
  int dry_runs = 0;
  Rig rig(with_parameter("{name: dry_run, in: query, schema: {type: boolean}}"), [&](const Request& request) {
    if (request.method == "GET" && request.url == "/crates") return answer(200, Json::array());
    if (request.method != "DELETE" || !contains(request.url, "dry_run=true")) return depot.handle(request);
    ++dry_runs;
    return answer(204);
  });
  rig.fuzz(std::string(crates_only) + "--writes own --max-requests 300");
  CHECK(dry_runs > 0);
  CHECK(depot.added() == Texts{});
}

}  // namespace unrest::leftovers_test
