#include <map>

#include "core/http/url.hpp"
#include "test/support/rig.hpp"

namespace unrest::relations_fuzz_test {

using namespace test;

// With those words, the document leaves no doubt, and a breach needs no earlier trust.
std::string boat_document(std::string_view offset_description) {
  return openapi(R"(
  /boats:
    get:
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 50}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, maximum: 99}, description: ')" +
                 std::string(offset_description) + R"('}
      responses: {200: {description: Boats, content: {application/json: {}}}})");
}

// Pages of 13 boats, whose first id a test chooses for each request.
HttpServer::Handler boats(const std::function<std::int64_t(std::int64_t offset)>& first_id) {
  return [first_id](const Request& request) {
    std::map<std::string, std::int64_t> query = {{"limit", 20}, {"offset", 0}};
    for (const auto& [name, value] : split_query(cut(request.url, "?").second))
      query[name] = parse_integer(value).value_or(0);
    const std::int64_t first = first_id(query["offset"]);
    Json page = Json::array();
    for (std::int64_t i = 0; i < std::min(query["limit"], 13 - query["offset"]); ++i)
      page.push_back({{"id", first + i}});
    return answer(200, page);
  };
}

const std::string reading = "--writes none -m positive --max-requests 450 ";

bool has_relation_note(const Run& run) {
  return std::ranges::any_of(run.report.at("notes"), [](const Json& note) {
    return text_member(note, "kind") == "relation_not_held";
  });
}

TEST_CASE("Pages that never held are a note unless the document promises them") {
  const auto overlapping = boats([](std::int64_t offset) { return offset == 0 ? 1 : offset; });
  const Run doubtful = Rig(boat_document(""), overlapping).fuzz(reading);
  CHECK(doubtful.checks().empty());
  CHECK(has_relation_note(doubtful));

  Rig rig(boat_document("How many boats to skip"), overlapping);
  const Json fault = rig.fuzz(reading).fault("relation");
  CHECK(text_member(fault, "severity") == "warning");
  CHECK(contains(text_member(fault, "message"),
                 R"(relation.pages("offset", "limit") does not hold: expected [)"));
  CHECK(member(fault, "steps").size() == 3);
  CHECK(rig.fuzz(reading + "--exclude-checks relation --max-requests 250").checks().empty());
}

TEST_CASE("A relation that earned trust catches a later regression") {
  bool regressed = false;
  Rig rig(boat_document(""),
          boats([&](std::int64_t offset) { return regressed && offset > 0 ? offset : offset + 1; }));
  CHECK(rig.fuzz(reading + "--store kept.db --report oracles=boats.yaml").checks().empty());
  rig.take_log();
  regressed = true;
  for (const char* source : {"--store none --oracles boats.yaml", "--store kept.db"})
    CHECK(rig.fuzz(reading + source).checks().contains("relation"));
  CHECK(rig.run("replay --store kept.db").status == 1);
  rig.take_log();
  regressed = false;
  CHECK(rig.run("replay --store kept.db").status == 0);
}

TEST_CASE("A badly written relation stops the run at its line") {
  Rig rig(boat_document(""));
  rig.files.write("boats.yaml",
                  "format: 1\noracles:\n  GET /boats:\n    2xx:\n      - relation.pages(offset)\n");
  const Run run = rig.fuzz("--oracles boats.yaml");
  CHECK(run.status == 2);
  CHECK(contains(run.err, "boats.yaml:5"));
  CHECK(contains(run.err, R"(relation.pages("position", "size"))"));
}

TEST_CASE("A list that changes between two reads convicts nobody") {
  std::int64_t sold = 0;
  Rig rig(boat_document("How many boats to skip"),
          boats([&](std::int64_t offset) { return ++sold / 2 + offset; }));
  const Run run = rig.fuzz(reading + "-w 4");
  CHECK(run.checks().empty());
  CHECK_FALSE(has_relation_note(run));
}

}  // namespace unrest::relations_fuzz_test
