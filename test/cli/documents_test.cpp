#include <fmt/format.h>

#include "core/http/media_type.hpp"
#include "core/http/url.hpp"
#include "test/support/rig.hpp"

// Ordinary documents with traits that are easy to mishandle.
namespace unrest::documents_test {

using namespace test;

Texts bodies_in(const std::vector<Request>& log) {
  Texts bodies;
  for (const Request& request : log) bodies.insert(json_text(body_of(request)));
  return bodies;
}

std::vector<Request> valid_requests(Rig& rig, const std::string& flags = "") {
  const Run run = rig.fuzz("--mode positive " + flags);
  CHECK(run.status == 0);
  CHECK(run.report.at("problems") == Json::array());
  return rig.log();
}

TEST_CASE("Reserved characters in a path are escaped once") {
  Rig rig(openapi(R"(
  /wings/{wing}/beds:
    get:
      parameters:
        - {name: wing, in: path, required: true, example: day/night,
           schema: {type: string, enum: [east side, day/night, x+y, crèche]}}
      responses: {204: {description: Found}, 404: {description: Absent}})"));
  valid_requests(rig);
  CHECK(rig.targets() == Texts{"GET /wings/east%20side/beds", "GET /wings/day%2Fnight/beds",
                               "GET /wings/x%2By/beds", "GET /wings/cr%C3%A8che/beds"});
}

TEST_CASE("A query array is joined by a bare comma or repeats its key") {
  Rig rig(openapi(R"(
  /teas:
    get:
      parameters:
        - {name: leaves, in: query, required: true, explode: false,
           schema: {type: array, minItems: 2, maxItems: 2, uniqueItems: true, items: {type: string, enum: [assam, sencha]}}}
        - {name: cups, in: query, required: true,
           schema: {type: array, minItems: 2, maxItems: 2, items: {type: integer, enum: [3]}}}
      responses: {204: {description: Found}})"));
  for (const Request& request : valid_requests(rig)) {
    std::vector<std::string> pairs = split(cut(request.url, "?").second, "&");
    std::ranges::sort(pairs);
    INFO(request.url);
    REQUIRE(is_one_of(join(pairs, "&"),
                      {"cups=3&cups=3&leaves=assam,sencha", "cups=3&cups=3&leaves=sencha,assam"}));
  }
}

const std::string letters = openapi(R"(
  /letters:
    get:
      parameters: [{name: urgent, in: query, required: true, schema: {type: boolean}}]
      responses: {204: {description: Found}, 400: {description: Refused}})");

TEST_CASE("A valid boolean in a query is exactly true or false") {
  Rig rig(letters);
  valid_requests(rig);
  CHECK(rig.targets() == Texts{"GET /letters?urgent=false", "GET /letters?urgent=true"});
}

TEST_CASE("Accepting a missing or senseless boolean is a fault and accepting a common spelling is not") {
  const auto checks_when = [](bool takes_absent, bool takes_any) {
    Rig rig(letters, [=](const Request& request) {
      if (request.method != "GET") return answer(405);
      for (const auto& [name, value] : split_query(cut(request.url, "?").second)) {
        if (name != "urgent") continue;
        return answer(takes_any ||
                              is_one_of(lower(value), {"true", "false", "1", "0", "yes", "no", "on", "off"})
                          ? 204
                          : 400);
      }
      return answer(takes_absent ? 204 : 400);
    });
    return rig.fuzz().checks();
  };
  CHECK(checks_when(false, false) == Texts{});
  CHECK(checks_when(true, false) == Texts{"invalid_accepted"});
  CHECK(checks_when(false, true) == Texts{"invalid_accepted"});
}

TEST_CASE("Plain YAML scalars keep their YAML 1.2 meaning") {
  const std::string document = posting("/alarms", R"(type: object
additionalProperties: false
required: [off, land, date, time, volts]
properties:
  off: {type: string, enum: [no, on]}
  land: {type: string, enum: [NO]}
  date: {type: string, format: date, enum: [2033-11-02]}
  time:
    type: string
    enum:
      - 18:45
  volts: {type: number, minimum: 2e2, maximum: 2e2})");
  Rig rig(document);
  Texts switches;
  for (const Request& request : valid_requests(rig)) {
    Json body = body_of(request);
    switches.insert(text_member(body, "off"));
    body.erase("off");
    REQUIRE(body == json(R"({"land": "NO", "date": "2033-11-02", "time": "18:45", "volts": 200})"));
  }
  CHECK(switches == Texts{"no", "on"});
  for (const int status : {204, 400}) {
    const Run run =
        Rig(document, always(answer(status))).fuzz("--checks undocumented_status --max-requests 20");
    CHECK(run.checks() == Texts{});
    CHECK(run.report.at("notes") == Json::array());
  }
}

TEST_CASE("A recursive schema is generated and judged at depth") {
  const std::string document = openapi(R"(
  /topics:
    post:
      requestBody: {required: true, content: &topic {application/json: {schema: {$ref: "#/components/schemas/Topic"}}}}
      responses: {200: {description: Stored, content: *topic}}
components:
  schemas:
    Topic:
      type: object
      required: [label, below]
      properties:
        label: {type: string, minLength: 1, maxLength: 9}
        below: {type: array, items: {$ref: "#/components/schemas/Topic"}})");
  const auto tree = [](const char* leaf) {
    return always(answer(
        200, json(replace_all(R"({"label":"a","below":[{"label":"b","below":[{"label":LEAF,"below":[]}]}]})",
                              "LEAF", leaf))));
  };
  Rig sound(document, tree(R"("c")"));
  CHECK(std::ranges::any_of(valid_requests(sound),
                            [](const Request& request) { return !body_of(request).at("below").empty(); }));
  const Run run = Rig(document, tree("4")).fuzz("--mode positive --max-requests 5");
  CHECK(contains(text_member(run.fault("response_schema"), "message"), "/below/0/below/0/label"));
}

TEST_CASE("Anchors inside a pattern pin what surrounds them") {
  Rig rig(posting(
      "/seats",
      R"({type: object, required: [seat], properties: {seat: {type: string, pattern: '.*(^ROW-[K-M](0[1-9]|1[0-2])$).*'}}})"));
  Texts allowed;
  for (int i = 0; i < 36; ++i) allowed.insert(fmt::format("ROW-{:c}{:02}", 'K' + i / 12, 1 + i % 12));
  Texts verdicts;
  for (const Json& line : rig.run("generate api.yaml --mode all --count 200 --seed 1").lines()) {
    const std::string seat =
        text_member(parse_json(text_member(line, "body")).value.value_or(nullptr), "seat");
    INFO(line);
    verdicts.insert(json_text(line.at("valid")));
    if (line.at("valid") == true) REQUIRE(allowed.contains(seat));
  }
  CHECK((verdicts.contains("true") && verdicts.contains("false")));
  for (const auto& [seat, valid] :
       {std::pair("ROW-M12", true), {"xROW-K01", false}, {"ROW-K13", false}, {"ROW-K01\\n", false}}) {
    Rig judge(openapi(R"(
  /seat:
    get:
      responses:
        200: {description: One, content: {application/json: {schema: {type: string, pattern: '.*(^ROW-[K-M](0[1-9]|1[0-2])$).*'}}}})"),
              always(answer(200, json(fmt::format("\"{}\"", seat)))));
    INFO(seat);
    CHECK(judge.fuzz("--mode positive --max-requests 2").checks().empty() == valid);
  }
}

TEST_CASE("A pattern that nothing matches or that cannot be read does not end the run") {
  for (const char* pattern : {"a^b$c", "([unclosed"}) {
    Rig rig(posting("/seats", fmt::format("{{type: string, pattern: '{}'}}", pattern)) +
            "  /ping: {get: {responses: {204: {description: Up}}}}\n");
    CHECK(rig.fuzz("--mode positive --max-requests 20").reached("GET /ping"));
  }
}

TEST_CASE("A nullable field may be null in an answer but not absent") {
  const auto checks_for = [](const char* body) {
    Rig rig(openapi(R"(
  /vans:
    get:
      responses:
        200: {description: All, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Van"}}}}}
components:
  schemas:
    Van:
      type: object
      required: [plate, bay]
      properties: {plate: {type: string}, bay: {type: string, maxLength: 4, nullable: true}})"),
            always(answer(200, json(body))));
    return rig.fuzz("--mode positive --max-requests 3").checks();
  };
  CHECK(checks_for(R"([{"plate": "p", "bay": null}])") == Texts{});
  CHECK(checks_for(R"([{"plate": null, "bay": "b"}])") == Texts{"response_schema"});
  CHECK(checks_for(R"([{"plate": "p"}])") == Texts{"response_schema"});
}

TEST_CASE("Only an operation that requires a key is blamed for working without it") {
  const std::string document = openapi(R"(
  /news: {get: {security: [{}, staff: []], responses: {204: {description: Optional}}}}
  /map: {get: {security: [], responses: {204: {description: Public}}}}
  /wages: {get: {responses: {204: {description: Private}, 401: {description: Refused}}}}
security: [staff: []]
components: {securitySchemes: {staff: {type: apiKey, in: header, name: X-Staff-Key}}})");
  const auto blamed_when = [&](bool takes_absent, bool takes_wrong) {
    Rig rig(document, [=](const Request& request) {
      const std::string* key = request.headers.find("X-Staff-Key");
      const bool admitted = key == nullptr ? takes_absent : *key == "k-20417" || takes_wrong;
      return answer(request.method != "GET" ? 405 : path_of(request) != "/wages" || admitted ? 204 : 401);
    });
    const Run run = rig.fuzz("--max-requests 40 -H 'x-staff-KEY: k-20417'");
    CHECK(run.reached("GET /wages"));
    Texts blamed;
    for (const Json& fault : run.report.at("faults"))
      blamed.insert(text_member(fault, "check") + " " + json_text(fault.at("operations")));
    return blamed;
  };
  CHECK(blamed_when(false, false) == Texts{});
  CHECK(blamed_when(true, false) == Texts{R"(auth_not_enforced ["GET /wages"])"});
  CHECK(blamed_when(false, true) == Texts{R"(auth_not_enforced ["GET /wages"])"});
}

TEST_CASE("A link is followed through a chain of references") {
  const std::string document = openapi(R"(
  /counter:
    post:
      responses:
        201:
          description: Taken
          content: {application/json: {schema: {type: object, required: [chit], properties: {chit: {type: string}}}}}
          links: {fetch: {$ref: "#/components/links/First"}}
  /lockers/{door}:
    get:
      operationId: openLocker
      parameters: [{name: door, in: path, required: true, schema: {type: string}}]
      responses: {204: {description: Full}, 404: {description: Empty}}
components:
  links:
    First: {$ref: "#/components/links/Second"}
    Second: {operationId: openLocker, parameters: {door: $response.body#/chit}})",
                                       "3.1.0");
  for (const bool keeps : {true, false}) {
    Rig rig(document, [keeps](const Request& request) {
      if (request.method == "POST" && request.url == "/counter") return answer(201, {{"chit", "z-73"}});
      return answer(keeps && request.method == "GET" && request.url == "/lockers/z-73" ? 204 : 404);
    });
    const Run run = rig.fuzz("--max-requests 20");
    CHECK(rig.targets().contains("GET /lockers/z-73"));
    CHECK(has(run.report.at("notes"), Json{{"kind", "link"},
                                           {"operation", "GET /lockers/{door}"},
                                           {"message", "was sent by following a link from POST /counter"}}));
    CHECK(run.checks() == (keeps ? Texts{} : Texts{"created_not_found"}));
    if (!keeps)
      CHECK(run.fault("created_not_found")["operations"] ==
            json(R"(["POST /counter", "GET /lockers/{door}"])"));
  }
}

TEST_CASE("Relative servers start at the origin that served the document") {
  const std::string document = openapi(R"(
  /barrels: {get: &reach {responses: {204: {description: Reached}}}}
  /ready: {servers: [url: /admin], get: *reach}
servers: [url: /cellar/v3])");
  Rig rig(document, [&](const Request& request) {
    return request.url == "/spec/api.yaml" ? Response{.status = 200, .body = document} : answer(204);
  });
  const Run from_file = rig.run("fuzz api.yaml");
  CHECK(from_file.status == 2);
  CHECK(contains(from_file.err, "--url"));
  CHECK(rig.log().empty());
  CHECK(rig.run("fuzz $URL/spec/api.yaml --mode positive --max-requests 10").status == 0);
  CHECK(rig.targets() == Texts{"GET /spec/api.yaml", "GET /cellar/v3/barrels", "GET /admin/ready"});
}

TEST_CASE("A multipart body has a file part and a plain one inside its declared boundary") {
  Rig rig(replace_all(posting("/prints", R"(type: object
additionalProperties: false
required: [plate, glossy]
properties: {plate: {$ref: "#/components/schemas/Bytes"}, glossy: {type: boolean}})"),
                      "application/json", "multipart/form-data") +
          "components: {schemas: {Bytes: {type: string, format: binary}}}");
  for (const Request& request : valid_requests(rig, "--max-requests 30")) {
    const std::string boundary = header_parameter(request.headers.get("Content-Type"), "boundary");
    const std::vector<std::string> parts = split("\r\n" + request.body.value_or(""), "\r\n--" + boundary);
    REQUIRE(parts.size() == 4);
    CHECK(trim(parts[3]) == "--");
    const bool file_first = contains(parts[1], "; name=\"plate\"");
    const std::string_view file_head = cut(parts[file_first ? 1 : 2], "\r\n\r\n").first;
    CHECK(contains(file_head, "; name=\"plate\"; filename=\""));
    CHECK_FALSE(contains(file_head, "filename=\"\""));
    CHECK(contains(file_head, "Content-Type: application/octet-stream"));
    const auto [flag_head, flag] = cut(parts[file_first ? 2 : 1], "\r\n\r\n");
    CHECK(contains(flag_head, "name=\"glossy\""));
    CHECK_FALSE(contains(flag_head, "filename"));
    CHECK(is_one_of(flag, {"true", "false"}));
  }
}

TEST_CASE("Properties named like keywords are only field names") {
  Rig rig(posting("/footnotes", R"(type: object
additionalProperties: false
required: [$ref, type]
properties: {$ref: {type: string, enum: [page-2]}, type: {type: string, enum: [aside]}})"));
  CHECK(bodies_in(valid_requests(rig, "--max-requests 30")) == Texts{R"({"$ref":"page-2","type":"aside"})"});
}

TEST_CASE("The null type of OpenAPI 3.1 is covered and never taken for a wrong type") {
  Rig rig(posting("/drums", R"(type: object
required: [skin, pegs]
properties:
  skin: {anyOf: [{type: string, maxLength: 6}, {type: "null"}]}
  pegs: {type: [integer, "null"], exclusiveMinimum: 0, maximum: 5})",
                  "3.1.0"));
  Texts covered;
  for (const Request& request : valid_requests(rig)) {
    const Json body = body_of(request);
    covered.insert(
        {"skin " + std::string(body.at("skin").type_name()), "pegs " + json_text(body.at("pegs"))});
  }
  for (const char* wanted : {"skin null", "skin string", "pegs null", "pegs 1", "pegs 5"})
    CHECK(covered.count(wanted) == 1);
  CHECK_FALSE((covered.contains("pegs 0") || covered.contains("pegs 6")));

  Texts broken;
  for (const Json& line : rig.run("generate api.yaml --mode negative --count 150 --seed 1").lines()) {
    const Json body = parse_json(text_member(line, "body")).value.value_or(nullptr);
    if (line.at("valid") == false) broken.insert(json_text(member(body, "pegs")));
    INFO(line);
    if (contains_any(text_member(line, "reason"), {"/pegs", "/skin"}))
      CHECK_FALSE(contains(text_member(line, "reason"), "is null"));
  }
  CHECK((broken.contains("0") && broken.contains("6")));
}

}  // namespace unrest::documents_test
