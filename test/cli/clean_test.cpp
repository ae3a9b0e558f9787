#include <atomic>
#include <csignal>

#include "test/support/depot.hpp"

// Runs that end early, and `unrest clean`.
namespace unrest::clean_test {

using namespace test;
using namespace std::chrono_literals;

// A depot that carries out one request but withholds its answer, so that a run is stopped at a known point.
struct StalledRun {
  // The request is the first that `stalls` picks once `creations` have been made.
  StalledRun(std::size_t creations, std::function<bool(const Request&, const Response&)> stalls,
             Duration delay = 1h)
      : rig(depot.document(), [this, creations, stalls = std::move(stalls), delay](const Request& request) {
          Response response = depot.handle(request);
          if (depot.created >= creations && stalls(request, response) && !stalled.exchange(true))
            response.elapsed = delay;
          return response;
        }) {}

  Run stop_with(int signal) {
    Process process = rig.start(Rig::fuzzing("--max-requests 20000"));
    wait_until([&] { return stalled.load(); });
    process.signal(signal);
    return rig.finish(process);
  }

  void check_cleans_up() {
    REQUIRE_FALSE(depot.added().empty());
    const Run clean = rig.run("clean");
    INFO(clean.out << clean.err);
    CHECK(clean.status == 0);
    CHECK(depot.added() == Texts{});
    CHECK(depot.harm == Texts{});
    CHECK(contains(rig.run("clean").out, "Nothing to clean"));
  }

  std::atomic<bool> stalled = false;
  Depot depot;
  Rig rig;
};

bool is_read(const Request& request, const Response&) {
  return request.method == "GET";
}

auto creates_under(const std::string& part) {
  return [part](const Request& request, const Response& response) {
    return response.status == 201 &&
           (request.method == "PUT" ? request.url.starts_with(part) : request.url.ends_with(part));
  };
}

TEST_CASE("Clean deletes what a killed run left") {
  StalledRun run(15, is_read);
  CHECK(run.stop_with(SIGKILL).status == -SIGKILL);
  run.check_cleans_up();
}

TEST_CASE("Clean finds a creation whose answer a killed run never got") {
  for (const std::size_t creations : {1, 12}) {
    for (const std::string collection : {"/crates", "/parts", "/labels"}) {
      INFO(collection << " after " << creations);
      StalledRun run(creations, creates_under(collection));
      run.stop_with(SIGKILL);
      run.check_cleans_up();
    }
  }
}

TEST_CASE("A dry clean lists the ledger and a new run points to it") {
  StalledRun run(5, is_read);
  run.stop_with(SIGKILL);
  run.rig.take_log();
  CHECK(contains(run.rig.run("clean --dry-run").out, "delete  " + run.rig.url()));
  CHECK(run.rig.log().empty());
  CHECK(contains(run.rig.fuzz("--writes none --max-requests 5").out, "unrest clean"));
}

// Leaves crates behind, none of them updated, and then gives their ids to somebody else's.
void check_skips_reused_ids(const std::string& flags) {
  Depot depot({.stuck = true});
  Rig rig(depot.document(), [&](const Request& request) {
    return request.method == "PUT" ? answer(400) : depot.handle(request);
  });
  rig.fuzz("--include-path /crates --include-path '/crates/{crateId}' " + flags);
  Texts reused = depot.added();
  REQUIRE(reused.size() > 1);
  reused.erase(reused.begin());
  for (const std::string& path : reused) depot.rows[path]["title"] = "Somebody else's plums";
  depot.traits.stuck = false;
  const Run clean = rig.run("clean");
  CHECK(clean.status == 1);
  CHECK(depot.added() == reused);
  CHECK(contains(clean.out, "no longer matches"));
}

TEST_CASE("Clean skips and names a resource that no longer matches") {
  check_skips_reused_ids("--mode positive --strategy examples --exclude-method PUT");
}

TEST_CASE("A refused update does not make clean forget what a resource must match") {
  check_skips_reused_ids("--strategy examples,boundary --max-requests 200");
}

TEST_CASE("Clean does not take a ledger to another server") {
  StalledRun run(5, is_read);
  run.stop_with(SIGKILL);
  const Rig other("");
  CHECK(run.rig.run("clean --url " + other.url()).status == 2);
  CHECK(other.log().empty());
}

TEST_CASE("An interrupted run cleans up and reports and exits 130") {
  StalledRun stalled(10, creates_under("/crates"), 500ms);
  const Run run = stalled.stop_with(SIGINT);
  CHECK(run.status == 130);
  CHECK(run.report.at("interrupted") == true);
  CHECK(run.report.at("left_behind") == Json::array());
  CHECK(stalled.depot.added() == Texts{});
  CHECK(contains(run.out, "until interrupted"));
}

TEST_CASE("A creation that is cut off unanswered is found by its marker and deleted") {
  Depot depot;
  bool cut_off = false;
  Rig rig(depot.document(), [&](const Request& request) {
    const Response response = depot.handle(request);
    const bool due = depot.created > 5 && request.url == "/crates" && response.status == 201;
    return due && !std::exchange(cut_off, true) ? Response{} : response;
  });
  const Run run = rig.fuzz("--max-requests 200");
  CHECK(cut_off);
  CHECK(depot.added() == Texts{});
  CHECK(run.report.at("left_behind") == Json::array());
}

TEST_CASE("An unanswered creation is found on a later page of a list that gives no links") {
  for (const std::string paging : {"offset", "page"}) {
    const std::string document = openapi(replace_all(R"(
  /notes:
    get:
      parameters: [{name: PAGING, in: query, schema: {type: integer, minimum: 0}}]
      responses: {200: {description: ok}}
    post:
      requestBody:
        required: true
        content: {application/json: {schema: {required: [title], properties: {title: {type: string}}}}}
      responses: {201: {description: ok}}
  /notes/{id}:
    delete: {parameters: [{name: id, in: path, required: true, schema: {type: integer}}], responses: {204: {description: ok}}})",
                                                     "PAGING", paging));
    std::vector<Json> notes;
    for (int id = 1; id <= 13; ++id) notes.push_back({{"id", id}, {"title", "theirs"}});
    int last_id = 13;
    Rig rig(document, [&](const Request& request) {
      if (request.method == "POST")
        notes.push_back({{"id", ++last_id}, {"title", member(body_of(request), "title")}});
      if (request.method == "POST") return last_id == 14 ? Response{} : answer(201, notes.back());
      if (request.method == "DELETE")
        return answer(std::erase_if(notes,
                                    [&](const Json& note) {
                                      return request.url == "/notes/" + plain_text(note["id"]);
                                    }) > 0
                          ? 204
                          : 404);
      const auto position = static_cast<std::size_t>(parse_integer(cut(request.url, "=").second).value_or(0));
      const std::size_t first = std::min(paging == "page" ? 4 * position : position, notes.size());
      Json page = Json::array();
      for (std::size_t index = first; index < std::min(first + 4, notes.size()); ++index)
        page.push_back(notes[index]);
      return answer(200, page);
    });
    rig.fuzz("--mode positive --writes own --max-requests 20");
    CAPTURE(paging);
    CHECK(last_id > 13);
    CHECK(notes.size() == 13);
  }
}

}  // namespace unrest::clean_test
