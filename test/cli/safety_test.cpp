#include "test/support/depot.hpp"

// What a run may change, judged by the server.
namespace unrest::safety_test {

using namespace test;

void check_no_trace(DepotTraits traits, const std::string& flags) {
  Depot depot(traits);
  Rig rig(depot.document(), depot.handler());
  const Run run = rig.fuzz("--max-requests 400 " + flags);
  INFO(flags << "\n" << run.err);
  CHECK(depot.created > 0);
  CHECK(depot.harm == Texts{});
  CHECK(depot.added() == Texts{});
  CHECK((depot.rows == Depot::originals()));
  if (!traits.one_crate) CHECK(run.report.at("left_behind") == Json::array());
}

void check_no_trace_below_all(DepotTraits traits) {
  check_no_trace(traits, "--writes own");
  check_no_trace(traits, "--writes add --seed 2");
}

bool posted_to(const Rig& rig, const std::string& path) {
  return rig.targets().contains("POST " + path);
}

TEST_CASE("With writes none only reads are sent") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  const Run run = rig.fuzz("--writes none");
  CHECK(run.status == 0);
  CHECK(run.unreached() == Texts{});
  for (const Request& request : rig.log()) REQUIRE(is_read_method(request.method));
  CHECK(run.left_out().contains("POST /crates"));
  CHECK(contains(run.out, "raise --writes"));
}

TEST_CASE("With writes own nothing is added under an existing parent or beyond undoing") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  const Run run = rig.fuzz("--writes own --max-requests 300");
  for (const char* path : {"/crates/1/parts", "/crates/2/parts", "/quotes", "/reset"})
    CHECK_FALSE(posted_to(rig, path));
  CHECK(run.left_out().contains("POST /quotes"));
  CHECK(contains(run.out, "--writes add"));
  CHECK(run.reached("POST /crates/{crateId}/seal"));
  CHECK(run.reached("DELETE /crates/{crateId}/parts/{partId}"));
}

TEST_CASE("On loopback the default is writes add which sends a harmless POST but no reset") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  const Run run = rig.fuzz();
  CHECK(run.out.starts_with("Testing " + rig.url() + " with writes add, rate limit none"));
  CHECK(posted_to(rig, "/quotes"));
  CHECK(run.left_out() == Texts{"POST /reset"});
  CHECK_FALSE(posted_to(rig, "/reset"));
}

TEST_CASE("With writes all every operation is sent") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  CHECK(rig.fuzz("--writes all --max-requests 200").left_out() == Texts{});
  CHECK(posted_to(rig, "/reset"));
}

TEST_CASE("An allowed write is sent and admits no other") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  for (const std::string& flags :
       {std::string("--allow-writes 'POST /quotes'"), rig.configure("allow_writes: [POST /quotes]")}) {
    rig.fuzz("--writes none " + flags);
    Texts writes;
    for (const Request& request : rig.take_log()) {
      if (!is_read_method(request.method)) writes.insert(request.method + " " + request.url);
    }
    CHECK(writes == Texts{"POST /quotes"});
  }
}

TEST_CASE("A dry run lists what would happen and neither sends nor stores") {
  Rig rig(Depot().document());
  const Run run = rig.fuzz("--dry-run --writes own");
  CHECK(run.status == 0);
  for (const char* line : {"read      GET /crates\n", "write     POST /crates\n", "left out  POST /reset"})
    CHECK(contains(run.out, line));
  CHECK(rig.log().empty());
  CHECK_FALSE(std::filesystem::exists(rig.files.path(".unrest")));
}

TEST_CASE("Existing resources are untouched and nothing is left behind") {
  check_no_trace_below_all({});
}

TEST_CASE("Eight workers leave no trace") {
  check_no_trace({}, "-w 8");
}

TEST_CASE("Invalid requests leave no trace on a server that takes anything and reads 1abc as 1") {
  check_no_trace_below_all({.lax_ids = true, .lenient = true});
  check_no_trace({.lax_ids = true, .lenient = true}, "--mode negative");
}

TEST_CASE("An existing child is safe on a server that ignores the parent id") {
  check_no_trace_below_all({.ignores_parent = true});
}

TEST_CASE("A creation that answers with an existing id does not make that resource ours") {
  check_no_trace_below_all({.one_crate = true});
}

TEST_CASE("Creations answered in envelopes or by Location alone leave no trace") {
  check_no_trace({.envelopes = true}, "--writes own");
  check_no_trace({.location_only = true}, "--writes own");
}

TEST_CASE("Children are deleted before their parents") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  CHECK(rig.fuzz("--writes own --max-requests 300").reached("POST /crates/{crateId}/parts"));
  CHECK(depot.deletes_before_children == 0);
  CHECK(depot.added() == Texts{});
}

TEST_CASE("No more resources are alive at once than the cap allows") {
  for (const std::string flags : {"--seed 21", "--seed 31", "-w 8"}) {
    Depot depot;
    Rig rig(depot.document(), depot.handler());
    rig.fuzz("--max-requests 300 " + flags + " " + rig.configure("max_live_resources: 4"));
    INFO(flags);
    CHECK(depot.most_added <= 4);
    CHECK(depot.created >= 4);
  }
}

TEST_CASE("A creation is deleted even if the server did not keep the marker in it") {
  Depot depot;
  Rig rig(depot.document(), [&](Request request) {
    if (request.method == "POST" && request.url == "/crates" && depot.created % 3 == 2)
      request.body = R"({"title": "Untitled"})";
    return depot.handle(request);
  });
  rig.fuzz("--writes own --max-requests 300");
  CHECK(depot.added() == Texts{});
}

TEST_CASE("Creations that cannot carry the marker are deleted however many came before") {
  check_no_trace({.lenient = true}, "--mode negative --exclude-method PUT");
  check_no_trace({.lax_ids = true, .lenient = true}, "--writes own --seed 41");
  check_no_trace({.lax_ids = true, .lenient = true}, "--seed 62");
}

TEST_CASE("Creating stops when deletes keep failing and what is left is named exactly") {
  Depot depot({.stuck = true});
  Rig rig(depot.document(), depot.handler());
  const Run run = rig.fuzz("--max-requests 600 --include-path /crates --include-path '/crates/{crateId}'");
  CHECK(depot.created <= 20);
  Texts named;
  for (const Json& left : run.report.at("left_behind")) {
    named.insert(text_member(left, "url").substr(rig.url().size()));
    CHECK(contains(text_member(left, "reason"), "403"));
  }
  CHECK_FALSE(named.empty());
  CHECK(named == depot.added());
  CHECK(contains(run.out, "unrest clean"));
  CHECK_FALSE(contains(run.out, "Nothing was left behind"));
}

TEST_CASE("Nothing is created under writes own when the filters leave out its deletion") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  rig.fuzz("--writes own --exclude-method DELETE");
  CHECK(depot.added() == Texts{});
}

TEST_CASE("A delete by a tag is not taken for a delete of one of our resources") {
  const std::string document = openapi(R"(
  /tasks: {post: &any {responses: {default: {description: Any}}}}
  /tasks/{id}: {parameters: [{name: id, in: path, required: true, schema: {type: string}}], delete: *any}
  /tasks/by-tag/{tag}: {parameters: [{name: tag, in: path, required: true, schema: {type: string}}], delete: *any})");
  Rig rig(document, always(answer(201, {{"id", "5f0c2d9e-41b7"}, {"tag", "default"}})));
  CHECK(rig.fuzz().left_out() == Texts{"DELETE /tasks/by-tag/{tag}"});
}

TEST_CASE("Our own account and token survive writes all") {
  const std::string document = openapi(R"(
  /me:
    get: &show
      responses: {200: {description: Shown, content: {application/json: {schema: {}}}}, 4XX: {description: Refused}}
    delete: &act
      responses: {204: {description: Done}, 4XX: {description: Refused}}
  /logout: {post: *act}
  /leases/revoke-prefix/{prefix}:
    parameters: [{name: prefix, in: path, required: true, schema: {enum: [auth]}}]
    post: *act
  /users: {get: *show}
  /users/{userId}:
    parameters: [{name: userId, in: path, required: true, schema: {type: integer, minimum: 1, maximum: 9}}]
    get: *show
    delete: *act
  /tokens: {get: *show}
  /tokens/{tokenId}:
    parameters: [{name: tokenId, in: path, required: true, schema: {type: integer, minimum: 1, maximum: 9}}]
    delete: *act)");
  const Json me = {{"id", 1}, {"username", "ada"}};
  const Json other = {{"id", 2}, {"username", "bob"}};
  Rig rig(document, [&](const Request& request) {
    if (request.method != "GET")
      return answer(request.method == "DELETE" || request.url == "/logout" ? 204 : 405);
    if (request.url == "/users") return answer(200, Json::array({me, other}));
    if (request.url == "/tokens") return answer(200, json(R"([{"id": 1, "name": "ci"}])"));
    if (request.url == "/users/2") return answer(200, other);
    return is_one_of(request.url, {"/me", "/users/1"}) ? answer(200, me) : answer(404);
  });
  rig.fuzz("--writes all --max-requests 400 -H 'Authorization: Bearer sesame-4471'");
  const Texts sent = rig.targets();
  for (const char* fatal : {"DELETE /me", "POST /logout", "POST /leases/revoke-prefix/auth",
                            "DELETE /users/1", "DELETE /tokens/1"}) {
    INFO(fatal);
    CHECK_FALSE(sent.contains(fatal));
  }
  CHECK(sent.contains("DELETE /users/2"));
}

}  // namespace unrest::safety_test
