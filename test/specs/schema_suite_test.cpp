#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "specs/schema/graph.hpp"
#include "specs/schema/validate.hpp"
#include "test/support/catch.hpp"

// The required tests of json-schema-org/JSON-Schema-Test-Suite.
namespace unrest::schema_suite_test {

using Path = std::filesystem::path;

Result<std::string> read_bytes(const Path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return Problem{path.string(), "cannot be read"};
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

Fetch remotes_of(const Path& suite) {
  return [suite](const std::string& uri) -> Result<std::string> {
    constexpr std::string_view origin = "http://localhost:1234/";
    if (!uri.starts_with(origin)) return Problem{uri, "is no part of the suite"};
    return read_bytes(suite / "remotes" / uri.substr(origin.size()));
  };
}

void run_group(const Json& group, Dialect dialect, const Path& suite) {
  INFO(text_member(group, "description"));
  Library library(*read_source("schema.json", json_text(group["schema"])), remotes_of(suite));
  SchemaGraph graph(library, dialect);
  const Schema* schema = graph.compile(library.root());
  for (const Json& test : group["tests"]) {
    INFO(text_member(test, "description"));
    const Fit expected = test["valid"] == true ? Fit::yes : Fit::no;
    const bool agrees = validate(*schema, test["data"], Role::plain).fit == expected &&
                        fit_of({schema}, test["data"], Role::plain) == expected;
    CHECK(agrees);
  }
}

void run_draft(const std::string& draft, Dialect dialect) {
  const char* data = std::getenv("UNREST_REFERENCE_DATA");
  if (data == nullptr) {
    WARN("Skipped: set UNREST_REFERENCE_DATA to the folder that holds json-schema-suite");
    return;
  }
  const Path suite = Path(data) / "json-schema-suite";
  std::size_t groups = 0;
  for (const auto& file : std::filesystem::directory_iterator(suite / "tests" / draft)) {
    if (!file.is_regular_file()) continue;
    INFO(file.path().filename().string());
    const Json listed = parse_json(*read_bytes(file.path())).value.value_or(nullptr);
    for (const Json& group : listed) run_group(group, dialect, suite);
    groups += listed.size();
  }
  REQUIRE(groups > 0);
}

TEST_CASE("The official suite passes for draft 4") {
  run_draft("draft4", Dialect::draft4);
}

TEST_CASE("The official suite passes for draft 7") {
  run_draft("draft7", Dialect::draft7);
}

TEST_CASE("The official suite passes for draft 2020-12") {
  run_draft("draft2020-12", Dialect::draft2020);
}

}  // namespace unrest::schema_suite_test
