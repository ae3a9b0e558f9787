#include <fmt/format.h>

#include "examples/demo/demo_api.hpp"
#include "store/store.hpp"
#include "test/support/depot.hpp"

// Whole runs against servers with a fault, and against those that only seem to have one.
namespace unrest::faults_test {

using namespace test;
using namespace std::chrono_literals;

const std::string two_reads = openapi(R"(
  /steady: {get: &read {responses: {204: {description: Fine}}}}
  /shaky: {get: *read})");

// Gives `trouble` to the requests that `when` picks, by their path and their number from 1.
Run run_with(const Response& trouble, const std::function<bool(const std::string&, int)>& when,
             const std::string& flags = "") {
  int number = 0;
  Rig rig(two_reads,
          [&](const Request& request) { return when(path_of(request), ++number) ? trouble : answer(204); });
  return rig.fuzz("--mode positive --max-requests 60 " + flags);
}

bool is_shaky(const std::string& path, int) {
  return path == "/shaky";
}

// A depot's crates, with `twist` between it and the client.
using Twist = std::function<Response(Depot&, const Request&)>;

Run run_twisted(const Twist& twist, int requests = 200, std::string_view strategy = "auto") {
  Depot depot;
  Rig rig(depot.document(), [&](const Request& request) { return twist(depot, request); });
  return rig.fuzz(fmt::format("--max-requests {} --strategy {} --include-path-regex '^/crates(/[^/]+)?$'",
                              requests, strategy));
}

// Answers as the depot would, with `status` if it succeeds, but keeps nothing of requests with this method.
Twist forgetting(const std::string& method, int status) {
  return [=](Depot& depot, const Request& request) {
    const Depot::Rows before = depot.rows;
    Response response = depot.handle(request);
    if (request.method != method || !response.succeeded()) return response;
    depot.rows = before;
    response.status = status;
    return response;
  };
}

TEST_CASE("A 503 or a cut connection is a fault when one operation keeps giving it") {
  CHECK(run_with(answer(503), is_shaky).checks() == Texts{"server_error"});
  CHECK(run_with({}, is_shaky).checks() == Texts{"no_answer"});
  CHECK(run_with({.status = 204, .elapsed = 1h}, is_shaky, "--request-timeout 300ms --max-requests 12")
            .checks() == Texts{"no_answer"});
}

TEST_CASE("A lone 503 or a passing outage is no fault but a lone 500 is") {
  const auto once = [](const std::string&, int number) { return number == 10; };
  const auto outage = [](const std::string&, int number) { return number >= 10 && number < 30; };
  for (const Response& trouble : {answer(503), Response{}}) {
    INFO(trouble.status);
    const Run lone = run_with(trouble, once);
    CHECK(lone.checks() == Texts{});
    // A read on a connection that was cut is simply sent again.
    CHECK(contains(lone.out, "answered 503") == (trouble.status == 503));
    for (const char* seed : {"--seed 1", "--seed 21", "--seed 31", "--seed 41"})
      CHECK(run_with(trouble, outage, seed).checks() == Texts{});
  }
  CHECK(run_with(answer(500), once).checks() == Texts{"server_error"});
}

TEST_CASE("A budget of a few requests an operation still tries unknown ids and broken envelopes") {
  std::string paths = R"(
  /a: {post: &write {responses: {204: {description: Fine}}, requestBody: {required: true, content: {application/json: {
    schema: {type: object, required: [owner_id], properties: {owner_id: {type: integer, example: 7}, a: &text {type: string},
                                                            b: *text, c: *text, d: *text, e: *text}}}}}}})";
  for (int i = 0; i < 30; ++i) paths += fmt::format("\n  /a{}: {{post: *write}}", i);
  Rig rig(openapi(paths), [](const Request& request) {
    if (request.headers.get("Content-Type") == "multipart/form-data") return answer(500, "no boundary");
    const Json owner = member(body_of(request), "owner_id");
    return owner.is_number() && owner > 1000 ? answer(500, "no such owner exists here") : answer(204);
  });
  const Run run = rig.fuzz("--writes all --strategy boundary -c server_error --max-requests 100");
  CHECK(contains(run.out, "no boundary"));
  CHECK(contains(run.out, "no such owner"));
}

TEST_CASE("A slow answer is a fault once a limit is given") {
  const Run run =
      run_with({.status = 204, .elapsed = 60ms}, is_shaky, "--max-response-time 50ms --max-requests 6");
  CHECK(run.checks() == Texts{"slow_answer"});
}

TEST_CASE("A correct server with nested resources yields no fault") {
  for (const std::string flags : {"--seed 3", "-w 8"}) {
    Depot depot;
    CHECK(Rig(depot.document(), depot.handler()).fuzz("--max-requests 400 " + flags).report.at("faults") ==
          Json::array());
  }
}

TEST_CASE("A write that is acknowledged and forgotten is a fault unless it was only queued") {
  for (const auto& [method, status, check] : {std::tuple("POST", 201, "created_not_found"),
                                              {"PUT", 200, "update_not_visible"},
                                              {"DELETE", 204, "readable_after_delete"}}) {
    INFO(check);
    // Each lost creation costs a pause for a second look.
    const int requests = status == 201 ? 20 : 200;
    CHECK(run_twisted(forgetting(method, status), requests).checks() == Texts{check});
    CHECK_FALSE(run_twisted(forgetting(method, 202), requests).checks().contains(check));
  }
}

TEST_CASE("A deletion is judged amid other creations, unless one has taken its id") {
  const bool forgets = GENERATE(true, false);
  CAPTURE(forgets);
  std::set<std::int64_t> live;
  std::set<std::int64_t> lagging;  // deleted, but served once more
  Rig rig(openapi(R"(
  /tokens: {post: {responses: &any {default: {description: Any}}}}
  /tokens/{id}:
    {parameters: [{name: id, in: path, required: true, schema: {type: integer}}], get: {responses: *any}, delete: {responses: *any}})"),
          [&](const Request& request) {
            std::int64_t id = parse_integer(split(path_of(request), "/").back()).value_or(0);
            if (request.method == "POST") {
              for (id = 100; live.contains(id) || lagging.contains(id);) ++id;
              live.insert(id);
              return answer(201, {{"id", id}});
            }
            if (request.method == "DELETE")
              return live.erase(id) > 0 ? (lagging.insert(id), answer(204)) : answer(404);
            const bool served = live.contains(id) || (forgets ? lagging.contains(id) : lagging.erase(id) > 0);
            return served ? answer(200, {{"id", id}}) : answer(404);
          });
  const Run run = rig.fuzz("-c readable_after_delete --mode positive -w 4 --max-requests 600");
  CHECK(run.checks().contains("readable_after_delete") == forgets);
}

TEST_CASE("A soft delete is no fault") {
  const Run run = run_twisted([](Depot& depot, const Request& request) {
    if (request.method != "DELETE" || !depot.rows.contains(request.url)) return depot.handle(request);
    depot.rows[request.url]["deleted"] = true;
    return answer(204);
  });
  CHECK(run.checks() == Texts{});
}

TEST_CASE("A creation that shows only at the second look is no fault") {
  Texts seen;
  const Run run = run_twisted(
      [&](Depot& depot, const Request& request) {
        const bool lagging =
            request.method == "GET" && depot.added().contains(request.url) && seen.insert(request.url).second;
        return lagging ? answer(404) : depot.handle(request);
      },
      60);
  CHECK(run.checks() == Texts{});
}

TEST_CASE("A refused write that is stored and a PUT that appends are faults") {
  const Run stored = run_twisted(
      [](Depot& depot, const Request& request) {
        const std::string title = text_member(body_of(request), "title");
        if (request.method == "PUT" && depot.rows.contains(request.url) && !title.empty())
          depot.rows[request.url]["title"] = title;
        return depot.handle(request);
      },
      600, "stateful");
  CHECK(stored.checks() == Texts{"refused_write_changed"});
  const Run appended = run_twisted([](Depot& depot, const Request& request) {
    const std::string old =
        depot.rows.contains(request.url) ? text_member(depot.rows[request.url], "title") : "";
    Response response = depot.handle(request);
    if (request.method != "PUT" || response.status != 200) return response;
    Json& row = depot.rows[request.url];
    row["title"] = old + text_member(row, "title");
    return answer(200, row);
  });
  CHECK(appended.checks() == Texts{"put_not_idempotent"});
}

TEST_CASE("Reading another user's object is a fault where the operation is private") {
  for (const bool guarded : {false, true}) {
    Depot depot;
    Rig rig(depot.document(), [&](const Request& request) {
      return guarded && request.headers.get("Authorization") != "Bearer ada-token" ? answer(404)
                                                                                   : depot.handle(request);
    });
    const Run run =
        rig.fuzz("--max-requests 200 " +
                 rig.configure(R"(users: [{name: ada, bearer: ada-token}, {name: bob, bearer: bob-token}]
private: ["GET /crates/{crateId}"])"));
    CHECK(run.checks() == (guarded ? Texts{} : Texts{"object_access"}));
  }
}

TEST_CASE("A warning fails the run only when asked to") {
  Rig rig(two_reads);
  const Run run = rig.fuzz("--max-requests 30");
  CHECK(run.checks() == Texts{"undeclared_method"});
  CHECK(run.status == 0);
  CHECK(rig.fuzz("--max-requests 30 --fail-on warning").status == 1);
  CHECK(rig.fuzz("--max-requests 30 --fail-on warning --exclude-checks undeclared_method").status == 0);
}

TEST_CASE("A run can stop at its first fault or fail for reaching too little") {
  const Run stopped = run_with(answer(500), is_shaky, "--max-failures 1");
  CHECK(stopped.status == 1);
  CHECK(stopped.report.at("requests") < 10);
  CHECK(run_with(answer(403), is_shaky, "--min-reached 50").status == 0);
  CHECK(run_with(answer(403), is_shaky, "--min-reached 51").status == 1);
}

// Crashes on sealing a crate that exists.
struct CrashingDepot {
  Depot depot;
  Rig rig{depot.document(), [this](const Request& request) {
            const Response response = depot.handle(request);
            return request.url.ends_with("/seal") && response.succeeded() ? answer(500) : response;
          }};
};

TEST_CASE_METHOD(CrashingDepot, "A fault has one id under every seed and the store adds up its counts") {
  Texts ids;
  std::uint64_t count = 0;
  for (const int seed : {1, 2, 3}) {
    const Run run = rig.fuzz(fmt::format("--seed {}", seed));
    CHECK(run.status == 1);
    REQUIRE(run.report.at("faults").size() == 1);
    const Json fault = run.fault("server_error");
    CHECK(fault.at("operations") == Json{"POST /crates/{crateId}/seal"});
    CHECK(fault.at("count") == run.report.at("failed_exchanges"));
    CHECK(run.report.at("requests") == rig.take_log().size());
    ids.insert(text_member(fault, "id"));
    count += fault.at("count").get<std::uint64_t>();
  }
  const std::vector<Fault> stored = open_store(rig.files.path(".unrest/unrest.db"))->faults(rig.url());
  REQUIRE(stored.size() == 1);
  CHECK(ids == Texts{stored.front().id});
  CHECK(stored.front().count == count);
}

TEST_CASE_METHOD(CrashingDepot,
                 "The printed curl line sets up and shows its fault after the run has cleaned up") {
  const Run run = rig.fuzz("-H 'Authorization: Bearer sesame-4471'");
  const std::string line = text_member(run.fault("server_error"), "curl");
  CHECK(contains(run.out, line));
  rig.environment.emplace_back("UNREST_AUTHORIZATION", "Bearer sesame-4471");
  CHECK(rig.shell(line).out.starts_with("HTTP/1.1 500"));
  CHECK(rig.log().back().headers.get("Authorization") == "Bearer sesame-4471");
  CHECK(depot.harm == Texts{});
}

TEST_CASE("The same seed repeats a run request for request") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  const auto requests_of = [&](const std::string& seed) {
    depot = Depot();
    rig.fuzz("--store none --max-requests 250 --seed " + seed);
    return rig.take_log();
  };
  const std::vector<Request> first = requests_of("7");
  CHECK((requests_of("7") == first));
  CHECK((requests_of("8") != first));
}

TEST_CASE("The correct demo API is reached whole and yields no fault") {
  for (const int workers : {1, 8}) {
    demo::Api shop;
    Rig rig("", [&](const Request& request) { return shop.handle(request); });
    const Run run =
        rig.run(fmt::format("fuzz $URL/openapi.json -w {} --seed 1 --max-requests 1000 --report "
                            "json=report.json -H 'X-API-Key: {}'",
                            workers, demo::accounts().front().api_key));
    CHECK(run.status == 0);
    CHECK(run.report.at("faults") == Json::array());
    Texts unreached = run.unreached();
    unreached.erase("POST /login");  // the password cannot be guessed
    if (workers == 1) CHECK(unreached == Texts{});
  }
}

TEST_CASE("The demo shows every planted fault that needs no oracles and exits 0") {
  Rig rig("");
  const Run run = rig.run("demo --report json=report.json");
  CHECK(run.status == 0);
  for (const demo::PlantedFault& planted : demo::planted_faults()) {
    if (planted.is_logic_bug()) continue;
    INFO(planted.name);
    CHECK(std::ranges::any_of(run.report.at("faults"), [&](const Json& fault) {
      return text_member(fault, "check") == planted.check &&
             has(fault.at("operations"), Json(planted.operation));
    }));
  }
  CHECK_FALSE(std::filesystem::exists(rig.files.path(".unrest")));
}

}  // namespace unrest::faults_test
