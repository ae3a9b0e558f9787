#include "oracle/traffic/traffic.hpp"

#include <catch2/catch.hpp>

#include "core/text/text.hpp"
#include "test/specs/given_api.hpp"

namespace unrest {
namespace {

const std::string recorded_api = R"(
openapi: 3.0.3
servers: [{url: 'https://shop.test/v1'}]
paths:
  /pets:
    get: {parameters: [{name: tag, in: query, schema: {type: array, items: {type: string}}}]}
    post: {requestBody: {content: {application/json: {schema: {type: object}}}}}
  /pets/{id}:
    get: {parameters: [{name: id, in: path, required: true, schema: {type: string}}]}
  /pets/mine: {get: {}}
)";

struct ReadTraffic {
  ReadTraffic(std::string_view text, std::size_t chunk_size = 1000) {
    std::string chunk;
    const auto next = [&] {
      chunk = text.substr(0, chunk_size);
      text.remove_prefix(chunk.size());
      return std::string_view(chunk);
    };
    const auto found = read_traffic("calls", next, Router(api),
                                    [&](Record record) { records.push_back(std::move(record)); });
    if (found) problem = found->where + ": " + found->message;
  }

  Api api = given::document(recorded_api);
  std::vector<Record> records;
  std::string problem;
};

TEST_CASE("a recorded request is routed whatever its host and base path") {
  Api api = given::document(recorded_api);
  const Router router(api);
  const auto routed = [&](const std::string& url) {
    const Router::Match match = router.route({"GET", url});
    return match.operation != nullptr ? match.base_url + " " + match.operation->path : "none";
  };
  CHECK(routed("http://localhost:81/v1/pets/7?x=1") == "http://localhost:81/v1 /pets/{id}");
  CHECK(routed("http://a.test/pets/mine") == "http://a.test /pets/mine");
  CHECK(routed("http://a.test/gateway/shop/pets") == "http://a.test/gateway/shop /pets");
  CHECK(routed("http://a.test/v1/owners/7/pets") == "none");
  CHECK(routed("http://a.test/pets/7/pets") == "none");
  CHECK(routed("http://a.test/logo.png") == "none");
}

TEST_CASE("HAR is read in chunks of any size") {
  const ReadTraffic read(
      "\xef\xbb\xbf"
      R"({"log": {"pages": [{"title": "\"entries\": ["}], "entries": [
    {"request": {"method": "POST", "url": "http://a.test/v1/pets#top", "headers": [{"name": ":path", "value": "/"}],
                 "postData": {"mimeType": "application/json", "text": "{\"name\": \"]}\\\\\"}"}},
     "response": {"status": 201, "content": {"mimeType": "application/json", "encoding": "base64", "text": "eyJhIjoxfQ=="}}},
    {"request": {"method": "GET", "url": "http://cdn.test/x"}, "response": {"status": 200, "content": {"size": 9}}}]}})",
      GENERATE(1U, 2U, 7U, 1000U));
  REQUIRE(read.problem.empty());
  REQUIRE(read.records.size() == 2);
  CHECK(read.records[0].operation->name == "POST /pets");
  CHECK(read.records[0].values == Json{{"body", {{"name", "]}\\"}}}});
  CHECK(read.records[0].response.body == R"({"a":1})");
  CHECK(read.records[0].has_response_body);
  CHECK(read.records[1].operation == nullptr);
  CHECK(read.records[1].line == 5);
  CHECK(!read.records[1].has_response_body);
}

TEST_CASE("Beet's CSV is read in chunks of any size") {
  const ReadTraffic read(
      ",PATH,httpMethod,queryParameters,pathParameters,statusCode,responseBody\r\n"
      "1,/pets,GET,tag=a+b%2Cc;,,200,\"[\"\"\"\",\n\"\"x,y\"\"]\"\r\n\r\n"
      "2,/pets/{id},get,,id=a%2Fb;,404,",
      GENERATE(1U, 2U, 7U, 1000U));
  REQUIRE(read.problem.empty());
  REQUIRE(read.records.size() == 2);
  CHECK(read.records[0].values == Json{{"query", {{"tag", {"a b", "c"}}}}});
  CHECK(read.records[0].response.body == "[\"\",\n\"x,y\"]");
  CHECK(read.records[1].values == Json{{"path", {{"id", "a/b"}}}});
  CHECK(read.records[1].response.status == 404);
  CHECK(read.records[1].line == 5);
}

TEST_CASE("broken traffic is refused with its line") {
  const std::string header = "path,httpMethod,statusCode,responseBody\n/pets,GET,200,[]\n";
  CHECK(ReadTraffic(" \n").problem == "calls: the file is empty");
  CHECK(ReadTraffic("a,b\n1,2").problem == "calls:1: this is neither HAR nor CSV with a column httpMethod");
  CHECK(ReadTraffic(header + "/pets,GET,200").problem == "calls:3: the row has 3 cells and the header 4");
  CHECK(ReadTraffic(header + "/pets,GET,OK,[]").problem == "calls:3: the statusCode \"OK\" is no status");
  CHECK(ReadTraffic(header + "/pets,GET,200,\"[\n").problem == "calls:3: a quoted cell never ends");
  CHECK(ReadTraffic(header + "/pets").records.size() == 1);
  CHECK(ReadTraffic(R"({"log": {}})").problem == "calls:1: the JSON has no list at log.entries");
  CHECK(ReadTraffic("{\"log\": {\"entries\": [\n{\"request\": {").problem ==
        "calls:2: the list of entries breaks off");
  CHECK(ReadTraffic("{\"log\": {\"entries\": [\n\n{}]}}").problem ==
        "calls:3: the entry has no request with a method and a URL");
  CHECK(ReadTraffic("{\"log\": {\"entries\": [\n{\"a\": x}]}}")
            .problem.starts_with("calls:2: the entry is not JSON"));
}

}  // namespace
}  // namespace unrest
