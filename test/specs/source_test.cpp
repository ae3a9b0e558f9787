#include "specs/document/source.hpp"

#include "core/random.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "specs/document/openapi_source.hpp"
#include "specs/document/quick_yaml.hpp"
#include "test/support/catch.hpp"

namespace unrest::source_test {

using namespace std::string_literals;

// The value as compact JSON, or the refusal.
std::string read(std::string_view bytes, Reading reading = Reading::lenient) {
  const Result<Source> source = read_source("f", bytes, reading);
  return source ? json_text(source->root) : source.problem().text();
}

std::string forgiven(std::string_view bytes) {
  std::string all;
  const Source source = *read_source("f", bytes);
  for (const Problem& problem : source.problems) all += problem.text() + "\n";
  return all;
}

std::string refusal(std::string_view bytes, const std::string& name = "f") {
  const Result<OpenApiSource> document = read_openapi_source(name, bytes);
  return document ? "accepted" : document.problem().text();
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

template <class Unit>
std::string wide(std::basic_string_view<Unit> text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (std::size_t i = 0; i < sizeof(Unit); ++i) {
      bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof(Unit) - 1 - i : i)));
    }
  }
  return bytes;
}

TEST_CASE("Ordinary YAML is read quickly, and the rest is left to the library") {
  const auto quickly = [](std::string_view text) {
    const auto source = read_ordinary_yaml("f", text, Reading::lenient);
    return source ? json_text(source->root) : "left";
  };
  CHECK(quickly("a:\n- b: [1, 'x']\n  c: two\n    lines # no more\nd: {}") ==
        R"({"a":[{"b":[1,"x"],"c":"two lines"}],"d":{}})");
  CHECK(quickly("a: >-\n  b\n  c\n\n  d\ne: \"\\U0001F600\"\n") == R"({"a":"b c\nd","e":"😀"})");
  for (const char* rare :
       {"a: &b 1\n", "a: b: c\n", "a: 1\n b: 2\n", "a: -\n\n  b\n", "a: 'b\n", "a: [b\n", "a: |\n  b"})
    CHECK(quickly(rare) == "left");
}

TEST_CASE("A file reads the same in every usual encoding") {
  const std::string expected = R"({"title":"café 😀"})";
  CHECK(read("\xef\xbb\xbftitle: café 😀\n") == expected);
  for (const bool big_endian : {false, true}) {
    for (const std::size_t mark : {0U, 1U}) {
      CHECK(read(wide(std::u16string_view(u"\ufefftitle: café 😀\r\n").substr(mark), big_endian)) ==
            expected);
      CHECK(read(wide(std::u32string_view(U"\ufefftitle: café 😀\r\n").substr(mark), big_endian)) ==
            expected);
    }
  }
  CHECK(read("a: caf\xe9 \x80 \x93x\x94 é") == R"({"a":"café € “x” é"})");
}

TEST_CASE("Line ends and stray control characters do not change a file") {
  for (const char* end : {"\r\n", "\r", "\r\r\n"}) {
    CHECK(read(replace_all("a: |\n  x\n  y\nb: 1\n", "\n", end)) == R"({"a":"x\ny\n","b":1})");
  }
  CHECK(read("{\"a\": 1}\n\x1a\0\0\0\0\0\0\0"s) == R"({"a":1})");
  CHECK(read("a: 1\nb: x\0y\x04\xc2\x9f\nc: 2\n"s) == R"({"a":1,"b":"xy","c":2})");
  CHECK(forgiven("a: 1\nb: x\0y\n"s).starts_with("f:2:5: control characters"));
  CHECK(forgiven("a: 1\r\n\x1a").empty());
}

TEST_CASE("Text copied from a chat or a terminal is read") {
  CHECK(read_source("f", "```yaml\na: 1\n```\n")->where("/a") == "f:2:1");
  CHECK(read("a: |\n  ```\n  x\n  ```\n") == R"({"a":"```\nx\n```\n"})");
  CHECK(read("{\x1b[1;34m\"a\"\x1b[0m: 1}") == R"({"a":1})");
}

TEST_CASE("Unquoted scalars follow the core schema of YAML 1.2") {
  CHECK(read("[no, on, 2024-01-31, 1:30, 1_000, 1.0.0, .inf, 1e400, 0x, +-1]") ==
        R"(["no","on","2024-01-31","1:30","1_000","1.0.0",".inf","1e400","0x","+-1"])");
  CHECK(read("a: [~, True, FALSE, 0x1F, 0o17, 017, +1, -2, .5, 1e3, 18446744073709551615]") ==
        R"({"a":[null,true,false,31,15,17,1,-2,0.5,1000.0,18446744073709551615]})");
  CHECK(read("a: ['1', \"true\", !!str 2, !!int '3', 'null']") == R"({"a":["1","true","2",3,"null"]})");
  CHECK(read("200: a\nnull: b\n~: c\n1.10: d") == R"({"1.10":"d","200":"a","null":"b","~":"c"})");
}

TEST_CASE("An exact reading keeps spellings and forgives no lost value") {
  CHECK(read("a: [7, 007, 1.10, 1.5, True, true]", Reading::exact) ==
        R"({"a":[7,"007","1.10",1.5,"True",true]})");
  CHECK(read("a: 1\na: 2", Reading::exact).starts_with("f:2:1: the key \"a\" is repeated"));
  CHECK(contains(read("a: 1\n---\nb: 2", Reading::exact), "several YAML documents"));
}

TEST_CASE("Aliases are copied and explicit keys win over merged ones") {
  CHECK(read("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\nd: {'<<': *a}") ==
        R"({"a":{"x":1,"y":1},"b":{"y":2,"z":2},"c":{"x":3,"y":1,"z":2},"d":{"<<":{"x":1,"y":1}}})");
  CHECK(read("a: &a [*a]").starts_with("f:1:8: this alias stands inside"));
  CHECK(contains(read("a: *b"), "no anchor"));
}

TEST_CASE("YAML that the library alone would stop at is read") {
  CHECK(read("a: [http://x.test/?q=1, GET /pets/{id}, ${TOKEN:-x}, why?]") ==
        R"({"a":["http://x.test/?q=1","GET /pets/{id}","${TOKEN:-x}","why?"]})");
  CHECK(read(R"(a: ["\uD83D\uDE00", '\uD83D', "\\uD83D", "x\_y\N"])") ==
        "{\"a\":[\"😀\",\"\\\\uD83D\",\"\\\\uD83D\",\"x\u00a0y\xc2\x85\"]}");
  CHECK(read("? a\n: 1") == R"({"a":1})");
  CHECK(contains(forgiven("a: {{name}}"), "in quotes"));
}

TEST_CASE("Tabs and no-break spaces indent when their meaning is clear") {
  const std::string clean = "a:\n  - b: 1\n    c:\n      d: x\n";
  CHECK(read(replace_all(clean, "  ", "\t")) == read(clean));
  CHECK(read(replace_all(clean, " ", "\u00a0")) == read(clean));
  CHECK(read("a:\n\u00a0\u00a0b: 1\u00a0\n") == R"({"a":{"b":1}})");
  CHECK(read("a:\n    b: 1\n\tc: 2\n") == R"({"a":{"b":1,"c":2}})");
  CHECK(read("a:\n  b:\n    c: 1\n\td: 2\n")
            .starts_with("f:4:1: tabs are used as indentation, and the meaning"));

  const std::string text_block = "a: |\n  x\n  \ty\n  \u00a0z\n";
  CHECK(read(text_block) == "{\"a\":\"x\\n\\ty\\n\u00a0z\\n\"}");
  CHECK(forgiven(text_block).empty());
}

TEST_CASE("JSON may have comments and trailing commas and line breaks in strings") {
  CHECK(read("// x\n{\"a\": [1, /* y */ 2,], \"b\": \"//\n/*\",}") == R"({"a":[1,2],"b":"//\n/*"})");
  CHECK(read(R"(["\ud83d\ude00\u00e9\n", "\ud83d", "\d+", -0.5e1])") == R"(["😀é\n","�","\\d+",-5.0])");
  CHECK(read("{a: 'b', \"c\": d}") == R"({"a":"b","c":"d"})");
}

TEST_CASE("A syntax error gives its line and column") {
  CHECK(read("{\"é\": 1 \"b\": 2}").starts_with("f:1:9: invalid JSON: expected a comma"));
  CHECK(read("{\"a\": [1,\n").starts_with("f:2:1: the JSON ends too early"));
  CHECK(read("{\"a\": \"x,\n \"b\": 1}").starts_with("f:1:7: this string is not closed"));
  CHECK(read("{\"a\": 1}}").starts_with("f:1:9: more text follows"));
  CHECK(contains(read("{“a”: 1}"), "curly quotes"));
  CHECK(read("a: 1\nb: x: y\n").starts_with("f:2:5: invalid YAML"));
  CHECK(read("a: 1\nb: \"x\nc: 2\n").starts_with("f:2:4: invalid YAML: this quote"));
  CHECK(read("a: \"x\nb: \"y\"\nc: 1\n").starts_with("f:1:4: invalid YAML: this quote"));
  CHECK(read("  a: 1\nb: 2\n").starts_with("f:2:1: invalid YAML"));
  CHECK(read("a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n")
            .starts_with("f:2:1: the file holds a merge conflict"));
}

TEST_CASE("The last of two equal keys wins and is reported") {
  for (const char* text : {"a: 1\na: 2", "{\"a\": 1,\n\"a\": 2}"}) {
    CHECK(read(text) == R"({"a":2})");
    CHECK(forgiven(text).starts_with("f:2:1: the key \"a\" is repeated"));
    CHECK(read_source("f", text)->where("/a") == "f:2:1");
  }
  CHECK(forgiven("a: {b: 1}\nb: {b: 1}").empty());
}

TEST_CASE("Of several YAML documents the OpenAPI one is read") {
  CHECK(read("---\ntitle: page\n---\nopenapi: 3.0.0\n") == R"({"openapi":"3.0.0"})");
  CHECK(forgiven("a: 1\n---\nb: 2\n").starts_with("f:3:1: the file holds several"));
  CHECK(forgiven("%YAML 1.2\n---\na: 1\n...\n---\n").empty());
}

TEST_CASE("Every value of a source knows its place") {
  const Source yaml = *read_source("y", "paths:\n  /a~b:\n    - x\n    - {é: 1, k: &v [2]}\nz: *v\n");
  CHECK(yaml.where("/paths/~1a~0b") == "y:2:3");
  CHECK(yaml.where("/paths/~1a~0b/0") == "y:3:7");
  CHECK(yaml.where("/paths/~1a~0b/1/k") == "y:4:14");
  CHECK(yaml.where("/z/0") == "y:5:1");
  CHECK(yaml.where("/absent/deeper") == "y:1:1");
  CHECK(read_source("j", "{\n \"a\": [1,\n  {\"b\": 2}]}")->where("/a/1/b") == "j:3:4");
  CHECK(read_source("e", "")->where("/a") == "e");
}

TEST_CASE("A source past a limit is refused by name") {
  const auto nested = [](std::size_t depth) { return repeated("[", depth) + repeated("]", depth); };
  CHECK(read(nested(max_json_depth)) == nested(max_json_depth));
  CHECK(contains(read(nested(max_json_depth + 1)), "limit of 256 levels"));
  CHECK(contains(read("a: " + nested(2000)), "limit of 256 levels"));
  CHECK(contains(read(repeated("- ", 2000) + "x"), "limit of 256 levels"));
  CHECK(contains(read("a: &a " + nested(200) + "\nb: " + repeated("[", 100) + "*a" + repeated("]", 100)),
                 "256 levels"));
  CHECK(contains(read(repeated("---\n", 200)), "limit of 100 YAML documents"));

  std::string laughs = "a0: &a0 " + repeated("x", 20'000) + "\n";
  for (int level = 1; level < 12; ++level) {
    const std::string name = "a" + std::to_string(level);
    laughs += name + ": &" + name + " [" + repeated("*a" + std::to_string(level - 1) + ",", 10) + "]\n";
  }
  CHECK(contains(read(laughs), "limit of 128 MiB"));
}

TEST_CASE("Damaged text gives valid UTF-8 or a problem with a place") {
  const std::string samples[] = {"a: &x [1, \"b\\n\", {c: 'd'}]\ne:\n  - <<: {f: *x}\n    g: |\n      h\n",
                                 R"({"a": [1.5, "\u00e9", {"b": null}], /* c */ "d": true})"};
  const std::string_view marks = "\"'\\[]{}:,-?&*!|>#%\t\n \xc2\xa0\xff";
  Random random(1);
  for (std::size_t round = 0; round < 600; ++round) {
    std::string text = samples[round % 2];
    for (int change = 0; change < 3; ++change)
      text[random.bits() % text.size()] = marks[random.bits() % marks.size()];
    const Result<Source> source = read_source("f", text);
    INFO(printable(text));
    CHECK((source ? is_utf8(source->root.dump()) : source.problem().where.starts_with("f:")));
  }
}

TEST_CASE("The OpenAPI version is found however it is written") {
  const std::pair<const char*, int> cases[] = {{"swagger: 2.0", 20},
                                               {"swagger: '2'", 20},
                                               {"openapi: 3", 30},
                                               {"openapi: 3.0.0-rc2", 30},
                                               {"openapi: 3.1", 31},
                                               {"openapi: v3.2.0", 32},
                                               {"openapi: 3.7.1", 32},
                                               {"swagger: 3.0.1", 30},
                                               {"paths: {/a: {get: {}}}", 30},
                                               {"paths: {/a: {get: {responses: {200: {schema: {}}}}}}", 20}};
  for (const auto& [text, version] : cases) {
    INFO(text);
    CHECK(read_openapi_source("f", text)->version == version);
  }
  CHECK(read_openapi_source("f", "openapi: 3.1.1")->source.problems.empty());
  CHECK(read_openapi_source("f", "paths: {/a: {get: {}}}")->source.problems.size() == 1);
  CHECK(refusal("openapi: 4.0.0").starts_with("f:1:1: this is not a version"));
  CHECK(contains(refusal("paths: {home: /tmp}"), "not an OpenAPI document"));
}

TEST_CASE("Top-level keys in another letter case are renamed") {
  const Source source = read_openapi_source("f", "OpenAPI: 3.0.0\nPaths:\n  /a: {}\n")->source;
  CHECK(json_text(source.root) == R"({"openapi":"3.0.0","paths":{"/a":{}}})");
  CHECK(source.where("/paths/~1a") == "f:3:3");
  CHECK(source.problems.size() == 2);
}

TEST_CASE("A file of another kind is named") {
  const std::pair<std::string, const char*> cases[] = {
      {"", "empty"},
      {"# nothing\n", "empty"},
      {"<!DOCTYPE html><html>a: b: c</html>", "HTML page"},
      {R"({"info": {"_postman_id": "1"}, "item": [)", "Postman"},
      {R"({"_type": "export", "__export_format": 4})", "Insomnia"},
      {R"({"log": {"entries": []}})", "HAR"},
      {"#%RAML 1.0\ntitle: a: b", "RAML"},
      {"asyncapi: 2.6.0\nchannels: [", "AsyncAPI"},
      {"FORMAT: 1A\n\n# API\n+ Response 200", "API Blueprint"},
      {R"(<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"/>)", "WSDL"},
      {"<?xml version=\"1.0\"?><a/>", "XML"},
      {"type Query {\n  pet(id: ID!): Pet\n}", "GraphQL"},
      {R"({"kind": "discovery#restDescription"})", "Google discovery"},
      {R"({"swaggerVersion": "1.2", "apis": []})", "Swagger 1.x"},
      {"type: object\nproperties: {}", "JSON Schema"},
      {"overlay: 1.0.0\nactions: []", "Overlay"},
      {"apis: {shop: {spec: a.yaml}}", "--config"},
      {"\x1f\x8b\x08", "gzip"},
      {"PK\x03\x04", "zip"},
      {"%PDF-1.7", "PDF"},
      {"\x7f\x45LF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0>"s, "binary"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:1\n", "git lfs pull"},
      {R"({"status": 401, "error": "Unauthorized"})", "error message"},
      {R"("{\"openapi\": \"3.0.0\"}")", "JSON inside"}};
  for (const auto& [bytes, name] : cases) {
    INFO(refusal(bytes));
    CHECK(contains(refusal(bytes), name));
  }
  CHECK(refusal("openapi: 3.0.0\ninfo: {\"_postman_id\": 1}") == "accepted");
  CHECK(contains(refusal("openapi: 3.0.0\ninfo: {\"_postman_id\": 1"), "invalid YAML"));
}

TEST_CASE("A documentation page gives away the address of its document") {
  CHECK(refusal("<html><script>SwaggerUIBundle({\n url: '/v1/api.json'})</script>", "https://a.test/docs")
            .ends_with("https://a.test/v1/api.json"));
  CHECK(refusal("<html><redoc spec-url=\"api.yaml\">").ends_with(": api.yaml"));
  CHECK(contains(refusal("<html><script>track({ url: '/hit'})</script>"), "often /openapi.json"));
}

}  // namespace unrest::source_test
