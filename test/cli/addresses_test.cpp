#include <atomic>
#include <csignal>

#include "core/http/url.hpp"
#include "test/support/depot.hpp"

// Resources that go by something other than an id in their path, and runs that go by one marker.
namespace unrest::addresses_test {

using namespace test;
using namespace std::chrono_literals;

// Crates that are changed and deleted at /crates?id=, and perhaps read at /crates/{crateId}.
struct QueriedCrates {
  static std::string document(bool readable) {
    const std::string whole = Depot().document();
    const std::string by_query = R"(
    put: {parameters: [&id {name: id, in: query, example: 1, schema: {type: integer}}], requestBody: *input, responses: {200: *one}}
    delete: {parameters: [*id], responses: {204: {description: Done}, 4XX: *refused}})";
    const std::size_t item = whole.find("\n  /crates/{crateId}:");
    return whole.substr(0, item) + by_query +
           (readable ? whole.substr(item, whole.find("\n    put: &replace") - item) : "") +
           whole.substr(whole.find("\ncomponents:"));
  }

  explicit QueriedCrates(bool readable)
      : rig(document(readable), [this](const Request& request) { return handle(request); }) {}

  Response handle(Request request) {
    if (is_one_of(request.method, {"PUT", "DELETE"})) {
      if (path_of(request) != "/crates") return answer(405);
      const NamedValues query = split_query(cut(request.url, "?").second);
      if (query.size() != 1) depot.harm.insert(request.method + " " + request.url);
      request.url = "/crates/" + (query.empty() ? "" : query.front().second);
      if (!depot.rows.contains(request.url)) return answer(400);
    }
    Response response = depot.handle(request);
    if (response.status == 201 && depot.created == stall_at && !stalled.exchange(true)) response.elapsed = 1h;
    return response;
  }

  std::size_t stall_at = 0;
  std::atomic<bool> stalled = false;
  Depot depot;
  Rig rig;
};

TEST_CASE("What is deleted by an id in the query is owned and cleaned up") {
  for (const bool readable : {false, true}) {
    INFO(readable);
    QueriedCrates api(readable);
    const Run run = api.rig.fuzz("--writes own --max-requests 150");
    CHECK(run.left_out() == Texts{});
    CHECK(run.unreached() == Texts{});
    CHECK(run.report.at("left_behind") == Json::array());
    CHECK(api.depot.harm == Texts{});
    CHECK(api.depot.rows == Depot::originals());
  }
}

TEST_CASE("Clean finds what is deleted by an id in the query even if its answer was lost") {
  for (const bool readable : {false, true}) {
    INFO(readable);
    QueriedCrates api(readable);
    api.stall_at = 3;
    Process process = api.rig.start(Rig::fuzzing("--writes own --max-requests 20000"));
    wait_until([&] { return api.stalled.load(); });
    process.signal(SIGKILL);
    api.rig.finish(process);
    CHECK(api.rig.run("clean").status == 0);
    CHECK(api.depot.harm == Texts{});
    CHECK(api.depot.rows == Depot::originals());
  }
}

TEST_CASE("Clean spares what only a listing shows to be another's by now") {
  QueriedCrates api(false);
  api.depot.traits.stuck = true;
  api.rig.fuzz("--mode positive --strategy examples --exclude-method PUT --max-requests 20");
  Texts reused = api.depot.added();
  REQUIRE(reused.size() > 1);
  reused.erase(reused.begin());
  for (const std::string& path : reused) api.depot.rows[path]["title"] = "Somebody else's plums";
  api.depot.traits.stuck = false;
  CHECK(contains(api.rig.run("clean").out, "no longer matches"));
  CHECK(api.depot.added() == reused);
}

TEST_CASE("A key in the path that is no id is not sent as the id in a query") {
  Rig rig(replace_all(QueriedCrates::document(true), "crateId", "number"));
  CHECK(rig.fuzz("--writes own --max-requests 5").left_out().contains("DELETE /crates"));
}

// Somebody's crates stand in bays 1 to 8, over two pages, and a creation replaces the one in its bay.
TEST_CASE("A creation repeats no value by which a listed resource could be keyed") {
  constexpr int taken_bays = 8;
  const std::string document = replace_all(
      Depot().document(), "required: [title]\n      properties: {id: {type: integer, example: 1}",
      "required: [title, bay, floor]\n      properties: {bay: {type: integer, minimum: 1, example: 8}, "
      "floor: {type: integer, example: 2}");
  Depot depot;
  Texts floors;
  Rig rig(document, [&](const Request& request) {
    const Json body = body_of(request);
    if (request.method == "POST" && request.url == "/crates") {
      const auto bay = parse_integer(plain_text(member(body, "bay"))).value_or(0);
      if (bay >= 1 && bay <= taken_bays) depot.harm.insert(*request.body);
      floors.insert(plain_text(member(body, "floor")));
    }
    if (request.method != "GET" || path_of(request) != "/crates") return depot.handle(request);
    const bool first = request.url == "/crates";
    Json page = {{"items", Json::array()}, {"next", first ? "/crates?page=2" : ""}};
    for (int bay = first ? 1 : taken_bays; bay <= (first ? taken_bays - 1 : taken_bays); ++bay)
      page["items"].push_back({{"id", 7000 + bay}, {"title", "Theirs"}, {"bay", bay}, {"floor", 2}});
    return answer(200, page);
  });
  CHECK(rig.fuzz("--writes own --include-path /crates --include-path '/crates/{crateId}' --max-requests 300")
            .reached("POST /crates"));
  CHECK(depot.harm == Texts{});
  // Crates share a floor, so that is no key.
  CHECK(floors.contains("2"));
}

// The run's letters in the first marked title that a run sends.
std::string marker_of_run(Rig& rig, const std::string& flags) {
  rig.fuzz("--max-requests 30 --include-path /crates --include-path '/crates/{crateId}' " + flags);
  for (const Request& request : rig.take_log()) {
    const std::string title = text_member(body_of(request), "title");
    if (contains(title, "unr")) return title.substr(title.find("unr"), 7);
  }
  return "";
}

TEST_CASE("A run leaves alone what another with its seed has made") {
  Depot depot({.stuck = true});
  Rig rig(depot.document(), depot.handler());
  const std::string first = marker_of_run(rig, "--store none");
  const Texts theirs = depot.added();
  REQUIRE_FALSE(theirs.empty());
  depot.traits.stuck = false;
  CHECK(marker_of_run(rig, "--store none") != first);
  CHECK(depot.added() == theirs);
}

TEST_CASE("A seed decides the marker only for a repeatable run that the ledger does not know") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  const std::string seeded = marker_of_run(rig, "");
  REQUIRE_FALSE(seeded.empty());
  CHECK(marker_of_run(rig, "-w 2") != seeded);
  depot.traits.stuck = true;
  CHECK(marker_of_run(rig, "") == seeded);
  depot.rows = Depot::originals();
  CHECK(marker_of_run(rig, "") != seeded);
}

TEST_CASE("What outlasts a resource of ours is not made with writes own") {
  const auto left_out = [](const std::string& paths, const std::string& writes) {
    Rig rig(replace_all(Depot().document(), "\n  /quotes:", paths + "\n  /quotes:"));
    Texts names = rig.fuzz("--max-requests 1 --writes " + writes).left_out();
    std::erase_if(names, [](const std::string& name) { return !contains_any(name, {"token", "topics"}); });
    return names;
  };
  const std::string topics = R"(
  /crates/{crateId}/topics/{topic}:
    {parameters: [*crate, {name: topic, in: path, required: true, schema: {type: string}}], put: *act, delete: *act})";
  const std::string lasting = topics + R"(
  /topics/search: {get: *list}
  /tokens: {get: *list}
  /robots/joining-token: {get: *read}
  /crates/{crateId}/token: {parameters: [*crate], post: *act})";
  CHECK(left_out(lasting, "own") == Texts{"GET /robots/joining-token", "POST /crates/{crateId}/token",
                                          "PUT /crates/{crateId}/topics/{topic}"});
  CHECK(left_out(lasting, "add") == Texts{});
  CHECK(left_out(topics, "own") == Texts{});
}

}  // namespace unrest::addresses_test
