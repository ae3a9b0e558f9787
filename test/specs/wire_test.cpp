#include <fmt/format.h>

#include "core/http/media_type.hpp"
#include "core/text/text.hpp"
#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

namespace unrest::wire_test {

using namespace given;

const std::string colours = "{type: array, items: {type: string}}";
const std::string mixture = "{type: object, additionalProperties: {type: integer}}";

std::string target_of(GivenOperation& operation, const Json& values) {
  return operation.encode(values).url.substr(base_url.size());
}

DecodedRequest decode_target(GivenOperation& operation, const std::string& target) {
  return operation.decode({"GET", base_url + target});
}

Json body_of(GivenOperation& operation, const std::string& type, const std::string& bytes) {
  const DecodedRequest decoded = operation.decode({"POST", base_url + "/p", {{"Content-Type", type}}, bytes});
  CHECK(decoded.doubts.empty());
  return member(decoded.inputs.values, "body");
}

TEST_CASE("Each style is spelled as in OpenAPI's table") {
  struct Row {
    std::string in, form, empty, text, array, object;
  };
  const Row table[] = {
      {"path", "style: matrix", ";color", ";color=blue", ";color=blue,black", ";color=G,200,R,100"},
      {"path", "style: matrix, explode: true", ";color", ";color=blue", ";color=blue;color=black",
       ";G=200;R=100"},
      {"path", "style: label", "", ".blue", ".blue,black", ".G,200,R,100"},
      {"path", "style: label, explode: true", "", ".blue", ".blue.black", ".G=200.R=100"},
      {"path", "style: simple", "", "blue", "blue,black", "G,200,R,100"},
      {"path", "explode: true", "", "blue", "blue,black", "G=200,R=100"},
      {"query", "explode: false", "?color=", "?color=blue", "?color=blue,black", "?color=G,200,R,100"},
      {"query", "style: form", "?color=", "?color=blue", "?color=blue&color=black", "?G=200&R=100"},
      {"query", "style: spaceDelimited", "", "", "?color=blue%20black", "?color=G%20200%20R%20100"},
      {"query", "style: pipeDelimited", "", "", "?color=blue%7Cblack", "?color=G%7C200%7CR%7C100"},
      {"query", "style: deepObject", "", "", "", "?color%5BG%5D=200&color%5BR%5D=100"},
  };
  for (const Row& row : table) {
    auto operation = with_parameters(fmt::format("{{name: color, in: {}, {}}}", row.in, row.form),
                                     row.in == "path" ? "/{color}" : "/");
    for (const auto& [value, expected] : NamedValues{{"''", row.empty},
                                                     {"blue", row.text},
                                                     {"[blue, black]", row.array},
                                                     {"{R: 100, G: 200}", row.object}}) {
      if (!expected.empty())
        CHECK(target_of(operation, {{row.in, {{"color", yaml(value)}}}}) == "/" + expected);
    }
  }
}

TEST_CASE("Each collection format has its delimiter") {
  for (const auto& [format, expected] : NamedValues{
           {"csv", "a,b"}, {"ssv", "a%20b"}, {"tsv", "a%09b"}, {"pipes", "a%7Cb"}, {"multi", "a&c=b"}}) {
    GivenOperation operation(
        "get", "/p", "{parameters: [{name: c, in: query, type: array, collectionFormat: " + format + "}]}",
        "swagger: '2.0'");
    CHECK(target_of(operation, yaml("{query: {c: [a, b]}}")) == "/p?c=" + expected);
  }
}

TEST_CASE("A path value is escaped once and cannot leave its segment") {
  auto operation = with_parameters("{name: x, in: path}", "/a/{x}/b");
  for (const auto& [value, expected] : NamedValues{{"cold store", "cold%20store"},
                                                   {"dry/bulk", "dry%2Fbulk"},
                                                   {"a+b", "a%2Bb"},
                                                   {"café", "caf%C3%A9"},
                                                   {"..", "%2E%2E"}}) {
    CHECK(target_of(operation, {{"path", {{"x", value}}}}) == "/a/" + expected + "/b");
  }
}

TEST_CASE("An item that holds its delimiter has it escaped") {
  auto label = with_parameters("{name: x, in: path, style: label, explode: true}", "/{x}");
  CHECK(target_of(label, yaml("{path: {x: [1.5, 2]}}")) == "/.1%2E5.2");
  auto reserved = with_parameters("{name: x, in: query, explode: false, allowReserved: true}");
  CHECK(target_of(reserved, yaml("{query: {x: ['a/b,c', d]}}")) == "/p?x=a/b%2Cc,d");
  CHECK(target_of(reserved, yaml("{query: {x: 'a/b,c&'}}")) == "/p?x=a/b,c%26");
}

TEST_CASE("A header cannot be made to hold a line break") {
  auto operation = with_parameters("{name: X-Note, in: header}");
  CHECK(operation.encode({{"header", {{"X-Note", "a\r\nb"}}}}).headers.get("X-Note") == "ab");
}

TEST_CASE("The cookie style escapes only what a cookie cannot hold") {
  auto operation = with_parameters("{name: a, in: cookie, style: cookie}, {name: b, in: cookie}");
  const auto cookies_for = [&](const Json& values) {
    return operation.encode({{"cookie", values}}).headers.get("Cookie");
  };
  CHECK(cookies_for({{"a", "x+y/z=="}, {"b", "x+y"}}) == "a=x+y/z==; b=x%2By");
  CHECK(cookies_for({{"a", "x; b=y"}}) == "a=x%3B%20b=y");
  const DecodedRequest decoded = operation.decode({"GET", base_url + "/p", {{"Cookie", "a=x+y/z=="}}});
  CHECK(decoded.inputs.values == yaml("{cookie: {a: x+y/z==}}"));
  CHECK(decoded.doubts.empty());
}

TEST_CASE("Other clients' spellings of a delimiter are read too") {
  auto operation = with_parameters("{name: p, in: query, style: pipeDelimited, schema: " + colours +
                                   "}, {name: s, in: query, style: spaceDelimited, schema: " + colours +
                                   "}, {name: a, in: cookie}, {name: b, in: cookie}");
  const DecodedRequest decoded =
      operation.decode({"GET", base_url + "/p?p=a|b%7cc&s=a+b", {{"Cookie", "a=x;b=y"}}});
  CHECK(decoded.inputs.values == yaml("{query: {p: [a, b, c], s: [a, b]}, cookie: {a: x, b: y}}"));
  CHECK(decoded.doubts.empty());
}

TEST_CASE("A segment that can be split in two ways is doubtful") {
  auto operation = with_parameters("{name: a, in: path}, {name: b, in: path}", "/{a}.{b}");
  CHECK(decode_target(operation, "/report.pdf").doubts.empty());
  CHECK_FALSE(decode_target(operation, "/report.v2.pdf").doubts.empty());
  auto joined =
      with_parameters("{name: a, in: path}, {name: b, in: path, schema: {enum: [.json]}}", "/{a}{b}");
  CHECK(decode_target(joined, "/report.json").inputs.values == yaml("{path: {a: report, b: .json}}"));
  CHECK(decode_target(joined, "/report.json").doubts.empty());
  CHECK_FALSE(decode_target(joined, "/report.pdf").doubts.empty());
}

TEST_CASE("A label or matrix value without its prefix is doubtful") {
  auto operation =
      with_parameters("{name: a, in: path, style: label}, {name: b, in: path, style: matrix}", "/{a}/{b}");
  CHECK(decode_target(operation, "/.x/;b=y").doubts.empty());
  CHECK_FALSE(decode_target(operation, "/x/;b=y").doubts.empty());
  CHECK_FALSE(decode_target(operation, "/.x/;c=y").doubts.empty());
}

TEST_CASE("A pair that two parameters could claim is doubtful") {
  auto shared =
      with_parameters("{name: n, in: query}, {name: o, in: query, schema: {properties: {n: {}, m: {}}}}");
  CHECK(decode_target(shared, "/p?m=1").doubts.empty());
  CHECK_FALSE(decode_target(shared, "/p?n=1&m=1").doubts.empty());
  auto maps = with_parameters("{name: a, in: query, schema: " + mixture +
                              "}, {name: b, in: query, schema: " + mixture + "}");
  CHECK_FALSE(decode_target(maps, "/p?x=1&y=2").doubts.empty());
}

TEST_CASE("A multipart body names its boundary and gives only files a file name") {
  auto operation =
      with_body("multipart/form-data",
                "{properties: {sheet: {type: string, format: binary}, duplex: {type: boolean}}}");
  const Request request = operation.encode(yaml("{body: {sheet: raw, duplex: true}}"));
  const std::string boundary = header_parameter(request.headers.get("Content-Type"), "boundary");
  CHECK(replace_all(request.body.value_or(""), boundary, "B") ==
        "--B\r\nContent-Disposition: form-data; name=\"duplex\"\r\n\r\ntrue\r\n"
        "--B\r\nContent-Disposition: form-data; name=\"sheet\"; filename=\"sample.txt\"\r\n"
        "Content-Type: application/octet-stream\r\n\r\nraw\r\n--B--\r\n");
}

TEST_CASE("A part's name is found among its headers and a file is never split at commas") {
  auto operation = with_body("multipart/form-data",
                             "{properties: {files: {type: array, items: {type: string, format: binary}}}}");
  CHECK(body_of(operation, "multipart/form-data; boundary=B",
                "--B\r\nContent-Type: text/csv\r\ncontent-disposition: form-data; "
                "name=files\r\n\r\na,b\r\n--B--") == yaml("{files: ['a,b']}"));
}

TEST_CASE("A form is read by the alternative that it fits") {
  const std::string type = "application/x-www-form-urlencoded";
  auto operation = with_body(type, R"({oneOf: [
    {required: [kind], properties: {kind: {enum: [one]}, n: {type: string}}},
    {required: [kind], properties: {kind: {enum: [many]}, n: {type: array, items: {type: integer}}}}]})");
  CHECK(body_of(operation, type, "kind=one&n=1") == yaml("{kind: one, n: '1'}"));
  CHECK(body_of(operation, type, "kind=many&n=1") == yaml("{kind: many, n: [1]}"));
}

TEST_CASE("XML follows names and attributes and wrapping and declares each prefix") {
  auto operation = with_body("application/xml", R"({xml: {name: pet}, properties: {
    id: {type: integer, xml: {attribute: true, prefix: p, namespace: 'urn:p'}},
    tags: {type: array, xml: {wrapped: true}, items: {type: string, xml: {name: tag}}},
    urls: {type: array, xml: {name: ignored}, items: {type: string}}}})");
  CHECK(
      operation.encode(yaml("{body: {id: 1, tags: ['<', b], urls: [u, v]}}")).body ==
      R"(<?xml version="1.0"?><pet xmlns:p="urn:p" p:id="1"><tags><tag>&lt;</tag><tag>b</tag></tags><urls>u</urls><urls>v</urls></pet>)");
}

TEST_CASE("A range of media types is sent as one of its members") {
  CHECK(with_body("*/*", "{type: object}").encode(yaml("{body: {}}")).headers.get("Content-Type") ==
        "application/json");
  CHECK(with_body("image/*", "{type: string, format: binary}")
            .encode(yaml("{body: GIF89a}"))
            .headers.get("Content-Type") == "image/gif");
}

TEST_CASE("A list is doubted where its items are right only if they hold its delimiter") {
  const std::pair<std::string, std::string> forms[] = {{"in: query, style: spaceDelimited", " "},
                                                       {"in: query, style: pipeDelimited", "|"},
                                                       {"in: header", ","}};
  for (const auto& [form, delimiter] : forms) {
    INFO(form);
    const std::string item = "New" + delimiter + "York";
    auto operation = with_parameters("{name: to, " + form + ", schema: {type: array, items: {enum: [Oslo, '" +
                                     item + "']}}}");
    const auto validity = [&, in = contains(form, "query") ? "query" : "header"](const std::string& items) {
      return operation.judge_values(fmt::format("{{{}: {{to: [{}]}}}}", in, items)).validity;
    };
    CHECK(validity("Oslo, '" + item + "'") == Validity::uncertain);
    CHECK(validity("Oslo, Oslo") == Validity::valid);
    CHECK(validity("Oslo, York") == Validity::invalid);
  }
  auto parts = with_body("multipart/form-data", "{properties: {to: {type: array, items: {enum: ['a,b']}}}}",
                         "{to: {explode: false}}");
  CHECK(parts.judge_values("{body: {to: ['a,b']}}").validity == Validity::uncertain);
}

TEST_CASE("A part has the type that its encoding declares") {
  auto operation =
      with_body("multipart/form-data",
                "{properties: {rows: {type: string}, link: {type: object}, note: {type: object}, photo: {}}}",
                "{rows: {contentType: text/csv}, link: {contentType: application/ld+json}, "
                "note: {headers: {X-Rank: {}}}, photo: {contentType: 'image/png, image/gif'}}");
  const std::string body =
      operation.encode(yaml("{body: {rows: 'a,b', link: {k: 1}, note: {k: 2}, photo: raw}}"))
          .body.value_or("");
  CHECK(contains(body, "name=\"rows\"\r\nContent-Type: text/csv\r\n\r\na,b\r\n"));
  CHECK(contains(body, "name=\"link\"\r\nContent-Type: application/ld+json\r\n\r\n{\"k\":1}\r\n"));
  CHECK(contains(body, "name=\"note\"\r\nContent-Type: application/json\r\n\r\n{\"k\":2}\r\n"));
  CHECK(contains(body, "name=\"photo\"; filename=\"sample.txt\"\r\nContent-Type: image/png\r\n\r\nraw\r\n"));
}

TEST_CASE("Accept keeps the parameters that choose among answers") {
  const auto accept = [](const std::string& content) {
    GivenOperation operation("get", "/p", "{responses: {200: {content: {" + content + "}}}}");
    return operation.encode(Json::object()).headers.get("Accept");
  };
  CHECK(accept("'application/json; charset=utf-8': {}") == "application/json, */*;q=0.5");
  CHECK(accept("'application/json; version=2': {}, 'application/json; version=3': {}") ==
        "application/json;version=2, */*;q=0.5");
  CHECK(accept("'text/csv; header=present': {}") == "*/*");
}

}  // namespace unrest::wire_test
