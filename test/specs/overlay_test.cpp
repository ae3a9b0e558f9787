#include "specs/document/overlay.hpp"

#include "core/text/text.hpp"
#include "specs/document/json_path.hpp"
#include "test/support/catch.hpp"

namespace unrest::overlay_test {

constexpr std::string_view shop = R"(
list: [a, b, c, d, e]
paths:
  /pets/{id}:
    get:
      tags: [pets, old]
      x-internal: true
      parameters:
        - {name: id, in: path, max: 9}
        - {name: q, in: query, max: 10.0}
        - {name: "it's", in: query}
      responses: {200: ok}
    put: {tags: [pets], x-internal: false}
wanted: q
)";

// What the path selects, or why it is refused.
std::string selected(std::string_view path) {
  const Result<JsonPath> parsed = parse_json_path(path);
  if (!parsed) return parsed.problem().text();
  const Source document = *read_source("api", shop);
  std::size_t steps = 100'000;
  const auto matches = select_json_path(*parsed, document.root, steps);
  if (!matches) return "out of steps";
  std::vector<std::string> values;
  for (const JsonPathMatch& match : *matches) values.push_back(plain_text(*match.value));
  return join(values, " ");
}

std::optional<Problem> overlay_onto(Source& document, const std::string& actions,
                                    const std::string& version = "1.1.0") {
  return apply_overlay(*read_source("overlay", "overlay: " + version + "\nactions:\n" + actions), document);
}

// The changed document, or the refusal.
std::string changed(std::string_view text, const std::string& actions, const std::string& version = "1.1.0") {
  Source document = *read_source("api", text);
  const auto problem = overlay_onto(document, actions, version);
  return problem ? problem->text() : json_text(document.root);
}

TEST_CASE("JSONPath selects by name and index and slice") {
  const std::pair<const char*, const char*> cases[] = {
      {"$.wanted", "q"},
      {"$['paths'][\"\\u002fpets/{id}\"].put.tags[0]", "pets"},
      {"$.paths./pets/{id}.get.responses.200", "ok"},
      {"$..responses[200]", "ok"},
      {"$.paths.*[*].x-internal", "true false"},
      {"$.list[0, -1, 9]", "a e"},
      {"$.list[1:3]", "b c"},
      {"$.list[-2:]", "d e"},
      {"$.list[::-2]", "e c a"},
      {"$.list[3:0:-1]", "d c b"},
      {"$.list[::0]", ""},
      {"$..name", "id q it's"},
      {"$..['get', 'put'].tags.*", "pets old pets"},
      {"$.wanted.deeper", ""}};
  for (const auto& [path, expected] : cases) {
    INFO(path);
    CHECK(selected(path) == expected);
  }
}

TEST_CASE("JSONPath filters compare and test for existence") {
  const std::pair<const char*, const char*> cases[] = {{"@.in == 'query'", "q it's"},
                                                       {"(@.in != \"query\")", "id"},
                                                       {"@.name == 'it\\'s'", "it's"},
                                                       {"@.max", "id q"},
                                                       {"!@.max", "it's"},
                                                       {"@.max == 10", "q"},
                                                       {"@.max < 10", "id"},
                                                       {"@.max <= 10 && @.max > 9", "q"},
                                                       {"@.max >= 'a'", ""},
                                                       {"@.name == $.wanted", "q"},
                                                       {"@.in == 'path' || @.max && @.name == 'q'", "id q"},
                                                       {"!(@.in == 'path' || @.max)", "it's"}};
  for (const auto& [filter, expected] : cases) {
    INFO(filter);
    CHECK(selected("$..parameters[?" + std::string(filter) + "].name") == expected);
  }
  CHECK(selected("$.paths.*[?@.tags[?@ == 'old']].x-internal") == "true");
  CHECK(selected("$.paths.*[?@.x-internal == false].tags[0]") == "pets");
}

TEST_CASE("JSONPath that is not understood is refused at its character") {
  const std::pair<std::string, const char*> cases[] = {
      {"paths", "character 1 of the JSONPath: it must start with $"},
      {"$.paths[/pets]", "character 9 of the JSONPath: expected a quoted name"},
      {"$.", "expected a name"},
      {"$['a", "never closed"},
      {"$[99999999999999999999]", "valid index"},
      {"$[?match(@.a, 'b')]", "character 4 of the JSONPath: functions such as match()"},
      {"$[?@.a =~ /b/]", "regular expressions"},
      {"$[?@.a == b]", "put text in quotes"},
      {"$[?@.* == 1]", "single value"},
      {"$[?(@property == 'a')]", "@property"},
      {"$.paths.*~", "with ~"},
      {"$[?" + std::string(100, '(') + "@", "limit of 32 levels"}};
  for (const auto& [path, expected] : cases) {
    INFO(selected(path));
    CHECK(contains(selected(path), expected));
  }
  CHECK(selected("$..[?$..[?$..[?$..[?$..*]]]]") == "out of steps");
}

TEST_CASE("An overlay merges objects and extends arrays and replaces primitives") {
  CHECK(changed("a: {b: {c: 1, d: [1]}, e: 1}", "- {target: $.a, update: {b: {c: 2, d: [2], f: 3}}}") ==
        R"({"a":{"b":{"c":2,"d":[1,2],"f":3},"e":1}})");
  CHECK(changed("a: [1]", "- {target: $.a, update: {b: 2}}\n- {target: $.a, update: [3]}") ==
        R"({"a":[1,{"b":2},3]})");
  CHECK(changed("a: x\nb: y", "- {target: $.*, update: z}") == R"({"a":"z","b":"z"})");
  CHECK(changed("a: [1]", "- {target: \"$['a', 'a']\", update: 2}") == R"({"a":[1,2]})");
  CHECK(changed("a: [1]", "- {target: $, update: {a: }}") == R"({"a":[1]})");
}

TEST_CASE("Only Overlay 1.0 lets a property change its kind") {
  const std::string action = "- {target: $, update: {type: [a, b]}}";
  CHECK(changed("type: a", action, "1.0.0") == R"({"type":["a","b"]})");
  CHECK(changed("type: a", action)
            .starts_with("overlay:3:15: cannot merge this array into the string at #/type"));
  CHECK(contains(changed("a: {}", "- {target: $.a, update: text}", "1.0.0"), "cannot merge"));
}

TEST_CASE("An overlay moves a value by copying and removing it") {
  CHECK(changed("old: {a: 1}",
                "- {target: $, update: {new: {}}}\n- {target: $.new, copy: $.old}\n- {target: $.old, remove: "
                "true}") == R"({"new":{"a":1}})");
  CHECK(changed("a: {b: 1}", "- {target: $.a, copy: $}") == R"({"a":{"a":{"b":1},"b":1}})");
  CHECK(contains(changed("a: {}\nb: {}", "- {target: $.a, copy: $.*}"), "copy selects 2 values"));
}

TEST_CASE("Removing elements keeps the others and their places") {
  Source document =
      *read_source("api", "a:\n- {x: 1}\n- {b: [{x: 1}, {y: 2}]}\n- {x: 1, c: {x: 1}}\n- {z: 3}\n");
  REQUIRE_FALSE(overlay_onto(document, "- {target: '$..[?@.x]', remove: true}"));
  CHECK(json_text(document.root) == R"({"a":[{"b":[{"y":2}]},{"z":3}]})");
  CHECK(document.where("/a/0/b/0/y") == "api:3:17");
  CHECK(document.where("/a/1") == "api:5:3");
}

TEST_CASE("An action that selects nothing is noted and the rest go on") {
  Source document = *read_source("api", "a: 1");
  REQUIRE_FALSE(overlay_onto(document, "- {target: $.b, remove: true}\n- {target: $.a, update: 2}"));
  CHECK(json_text(document.root) == R"({"a":2})");
  REQUIRE(document.problems.size() == 1);
  CHECK(document.problems[0].where == "overlay:3:4");
}

TEST_CASE("A malformed overlay is refused with its place") {
  CHECK(changed("a: 1", "- {target: $.a, updte: 2}") ==
        "overlay:3:17: an action has no key \"updte\"; did you mean update?");
  CHECK(changed("a: 1", "- {update: 2}").starts_with("overlay:3:3: the action needs a JSONPath"));
  CHECK(changed("a: 1", "- {target: a, update: 2}").starts_with("overlay:3:4: at character 1"));
  CHECK(contains(changed("a: 1", "- {target: $, remove: true}"), "whole document"));
  CHECK(contains(changed("a: 1", "- {target: $.a, remove: $.a}"), "true or false"));
  CHECK(contains(changed("a: 1", ""), "no list of actions"));
  CHECK(contains(changed("a: 1", "- {}", "2.0.0"), "not a version"));
}

TEST_CASE("An overlay cannot grow a document without bound") {
  std::string doubling;
  for (int i = 0; i < 40; ++i) doubling += "- {target: $.a, copy: $.a}\n";
  CHECK(contains(changed("a: [" + std::string(100'000, 'x') + "]", doubling), "limit of 128 MiB"));

  const std::string deep = std::string(200, '[') + std::string(200, ']');
  CHECK(contains(changed("a: " + deep, "- {target: '$..[?!@.*]', update: " + deep + "}"),
                 "limit of 256 levels"));
}

}  // namespace unrest::overlay_test
