#include <atomic>

#include <fmt/format.h>

#include "test/support/rig.hpp"

// Rules that the API enforces and its document lacks.
namespace unrest::learning_test {

using namespace test;

const std::string search = openapi(R"(
  /places/it's:
    get:
      parameters:
        - {name: near, in: query, schema: {type: string}}
        - {name: radius, in: query, schema: {type: integer, minimum: 1, maximum: 50}}
        - {name: open, in: query, schema: {type: boolean}}
      responses: {204: {description: Found}, default: {description: Refused}})");
const Json radius_rule = json(R"([{"operation": "GET /places/it's", "rule": "IF radius THEN near;"}])");

bool lacks_near(const Request& request) {
  return contains(request.url, "radius=") && !contains(request.url, "near=");
}

HttpServer::Handler refusing(const std::function<bool(const Request&)>& refuses, int status = 400) {
  return [=](const Request& request) {
    return Response{.status = refuses(request) ? status : 204, .headers = {{"Retry-After", "0.001"}}};
  };
}

TEST_CASE("A hidden rule is shown as a rule and is no fault") {
  Rig rig(search, refusing(lacks_near));
  const Run run = rig.fuzz("--mode positive --max-requests 150");
  CHECK(run.report["dependencies"] == radius_rule);
  CHECK(run.checks() == Texts{});
  CHECK(run.report["failed_exchanges"] == 0);
  CHECK(contains(run.out, "IF radius THEN near;"));
  const std::vector<Request> log = rig.log();
  CHECK(std::count_if(log.begin() + 75, log.end(), lacks_near) <= 1);
}

TEST_CASE("A run that is cut off at a hidden rule does not blame the API") {
  Rig rig(search, refusing(lacks_near));
  for (const int requests : {4, 7, 10, 14})
    CHECK(rig.fuzz("--mode positive --store none --max-requests " + std::to_string(requests)).checks() ==
          Texts{});
}

std::string wide_searches(int count) {
  std::string paths;
  for (int i = 0; i < count; ++i)
    paths += "\n  /rooms" + std::to_string(i) + R"(:
    get:
      parameters:
        - {name: city, in: query, schema: {type: string, enum: [Oslo, Lima, Pune]}}
        - {name: radius, in: query, schema: {type: integer, minimum: 1, maximum: 50}}
        - {name: pets, in: query, schema: {type: boolean}}
        - {name: view, in: query, schema: {type: boolean}}
        - {name: floor, in: query, schema: {type: string, enum: [low, high]}}
        - {name: guest, in: query, schema: {type: string, example: Ada}}
      responses: {204: {description: Found}, default: {description: Refused}})";
  return openapi(paths);
}

bool has_view_and_floor(const Request& request) {
  return contains(request.url, "view=") && contains(request.url, "floor=");
}

Run fuzz_briefly(Rig& rig, int requests, int seed) {
  return rig.fuzz(fmt::format("--mode positive --store none --max-requests {} --seed {}", requests, seed));
}

bool is_undecided(const Run& run) {
  return std::ranges::any_of(run.report["notes"],
                             [](const Json& note) { return note["kind"] == "undecided_refusal"; });
}

TEST_CASE("A short run does not blame the API for rules that many inputs hide") {
  Rig rig(wide_searches(1), refusing([](const Request& request) {
            return has_view_and_floor(request) ||
                   (contains(request.url, "radius=") && !contains(request.url, "city="));
          }));
  for (const int seed : {1, 2, 4, 5}) CHECK(fuzz_briefly(rig, 6, seed).checks() == Texts{});
}

TEST_CASE("A refusal whose rule there was no time to test is a note") {
  Rig rig(wide_searches(8), refusing(has_view_and_floor));
  const Run run = fuzz_briefly(rig, 40, 2);
  CHECK(run.checks() == Texts{});
  CHECK(is_undecided(run));
}

TEST_CASE("A short run still warns of a text that is refused") {
  Rig rig(wide_searches(1),
          refusing([](const Request& request) { return contains(request.url, "guest=Ada"); }));
  const Run run = fuzz_briefly(rig, 6, 1);
  CHECK(run.checks() == Texts{"valid_refused"});
  CHECK_FALSE(is_undecided(run));
}

TEST_CASE("A refusal that no rule explains is still a warning and is counted once") {
  const auto is_closed = [](const Request& request) { return contains(request.url, "open=false"); };
  Rig rig(search, refusing(is_closed));
  const Run run = rig.fuzz("--mode positive");
  CHECK(run.checks() == Texts{"valid_refused"});
  CHECK(run.report["dependencies"].empty());
  CHECK(run.report["requests"] == rig.log().size());
  CHECK(run.report["failed_exchanges"] == run.fault("valid_refused")["count"]);
  CHECK(run.report["failed_exchanges"] < std::ranges::count_if(rig.log(), is_closed));
}

TEST_CASE("Refusals of the sender or the pace teach no rule") {
  for (const int status : {401, 403, 429, 500})
    CHECK(Rig(search, refusing(lacks_near, status))
              .fuzz("--mode positive --max-requests 60")
              .report["dependencies"]
              .empty());
  Rig rig(search, [](const Request& request) {
    return lacks_near(request) ? answer(409, {{"error", "it already exists"}}) : answer(204);
  });
  CHECK(rig.fuzz("--mode positive --max-requests 60").report["dependencies"].empty());
}

TEST_CASE("The overlay declares the learned rules") {
  Rig rig(search, refusing(lacks_near));
  rig.fuzz("--mode positive --report overlay=rules.yaml");
  rig.take_log();
  const Run run = rig.fuzz("--mode positive --store none --overlay rules.yaml");
  CHECK(run.report["dependencies"].empty());
  CHECK(std::ranges::none_of(rig.log(), lacks_near));

  Rig lawless(search);
  lawless.fuzz("--mode positive --max-requests 10 --report overlay=rules.yaml");
  CHECK(lawless.run("inspect api.yaml --overlay rules.yaml").status == 0);
}

TEST_CASE("Rules are learned on top of declared ones, in a body too") {
  const std::string document = posting("/trips", R"(type: object
properties:
  seat: {type: string}
  meal: {type: string}
  cabin: {type: object, properties: {deck: {type: string}, berth: {type: string}}})");
  Rig rig(document, refusing([](const Request& request) {
            const Json body = body_of(request);
            const Json& cabin = member(body, "cabin");
            return (body.contains("meal") && !body.contains("seat")) ||
                   (cabin.contains("berth") && !cabin.contains("deck"));
          }));
  const std::string config = rig.configure("dependencies: {POST /trips: ['IF meal THEN seat;']}");
  const Run run = rig.fuzz("--mode positive --max-requests 150 " + config);
  CHECK(run.report["dependencies"] ==
        json(R"([{"operation": "POST /trips", "rule": "IF cabin.berth THEN cabin.deck;"}])"));
}

TEST_CASE("Learned rules carry over through the store until the API drops them") {
  std::atomic<bool> enforced = true;
  Rig rig(search, refusing([&](const Request& request) { return enforced && lacks_near(request); }));
  rig.fuzz("--mode positive --store s.db");
  rig.take_log();
  const Run second = rig.fuzz("--mode positive --store s.db --max-requests 30");
  CHECK(second.report["dependencies"] == radius_rule);
  CHECK(contains(second.out, "carried over"));
  CHECK(std::ranges::count_if(rig.log(), lacks_near) <= 1);
  enforced = false;
  CHECK(rig.fuzz("--mode positive --store s.db").report["dependencies"].empty());
}

TEST_CASE("A seed repeats a run that learns") {
  Rig rig(search, refusing(lacks_near));
  rig.fuzz("--strategy learned --store none");
  const std::vector<Request> first = rig.take_log();
  rig.fuzz("--strategy learned --store none");
  CHECK(rig.log() == first);
}

}  // namespace unrest::learning_test
