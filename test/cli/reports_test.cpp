#include "test/support/depot.hpp"

// Report formats, known faults, `report` and `init`. `./run bench formats` gives each format to its real
// reader.
namespace unrest::reports_test {

using namespace test;

const std::string two_pages = openapi(R"(
  /up:
    get:
      responses: {200: {description: Up}}
  /down:
    get:
      operationId: down
      responses: {200: {description: Up}})");

const std::string hostile = "</script><b>]]>\"'''\\ \x1b\x01\xff\xef\xbf\xbf";

HttpServer::Handler failing_at(Texts paths, const std::string& text = "broken") {
  return [paths = std::move(paths), text](const Request& request) {
    if (request.method != "GET") return answer(405);
    return paths.contains(path_of(request)) ? Response{500, {{"Content-Type", "text/plain"}}, text}
                                            : answer(200);
  };
}

Run brief(Rig& rig, const std::string& flags = "") {
  return rig.fuzz("--max-requests 12 --checks server_error " + flags);
}

TEST_CASE("Text from an API stays text in JUnit and HTML") {
  Rig rig(two_pages, failing_at({"/down"}, hostile));
  REQUIRE(brief(rig, "--report junit=r.xml --report html=r.html").status == 1);
  for (const char* name : {"r.xml", "r.html"}) {
    const std::string text = rig.files.read(name);
    CAPTURE(text);
    CHECK(contains(text, "&lt;/script&gt;"));
    CHECK_FALSE(contains_any(text, {"</script", "<b>", "]]>", "\x1b", "\x01", "\xff", "\xef\xbf\xbf"}));
  }
  CHECK(contains(rig.files.read("r.xml"), R"(tests="2" failures="1" errors="0")"));
}

TEST_CASE("JUnit, SARIF, HTML and WFC show a fault's trigger, and that one is flaky") {
  int calls = 0;
  Rig rig(openapi(R"(
  /steady: {get: {parameters: [{name: deep, in: query, schema: {type: boolean}}], responses: &done {204: {description: Done}}}}
  /shaky: {get: {responses: *done}})"),
          [&](const Request& request) {
            const bool fails =
                request.url == "/shaky" ? ++calls % 2 == 0 : contains(request.url, "deep=true");
            return answer(fails ? 500 : 204);
          });
  brief(rig,
        "--max-requests 80 --report junit=junit --report sarif=sarif --report html=html --report wfc=wfc");
  for (const char* format : {"junit", "sarif", "html", "wfc"}) {
    CAPTURE(format);
    CHECK(contains(rig.files.read(format), "trigger: query parameter deep is true"));
    CHECK(contains(rig.files.read(format), "flaky: sent again, it showed 1 of 2 times"));
  }
}

TEST_CASE("A run that could not test is not green in JUnit or SARIF") {
  Rig rig(two_pages, always(answer(401)));
  REQUIRE(brief(rig, "--report junit=r.xml --report sarif=r.sarif --baseline b.json").status == 2);
  CHECK(contains(rig.files.read("r.xml"), "<error message=\"not one request got a 2xx\""));
  CHECK(json(rig.files.read("r.sarif"))["runs"][0]["invocations"][0]["executionSuccessful"] == false);
  CHECK_FALSE(std::filesystem::exists(rig.files.path("b.json")));
}

TEST_CASE("SARIF points at the operation and the store gives the same reports later") {
  Rig rig(two_pages, failing_at({"/down"}));
  const auto reports = [](const std::string& folder) {
    std::string flags;
    for (const char* format : {"junit", "html", "har", "sarif", "wfc", "pytest"})
      flags += " --report " + std::string(format) + "=" + folder + "/" + format;
    return flags;
  };
  const Run run = brief(rig, reports("now"));
  const Json place =
      json(rig.files.read("now/sarif"))["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
  CHECK(place == json(R"({"artifactLocation": {"uri": "api.yaml"}, "region": {"startLine": 8}})"));

  const Run later = rig.run("report --report json=report.json" + reports("later"));
  REQUIRE(later.status == 0);
  CHECK(later.report == run.report);
  for (const std::string format : {"junit", "html", "har", "sarif", "wfc", "pytest"})
    CHECK(rig.files.read("later/" + format) == rig.files.read("now/" + format));
  CHECK(contains(rig.run("report").out, text_member(run.fault("server_error"), "id")));
  CHECK(contains(rig.run("report --store nowhere.db").err, "there is no store here"));
  CHECK_FALSE(std::filesystem::exists(rig.files.path("nowhere.db")));
}

TEST_CASE("Checking a run's HAR finds its fault again and no other") {
  Rig rig(two_pages, failing_at({"/down"}));
  const Run run = rig.fuzz("--max-requests 12 --report har=r.har");
  const Run audit = rig.run("check api.yaml r.har --report json=report.json");
  CHECK(audit.checks() == run.checks());
  CHECK(audit.fault("server_error")["id"] == run.fault("server_error")["id"]);
  CHECK(audit.reached("GET /up"));
  CHECK(rig.run("check api.yaml r.har --baseline b.json").status == 0);
}

TEST_CASE("The pytest suite fails on a fault until it is mended") {
  Rig rig(two_pages, failing_at({"/down"}, hostile));
  brief(rig, "-H 'X-Api-Key: sesame-4471' --report pytest=test_api.py");
  CHECK_FALSE(contains(rig.files.read("test_api.py"), "sesame"));
  if (rig.shell("python3 -m pytest --version").status != 0) {
    WARN("skipped, since pytest is not installed");
    return;
  }
  const std::string pytest = " UNREST_X_API_KEY=sesame-4471 python3 -m pytest -q test_api.py";
  CHECK(contains(rig.shell("env" + pytest).out, "1 failed, 1 passed"));
  const Rig mended(two_pages, failing_at({}));
  CHECK(contains(rig.shell("env UNREST_URL=" + mended.url() + pytest).out, "2 passed"));
  CHECK(mended.log().back().headers.get("X-Api-Key") == "sesame-4471");
}

TEST_CASE("With a baseline only new faults fail") {
  Rig before(two_pages, failing_at({"/down"}));
  REQUIRE(brief(before, "--baseline b.json").status == 0);
  const std::string first = before.files.read("b.json");
  const Run known = brief(before, "--baseline b.json --max-failures 1");
  CHECK(known.status == 0);
  CHECK(known.fault("server_error")["known"] == "in the baseline");
  CHECK(known.report["requests"] >= 12);
  CHECK(contains(known.out, "No new faults, besides 1 known fault"));

  Rig after(two_pages, failing_at({"/up"}, "another matter"));
  after.files.write("b.json", first);
  CHECK(brief(after, "--baseline b.json").status == 1);
  CHECK(after.files.read("b.json") == first);
  CHECK(brief(after, "--baseline b.json --baseline-update").status == 0);
  CHECK(json(after.files.read("b.json"))["faults"].size() == 2);
  brief(after, "--baseline b.json --baseline-prune --exclude-path /down");
  CHECK(json(after.files.read("b.json"))["faults"].size() == 2);
  brief(after, "--baseline b.json --baseline-prune");
  CHECK_FALSE(contains(after.files.read("b.json"), "/down"));
}

TEST_CASE("A file that is no baseline is refused before anything is sent") {
  Rig rig(two_pages);
  CHECK(contains(brief(rig, "--baseline api.yaml --baseline-update").err, "this is not a baseline"));
  CHECK(contains(brief(rig, "--baseline ./report.json").err, "would replace the baseline"));
  CHECK(contains(brief(rig, "--baseline-update").err, "pass --baseline FILE"));
  CHECK(rig.files.read("api.yaml") == two_pages);
  CHECK(rig.log().empty());
}

TEST_CASE("An ignore rule holds until it expires") {
  Rig rig(two_pages, failing_at({"/down"}));
  const auto ignoring = [&](const std::string& rule) {
    return brief(rig, rig.configure("ignore: [{" + rule + "}]"));
  };
  const Run ignored =
      ignoring("check: not_a_server_error, operation: down, reason: SHOP-7, expires: 2999-01-01");
  CHECK(ignored.status == 0);
  CHECK(ignored.fault("server_error")["known"] == "ignored until 2999-01-01: SHOP-7");
  CHECK(ignoring("operation: GET /up, reason: another").status == 1);
  const Run expired = ignoring("check: server_error, reason: SHOP-7, expires: 2020-01-01");
  CHECK(expired.status == 1);
  CHECK(contains(expired.out, "unrest.yaml:3:14: it expired on 2020-01-01 (SHOP-7)"));
  CHECK(contains(ignoring("check: server_eror, reason: a slip").err, "did you mean server_error?"));
}

TEST_CASE("What init writes works as it stands and is never written over") {
  Rig rig(two_pages + "components: {securitySchemes: {\"a\\nkey\": {type: apiKey, in: header, name: X-Key}}}",
          failing_at({}));
  REQUIRE(rig.run("init api.yaml -u $URL -H 'X-Key: sesame'").status == 0);
  const std::string written = rig.files.read("unrest.yaml");
  CHECK_FALSE(contains(written, "sesame"));
  CHECK(json(rig.files.read("unrest.schema.json")) == json(rig.run("init --schema").out));
  CHECK(rig.run("fuzz --max-requests 4").status == 0);
  CHECK(rig.run("init api.yaml").status == 2);
  CHECK(rig.files.read("unrest.yaml") == written);
  REQUIRE(rig.run("init api.yaml -u $URL -o ci/unrest.yaml").status == 0);
  CHECK(rig.run("fuzz --config ci/unrest.yaml --dry-run").status == 0);
}

TEST_CASE("A run reports its coverage and all four flows") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  const Run run =
      rig.fuzz("--max-requests 200 --include-path /crates --include-path-regex '^/crates/[^/]*$'");
  const Json& coverage = run.report["coverage"];
  CAPTURE(coverage);
  CHECK(coverage["criteria"].size() == 10);
  CHECK(coverage["criteria"]["operations"] == coverage["operations"]);
  CHECK(coverage["criteria"]["operation_flows"]["covered"] >= 4);
  CHECK(contains(run.out, "Coverage: " + text_member(coverage, "level")));
}

}  // namespace unrest::reports_test
