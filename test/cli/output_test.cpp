#include "core/text/encoding.hpp"
#include "test/support/depot.hpp"

// What is printed, reported and stored, and how fast requests leave.
namespace unrest::output_test {

using namespace test;
using namespace std::chrono_literals;

const std::string status_page = openapi(R"(
  /status:
    get:
      responses:
        200: {description: Up, content: {application/json: {schema: {type: object, additionalProperties: {type: integer}}}}})");

std::string credentials_in(const Request& request) {
  std::string text = request.url;
  for (const char* name : {"Authorization", "X-Api-Key", "Cookie"}) text += " " + request.headers.get(name);
  const std::string authorization = request.headers.get("Authorization");
  return authorization.starts_with("Basic ")
             ? text + " " + base64_decode(authorization.substr(6)).value_or("")
             : text;
}

std::string all_written(const Rig& rig, const Run& run) {
  std::string text = run.out + run.err + rig.files.read("report.json");
  for (const auto& file : std::filesystem::directory_iterator(rig.files.path(".unrest")))
    text += rig.files.read(".unrest/" + file.path().filename().string());
  return text;
}

// Every secret here starts with "sesame", so that a part of one is noticed too.
void check_kept_secret(const std::string& flags, const std::string& settings = "headers: {}") {
  for (const int status : {500, 200}) {
    Rig rig(status_page, [status](const Request& request) {
      if (request.url == "/login") return answer(200, {{"token", "sesame-issued-by-login"}});
      return answer(status, {{"message", trim(credentials_in(request))}});
    });
    rig.environment.emplace_back("SHOP_TOKEN", "sesame-from-a-variable");
    const Run run = rig.fuzz("--mode positive --max-requests 6 " + flags + " " + rig.configure(settings));
    INFO(flags << settings << "\n" << run.out << run.err);
    REQUIRE(run.status == 1);
    CHECK(contains(credentials_in(rig.log().back()), "sesame"));
    const bool leaked =
        contains_any(all_written(rig, run), {"sesame", base64_encode("ada:sesame").substr(0, 12)});
    CHECK_FALSE(leaked);
  }
}

TEST_CASE("Secrets given as flags are neither shown nor stored even when the API echoes them") {
  check_kept_secret("-H 'Authorization: Bearer sesame-4471'");
  check_kept_secret("-H 'x-api-key: sesame/\"4471'");
  check_kept_secret("-H 'Cookie: theme=dark; sid=sesame-4471'");
  check_kept_secret("--auth ada:sesame-4471");
  check_kept_secret("-u \"http://ada:sesame-4471@${URL#http://}\"");
}

TEST_CASE("Secrets from the configuration or a login are neither shown nor stored") {
  check_kept_secret("", "auth: {bearer: '${SHOP_TOKEN}'}");
  check_kept_secret("", "auth: {query: {key: 'sesame 44&71'}}");
  check_kept_secret("", "auth: {login: {url: /login, json: {password: sesame-4471}, token: /token}}");
  check_kept_secret("", "auth: {token_command: echo sesame-printed}");
}

TEST_CASE("A long secret is masked before a message that quotes it is shortened") {
  check_kept_secret("-H 'Authorization: Bearer sesame-" + std::string(400, 'x') + "'");
}

TEST_CASE("The ledger and generated requests hold no secret") {
  Depot depot({.stuck = true});
  Rig rig(depot.document(), depot.handler());
  const Run run =
      rig.fuzz("--max-requests 30 " + rig.configure("auth: {query: {key: sesame-1}, bearer: sesame-2}"));
  CHECK_FALSE(run.report.at("left_behind").empty());
  const bool leaked = contains(all_written(rig, run), "sesame");
  CHECK_FALSE(leaked);
  CHECK_FALSE(contains(rig.run("generate api.yaml --config unrest.yaml").out, "sesame"));
}

TEST_CASE("Piped output is plain and escapes from an API or a document stay text") {
  const std::string document = replace_all(status_page, "title: Test", R"(title: "\e[2JTest")");
  Rig rig(document, always(answer(500, {{"message", "\x1b]0;title\a\r\xc2\x9b[31mred"}})));
  const Run run = rig.fuzz("--max-requests 5");
  CHECK(contains(run.out, "red"));
  CHECK_FALSE(
      contains_any(run.out + run.err + rig.run("inspect api.yaml").out, {"\x1b", "\a", "\r", "\xc2\x9b"}));
}

TEST_CASE("The JSON report has the documented members") {
  Rig rig(status_page, always(answer(500)));
  const Json report = rig.fuzz("--mode positive --max-requests 4").report;
  const Json wanted =
      json(R"({"format": 1, "requests": 4, "failed_exchanges": 4, "invariants": [], "dependencies": [],
                               "notes": [], "left_behind": []})");
  for (const auto& [name, value] : members_of(wanted)) CHECK(report.at(name) == value);
  CHECK(report.at("coverage").is_object());
  CHECK(report.at("operations") ==
        json(R"([{"operation": "GET /status", "requests": 4, "successes": 0, "statuses": {"500": 4}}])"));
  const Json& fault = report.at("faults").at(0);
  CHECK(text_member(fault, "id").size() == 8);
  CHECK(fault.at("severity") == "error");
  const Json& step = fault.at("steps").at(0);
  CHECK(step.at("method") == "GET");
  CHECK(step.at("url") == rig.url() + "/status");
  CHECK(step.at("headers").is_object());
  CHECK(step.at("body").is_null());
}

TEST_CASE("Inspect lists operations and resources and names an unreadable operation by line") {
  Rig rig(
      replace_all(Depot().document(), "  /quotes: {post: *act}", "  /quotes: {post: {$ref: '#/absent'}}"));
  const Run run = rig.run("inspect api.yaml --json -u $URL");
  CHECK(run.status == 0);
  const Json found = json(run.out);
  for (const Json& operation : found.at("operations"))
    CHECK(operation.at("testable") == (operation.at("operation") != "POST /quotes"));
  CHECK(text_member(found.at("problems").at(0), "where").starts_with("api.yaml:"));
  CHECK(contains(text_member(found.at("problems").at(0), "message"), "#/absent"));
  CHECK(std::ranges::any_of(found.at("resources"),
                            [](const Json& kind) { return kind.at("parent") == "/crates/{crateId}"; }));
  CHECK(rig.log().empty());
  const Run fuzzed = rig.fuzz("--writes none --max-requests 10");
  CHECK(fuzzed.reached("GET /crates"));
  CHECK(contains(fuzzed.out, "POST /quotes"));
}

TEST_CASE("Generate prints so many requests an operation and sends none") {
  Rig rig(Depot().document());
  const std::string command =
      "generate api.yaml --count 3 --seed 5 --url $URL/v1 --include-name 'POST /crates' ";
  for (const bool valid : {true, false}) {
    const std::vector<Json> lines = rig.run(command + (valid ? "" : "--mode negative")).lines();
    CHECK(lines.size() == 3);
    for (const Json& line : lines) {
      CHECK(line.at("operation") == "POST /crates");
      CHECK(line.at("valid") == valid);
      CHECK(line.at("method") == "POST");
      CHECK(line.at("url") == rig.url() + "/v1/crates");
      CHECK(line.at("headers").is_object());
      CHECK(line.contains("body") != line.contains("body_base64"));
    }
  }
  CHECK(rig.run(command).out == rig.run(command).out);
  CHECK(rig.run(command).out != rig.run(command + "--seed 6").out);
  CHECK(rig.log().empty());
}

// These two assert only that a run waits, which a slow machine cannot spoil.
TEST_CASE("The rate limit is shared by all workers") {
  Rig rig(status_page, always(answer(200, Json::object())));
  const Run run = rig.fuzz("--mode positive -w 8 --max-requests 21 --rate-limit 40/s");
  CHECK(contains(run.out, "rate limit 40/s"));
  CHECK(run.report.at("seconds") >= 0.45);
}

TEST_CASE("A 429 is waited out and is no fault") {
  std::vector<std::chrono::steady_clock::time_point> arrivals;
  Rig rig(status_page, [&](const Request&) {
    arrivals.push_back(std::chrono::steady_clock::now());
    return arrivals.size() == 2 ? Response{.status = 429, .headers = {{"Retry-After", "1"}}}
                                : answer(200, Json::object());
  });
  const Run run = rig.fuzz("--mode positive --max-requests 4");
  CHECK(run.status == 0);
  CHECK(run.checks() == Texts{});
  CHECK((arrivals.at(2) - arrivals.at(1)) / 1ms >= 950);
}

TEST_CASE("An answer past our limits is named, and is no fault") {
  const std::string deep = std::string(300, '[') + std::string(300, ']');
  Rig rig(status_page, always({200, {{"Content-Type", "application/json"}}, deep}));
  const Run run = rig.fuzz("--mode positive --max-requests 2");
  CHECK(run.status == 0);
  CHECK(contains(run.out, "nested deeper than 256 levels"));
}

TEST_CASE("A creation that was still waiting out a 429 at the end is not said to be left behind") {
  const Depot depot;
  Rig rig(depot.document(), always({.status = 429, .headers = {{"Retry-After", "3600"}}}));
  const Run run = rig.fuzz("--max-time 3");
  CHECK(run.report.at("left_behind") == Json::array());
  CHECK(contains(run.err, "most answers were 429"));
}

}  // namespace unrest::output_test
