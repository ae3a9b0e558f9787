#include <atomic>
#include <fstream>
#include <sstream>

#include <sqlite3.h>

#include "examples/demo/demo_api.hpp"
#include "oracle/triage/fault_book.hpp"
#include "store/store.hpp"
#include "test/support/depot.hpp"

// Confirming and shrinking a run's faults, and replaying them later.
namespace unrest::replay_test {

using namespace test;

const std::string only_crates = " --include-path-regex '^/crates(/[^/]+(/seal)?)?$'";

// A depot whose fault can be switched off, or made to show at every second chance.
struct Mendable {
  using Twist = std::function<std::optional<Response>(Depot&, const Request&)>;

  explicit Mendable(Twist given) : twist(std::move(given)) {}

  Run replay(const std::string& flags = "") {
    Run run = rig.run("replay " + flags);
    rig.take_log();
    CHECK(depot.harm == Texts{});
    return run;
  }

  Twist twist;
  Depot depot;
  std::atomic<bool> broken = true;
  Rig rig{depot.document(), [this](const Request& request) {
            const std::optional<Response> twisted = broken ? twist(depot, request) : std::nullopt;
            return twisted ? *twisted : depot.handle(request);
          }};
};

std::optional<Response> crash_on_seal(Depot& depot, const Request& request) {
  return request.url.ends_with("/seal") && depot.handle(request).succeeded() ? std::optional(answer(500))
                                                                             : std::nullopt;
}

// Puts a fault of those steps into the rig's store, as an earlier run would have.
void store_crash(Rig& rig, const std::string& operation, std::vector<Step> steps) {
  const auto store = open_store(rig.files.path(".unrest/unrest.db"));
  store->save_target({rig.url(), rig.files.path("api.yaml"), rig.url(), Writes::add});
  const Fault fault{.id = fault_id({.check = "server_error", .cause = operation + " 500"}),
                    .check = "server_error",
                    .operations = {operation},
                    .count = 1,
                    .steps = std::move(steps),
                    .status = 500};
  store->commit({rig.url(), "reporter", operation, 1, {fault}});
}

Step step_to(const Rig& rig, const std::string& method, const std::string& path, const Json& body = nullptr) {
  if (body.is_null()) return {{method, rig.url() + path}};
  return {{method, rig.url() + path, {{"Content-Type", "application/json"}}, json_text(body)}};
}

TEST_CASE("A replay makes the chain anew, and a fixed fault is closed until it is seen again") {
  Mendable api(crash_on_seal);
  const Json fault = api.rig.fuzz(only_crates).fault("server_error");
  CHECK(fault.at("flaky") == false);
  const Run failing = api.replay();
  CHECK(failing.status == 1);
  CHECK(contains(failing.out, "failing POST /crates/{crateId}/seal"));
  CHECK(api.depot.added() == Texts{});

  api.broken = false;
  CHECK(api.replay().status == 0);
  api.broken = true;
  CHECK(contains(api.replay().out, "no open fault"));
  api.rig.fuzz("--max-requests 60" + only_crates);
  CHECK(api.replay().status == 1);
  CHECK(api.replay(text_member(fault, "id")).status == 1);
  CHECK(contains(api.replay("00000000").err, "no fault 00000000"));
}

TEST_CASE("A fault that shows now and then is flaky in a run and in a replay") {
  int chances = 0;
  Mendable api([&](Depot& depot, const Request& request) {
    const auto crash = crash_on_seal(depot, request);
    return crash && ++chances % 2 == 1 ? crash : std::nullopt;
  });
  const Run run = api.rig.fuzz(only_crates);
  CHECK(run.fault("server_error").at("flaky") == true);
  CHECK(contains(run.out, "flaky: sent again, it showed 1 of 2 times"));
  CHECK(run.fault("server_error").at("trigger").is_null());
  const Run replay = api.replay();
  CHECK(replay.status == 1);
  CHECK(contains(replay.out, "1 flaky."));
}

TEST_CASE("A fault that needs data which its steps do not make is never called fixed") {
  Mendable api([](Depot& depot, const Request& request) {
    const bool crowded = request.method == "GET" && request.url == "/crates" && depot.added().size() > 1;
    return crowded ? std::optional(answer(500)) : std::nullopt;
  });
  REQUIRE(api.rig.fuzz(only_crates).checks() == Texts{"server_error"});
  const Run replay = api.replay();
  CHECK(replay.status == 2);
  CHECK(contains(replay.out, "could not be tried GET /crates"));
}

TEST_CASE("A fault whose steps were never seen to fail is fixed only once they have been") {
  Mendable api(crash_on_seal);
  REQUIRE(api.rig.fuzz("--max-failures 1" + only_crates).fault("server_error").at("flaky").is_null());
  api.broken = false;
  const Run unconfirmed = api.replay();
  CHECK(unconfirmed.status == 2);
  CHECK(contains(unconfirmed.out, "never seen to fail"));
  api.broken = true;
  CHECK(api.replay().status == 1);
  api.broken = false;
  CHECK(api.replay().status == 0);
}

TEST_CASE("The steps of a fault in a list create the item that shows it") {
  Mendable api([](Depot& depot, const Request& request) -> std::optional<Response> {
    if (request.method != "GET" || request.url != "/crates") return std::nullopt;
    Response list = depot.handle(request);
    Json crates = json(list.body);
    for (Json& crate : crates) {
      if (contains(text_member(crate, "title"), "unr")) crate["title"] = Json::array({crate["title"]});
    }
    return answer(200, crates);
  });
  const Json fault = api.rig.fuzz(only_crates).fault("response_schema");
  CHECK(fault.at("steps").size() == 2);
  CHECK(api.replay().status == 1);
}

TEST_CASE("A crash on a media type where no body belongs is one fault, and a refusal of it is none") {
  int status = 500;
  Rig rig(openapi(R"(
  /jobs: {get: &read {parameters: [{name: page, in: query, schema: {type: integer}}],
                      responses: {204: {description: Fine}}}}
  /tasks: {get: *read})"),
          [&](const Request& request) {
            return answer(request.headers.find("Content-Type") != nullptr ? status : 204);
          });
  const std::string flags = "--strategy boundary --exclude-checks invalid_accepted,undeclared_method";
  const Run run = rig.fuzz(flags);
  REQUIRE(run.report.at("faults").size() == 1);
  CHECK(run.fault("server_error").at("operations").size() == 2);
  CHECK(contains(run.out, "Content-Type: multipart/form-data"));
  CHECK(rig.run("replay").status == 1);

  rig.take_log();
  status = 415;
  CHECK(rig.run("replay").status == 0);
  CHECK(rig.fuzz(flags).checks() == Texts{});
}

TEST_CASE("A replay knows a crash by its trigger, and takes no other crash for it") {
  std::string said = "Unterminated string starting at";
  Rig rig(posting("/jobs", "type: object"), [&](const Request& request) {
    return body_of(request).is_object() ? answer(204) : answer(500, said);
  });
  const Run run = rig.fuzz("-c server_error");
  REQUIRE(run.report.at("faults").size() == 1);
  CHECK(contains(run.out, "answered 500 to a body that is missing or cannot be read"));
  rig.take_log();
  said = "Expecting property name";
  CHECK(rig.run("replay").status == 1);

  Rig other(openapi("\n  /jobs: {get: {responses: {204: {description: Done}}}}"),
            [&](const Request&) { return answer(500, said); });
  other.fuzz("--max-requests 20");
  other.take_log();
  said = "disk full";
  CHECK(other.run("replay").status == 2);
}

TEST_CASE("A crash on a malformed id is fixed by a 404") {
  Mendable api([](Depot&, const Request& request) {
    return request.url == "/crates/" ? std::optional(answer(500)) : std::nullopt;
  });
  REQUIRE(api.rig.fuzz("--writes none" + only_crates).checks() == Texts{"server_error"});
  api.broken = false;
  CHECK(api.replay().status == 0);
}

TEST_CASE("The steps of a fault fetch anew a digest that only an answer showed") {
  int serial = 0;
  std::map<std::string, std::string> digests;  // by the box's path
  Rig rig(openapi(R"(
  /boxes:
    post:
      requestBody: {required: true, content: {application/json: {schema: {required: [title], properties: {title: {type: string}}}}}}
      responses: &any {default: {description: Any}}
  /boxes/{boxId}: {parameters: [&box {name: boxId, in: path, required: true, schema: {type: integer}}], get: {responses: *any}}
  /boxes/{boxId}/states/{sha}:
    get: {parameters: [*box, {name: sha, in: path, required: true, schema: {type: string}}], responses: *any})"),
          [&](const Request& request) {
            if (request.url == "/boxes") {
              ++serial;
              digests["/boxes/" + std::to_string(serial)] = std::string(30, 'a') + std::to_string(serial);
              return answer(201, {{"id", serial}, {"title", member(body_of(request), "title")}});
            }
            const auto [box, sha] = cut(request.url, "/states/");
            const auto digest = digests.find(std::string(box));
            if (digest == digests.end() || (box != request.url && sha != digest->second)) return answer(404);
            return box == request.url ? answer(200, {{"sha", digest->second}}) : answer(500);
          });
  CHECK(rig.fuzz("-c server_error --max-requests 150").fault("server_error").at("flaky") == false);
  CHECK(rig.run("replay").status == 1);
}

TEST_CASE("The steps of a crash on a duplicate create the original") {
  Texts users;  // their paths
  int serial = 0;
  Rig rig(openapi(R"(
  /users:
    post:
      requestBody: {required: true, content: {application/json: {schema: {required: [desk], properties: {desk: {enum: [north]}}}}}}
      responses: &any {default: {description: Any}}
  /users/{id}: {delete: {parameters: [{name: id, in: path, required: true, schema: {type: integer}}], responses: *any}})"),
          [&](const Request& request) {
            if (request.method != "POST") return answer(users.erase(request.url) > 0 ? 204 : 404);
            if (!users.empty()) return answer(500, "UNIQUE constraint failed: user.desk");
            users.insert("/users/" + std::to_string(++serial));
            return answer(201, {{"id", serial}});
          });
  const Json fault = rig.fuzz("-c server_error --mode positive").fault("server_error");
  CHECK(fault.at("steps").size() == 2);
  CHECK(fault.at("flaky") == false);
}

TEST_CASE("Steps fall back on what was done to a resource's parent, and are shrunk to what matters") {
  std::map<std::string, Texts> boxes;  // what each has, by its path
  Rig rig(openapi(R"(
  /boxes: {post: {responses: &any {default: {description: Any}}}}
  /boxes/{boxId}: {parameters: [&box {name: boxId, in: path, required: true, schema: {type: integer}}], get: {responses: *any}}
  /boxes/{boxId}/dust: {post: {parameters: [*box], responses: *any}}
  /boxes/{boxId}/open: {post: {parameters: [*box], responses: *any}}
  /boxes/{boxId}/toys: {post: {parameters: [*box], responses: *any}}
  /boxes/{boxId}/toys/{toyId}:
    get: {parameters: [*box, {name: toyId, in: path, required: true, schema: {type: integer}}], responses: *any})"),
          [&, serial = 0](const Request& request) mutable {
            const std::vector<std::string> path = split(path_of(request), "/");
            if (path.size() == 2) boxes[std::to_string(++serial)];
            if (path.size() == 2) return answer(201, {{"id", serial}});
            if (!boxes.contains(path[2])) return answer(404);
            Texts& box = boxes[path[2]];
            if (path.size() == 3) return answer(200, {{"id", std::stoi(path[2])}});
            if (path.size() > 4) return answer(box.contains(path[4]) ? 500 : 404);
            if (path[3] != "toys") return box.insert(path[3]), answer(204);
            if (!box.contains("open")) return answer(409);
            box.insert(std::to_string(++serial));
            return answer(201, {{"id", serial}});
          });
  const Json fault = rig.fuzz("-c server_error --mode positive --max-requests 600").fault("server_error");
  CHECK(fault.at("flaky") == false);
  CHECK(fault.at("steps").size() == 4);
}

TEST_CASE("Steps fall back on the deletion that left a reference dangling") {
  // Under a low cap the collector deletes an author as soon as there are two, so no test gets to.
  const bool by_collector = GENERATE(false, true);
  CAPTURE(by_collector);
  bool spares_last = by_collector;
  std::set<int> authors;
  std::map<int, int> books;  // each with its author
  Rig rig(openapi(R"(
  /authors: {post: {responses: &any {default: {description: Any}}}}
  /authors/{authorId}:
    {parameters: [{name: authorId, in: path, required: true, schema: {type: integer}}], get: {responses: *any}, delete: {responses: *any}}
  /books: {post: {responses: *any, requestBody: {required: true, content: {application/json: {
    schema: {type: object, required: [author_id], properties: {author_id: {type: integer}}}}}}}}
  /books/{bookId}:
    get: {parameters: [{name: bookId, in: path, required: true, schema: {type: integer}}], responses: *any})"),
          [&, serial = 100](const Request& request) mutable {
            const std::vector<std::string> path = split(path_of(request), "/");
            if (path.size() == 2) {
              const Json author = member(body_of(request), "author_id");
              if (path[1] == "authors") return authors.insert(++serial), answer(201, {{"id", serial}});
              if (!author.is_number_integer() || !authors.contains(author)) return answer(422);
              books[++serial] = author;
              return answer(201, {{"id", serial}});
            }
            const int id = static_cast<int>(parse_integer(path[2]).value_or(0));
            if (!(path[1] == "books" ? books.contains(id) : authors.contains(id))) return answer(404);
            if (request.method == "DELETE" && spares_last && authors.size() == 1) return answer(409);
            if (request.method == "DELETE") return authors.erase(id), answer(204);
            if (path[1] == "authors" || authors.contains(books[id])) return answer(200, {{"id", id}});
            spares_last = false;
            return answer(500);
          });
  const std::string cap = by_collector ? rig.configure("max_live_resources: 6") : "";
  const Json fault = rig.fuzz("-c server_error --mode positive --writes all --max-requests 600 " + cap)
                         .fault("server_error");
  CHECK(fault.at("flaky") == false);
  CHECK(fault.at("steps").size() == 4);
}

TEST_CASE("A crash on an odd text needs no other field to carry the marker") {
  Rig rig(openapi(R"(
  /pens:
    post:
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [name], properties: {name: {type: string}, description: {type: string}}}}}}
      responses: &any {default: {description: Any}}
  /pens/{id}: {delete: {parameters: [{name: id, in: path, required: true, schema: {type: integer}}], responses: *any}})"),
          [serial = 0](const Request& request) mutable {
            if (request.method != "POST") return answer(204);
            const std::string name = text_member(body_of(request), "name");
            const bool starts_oddly = !name.empty() && static_cast<unsigned char>(name.front()) > 0x7f;
            return starts_oddly ? answer(500) : answer(201, {{"id", ++serial}});
          });
  const Json fault = rig.fuzz("-c server_error --strategy boundary --max-requests 500").fault("server_error");
  CHECK(json(text_member(fault.at("steps").at(0), "body")).size() == 1);
}

TEST_CASE("A replay goes on without a refused step that the fault does not need") {
  Mendable api([](Depot& depot, const Request& request) {
    return request.url.starts_with("/labels/") ? std::optional(answer(403)) : crash_on_seal(depot, request);
  });
  Step crate = step_to(api.rig, "POST", "/crates", {{"title", "unrbbbbaaaa"}});
  crate.captures = {{"ID1", "/id", "4"}};
  store_crash(api.rig, "POST /crates/{crateId}/seal",
              {step_to(api.rig, "PUT", "/labels/unrbbbbaaab", {{"title", "x"}}),
               step_to(api.rig, "DELETE", "/labels/unrbbbbaaab"), crate,
               step_to(api.rig, "POST", "/crates/${ID1}/seal")});
  CHECK(api.replay().status == 1);
}

TEST_CASE("A replay writes to no id that a step holds literally") {
  Mendable api(crash_on_seal);
  store_crash(api.rig, "POST /crates/{crateId}/seal", {step_to(api.rig, "POST", "/crates/1/seal")});
  store_crash(api.rig, "DELETE /crates/{crateId}", {step_to(api.rig, "DELETE", "/crates/1")});
  store_crash(api.rig, "PUT /crates/{crateId}", {step_to(api.rig, "PUT", "/crates/1", {{"title", "x"}})});
  store_crash(api.rig, "PUT /labels/{name}", {step_to(api.rig, "PUT", "/labels/fragile", {{"title", "x"}})});
  store_crash(api.rig, "POST /crates", {step_to(api.rig, "POST", "/crates", {{"id", 1}, {"title", "x"}})});
  store_crash(api.rig, "POST /shipments", {step_to(api.rig, "POST", "/shipments", {{"crate_id", 1}})});
  for (const char* flags : {"", "--writes own"}) {
    const Run run = api.replay(flags);
    CHECK(run.status == 2);
    CHECK(contains(run.out, "seal would write to something that this replay did not create; run fuzz again"));
    CHECK(api.depot.rows == Depot::originals());
  }
  CHECK(api.rig.run("replay --writes none").status == 2);
  CHECK(api.rig.take_log().empty());
}

TEST_CASE("A replay sends no body that it cannot read, and takes no leave to write to another base URL") {
  Rig rig(posting("/jobs", "type: object"));
  store_crash(rig, "POST /jobs",
              {{{"POST", rig.url() + "/jobs", {{"Content-Type", "text/csv"}}, "job_id\n7"}}});
  CHECK(rig.run("replay").status == 2);
  open_store(rig.files.path(".unrest/unrest.db"))
      ->save_target({rig.url(), rig.files.path("api.yaml"), rig.url(), Writes::all});
  CHECK(rig.run("replay --url $URL/live").status == 2);
  CHECK(rig.log().empty());
  CHECK(rig.run("replay").status == 0);
}

TEST_CASE("Shrinking leaves in a write the id that aims it") {
  Rig rig(posting("/jobs", "{type: object, properties: {job_id: {type: string}, note: {type: string}}}"),
          [](const Request& request) { return answer(body_of(request).contains("job_id") ? 500 : 204); });
  const Json fault = rig.fuzz("--mode positive").fault("server_error");
  CHECK(fault.at("flaky") == false);
  CHECK_FALSE(contains(plain_text(fault.at("trigger")), "job_id"));
}

TEST_CASE("A replay stops at a creation that answers with somebody else's resource") {
  Mendable api(crash_on_seal);
  REQUIRE(api.rig.fuzz(only_crates).status == 1);
  api.rig.take_log();
  api.depot.traits.one_crate = true;
  CHECK(api.rig.run("replay").status == 2);
  std::vector<std::string> writes;
  for (const Request& request : api.rig.log()) {
    if (request.method != "GET") writes.push_back(request.method + " " + request.url);
  }
  CHECK(writes == std::vector<std::string>{"POST /crates"});
}

TEST_CASE("A replay without the run's credentials tries nothing in vain") {
  Mendable api([](Depot& depot, const Request& request) {
    return request.headers.get("Authorization").starts_with("Bearer ") ? crash_on_seal(depot, request)
                                                                       : answer(401);
  });
  api.rig.fuzz("-H 'Authorization: Bearer first-4471'" + only_crates);
  const Run bare = api.replay();
  CHECK(bare.status == 2);
  CHECK(contains(bare.out, "pass the credentials"));
  CHECK(api.rig.run("replay -H 'Authorization: Bearer second-4471'").status == 1);
  for (const Request& request : api.rig.log())
    CHECK(request.headers.get("Authorization") == "Bearer second-4471");
}

TEST_CASE("A fault in a store of format 1 is replayed") {
  Rig rig(openapi("\n  /pets: {post: {responses: {204: {description: Done}}}}"), always(answer(500)));
  std::ostringstream fixture;
  fixture << std::ifstream(UNREST_SOURCE_DIR "/test/store/format_1.sql").rdbuf();
  std::string sql = replace_all(fixture.str(), "http://shop.test", rig.url());
  sql = replace_all(sql, "9f3c21ab", fault_id({.check = "server_error", .cause = "POST /pets 500"}));
  sqlite3* database = nullptr;
  sqlite3_open(rig.files.path("old.db").c_str(), &database);
  CHECK(sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK);
  sqlite3_close(database);
  const Run run = rig.run("replay --store old.db --spec api.yaml --writes add");
  INFO(run.out << run.err);
  CHECK(run.status == 1);
  CHECK(rig.log().back().body == std::string("\xff\0", 2));
}

TEST_CASE("A run shrinks a request to its trigger") {
  Rig rig(openapi(R"(
  /search:
    get:
      parameters:
        - {name: size, in: query, required: true, schema: {type: integer, minimum: 1, maximum: 50}}
        - {name: text, in: query, required: true, schema: {type: string, minLength: 1}}
        - {name: exact, in: query, schema: {type: boolean}}
        - {name: shelf, in: query, schema: {type: string}}
      responses: {204: {description: Done}})"),
          [](const Request& request) {
            return answer(contains(request.url, "size=50") && contains(request.url, "exact=") ? 500 : 204);
          });
  const Run run = rig.fuzz("--mode positive --max-requests 200");
  const Json fault = run.fault("server_error");
  CHECK(fault.at("steps").at(0).at("url") == rig.url() + "/search?exact=false&size=50&text=a");
  CHECK(fault.at("trigger") == "query parameter size is 50");
  CHECK(contains(run.out, "trigger: query parameter size is 50"));
  CHECK(run.report.at("requests") <= 230);
  CHECK(open_store(rig.files.path(".unrest/unrest.db"))->faults(rig.url()).at(0).trigger ==
        text_member(fault, "trigger"));
}

TEST_CASE("Faults that take several exchanges fail in a replay until they are mended") {
  const auto [planted, check, paths] = GENERATE(table<std::string, std::string, std::string>({
      {"lost_spoiler", "created_not_found", "authors|books"},
      {"stale_review", "readable_after_delete", "authors|books"},
      {"unsaved_price", "update_not_visible", "authors|books"},
      {"partial_write", "refused_write_changed", "authors"},
      {"growing_shelf", "put_not_idempotent", "shelves"},
      {"open_shelf", "auth_not_enforced", "shelves"},
      {"any_method", "undeclared_method", "health"},
      {"foreign_order", "object_access", "orders"},
  }));
  auto shop = std::make_unique<demo::Api>(std::vector{planted});
  Rig rig("", [&](const Request& request) { return shop->handle(request); });
  const std::string config =
      rig.configure("users: [{name: alice, api_key: " + std::string(demo::accounts()[0].api_key) +
                    "}, {name: bob, api_key: " + std::string(demo::accounts()[1].api_key) +
                    "}]\nprivate: ['GET /orders/{orderId}']");
  const Run run = rig.run(
      "fuzz $URL/openapi.json -u $URL -w 1 --seed 1 --max-requests 700 --max-failures 1 --fail-on warning "
      "--strategy stateful --report json=report.json --include-path-regex '^/(" +
      paths + ")' -c " + check + " " + config);
  INFO(planted);
  REQUIRE(run.checks() == Texts{check});
  const std::string replay = "replay --spec $URL/openapi.json -u $URL " + config;
  const Run broken = rig.run(replay);
  INFO(broken.out << broken.err);
  CHECK(broken.status == 1);
  rig.take_log();
  shop = std::make_unique<demo::Api>();
  rig.take_log();
  const Run mended = rig.run(replay);
  INFO(mended.out << mended.err);
  CHECK(mended.status == 0);
}

}  // namespace unrest::replay_test
