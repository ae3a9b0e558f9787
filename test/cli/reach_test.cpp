#include <fmt/format.h>

#include "test/support/depot.hpp"

// Getting a 2xx from operations that need an id, a value that the document does not give, or a login.
namespace unrest::reach_test {

using namespace test;

TEST_CASE("Every operation is reached with ids from bodies or envelopes or Location") {
  for (const DepotTraits& traits : {DepotTraits{}, {.envelopes = true}, {.location_only = true}}) {
    Depot depot(traits);
    INFO("envelopes " << traits.envelopes << ", location " << traits.location_only);
    CHECK(Rig(depot.document(), depot.handler()).fuzz("--max-requests 150").unreached() == Texts{});
  }
}

TEST_CASE("A resource is reached by a path that says by what, and a list once it has ceased to be a 404") {
  const std::string document = openapi(R"(
  /pens: {post: &any {responses: {default: {description: Any, content: {application/json: {schema: {}}}}}}}
  /pens/id: {get: *any}
  /pens/id/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get: *any
    delete: *any)");
  Texts pens;
  Rig rig(document, [&, serial = 7300](const Request& request) mutable {
    if (request.method == "POST")
      return answer(201, {{"id", *pens.insert(fmt::format("p{}", ++serial)).first}});
    if (request.url == "/pens/id") return answer(pens.empty() ? 404 : 200, Json::object());
    const auto pen = pens.find(request.url.substr(request.url.rfind('/') + 1));
    if (pen == pens.end()) return answer(404, Json::object());
    const Json shown = {{"id", *pen}};
    if (request.method == "DELETE") pens.erase(pen);
    return answer(200, shown);
  });
  CHECK(rig.fuzz("--mode positive --max-requests 20").unreached() == Texts{});
  rig.log();
  CHECK(pens.empty());
}

TEST_CASE("Ids in a listing are used and each child is asked of its own parent") {
  const std::string document = openapi(R"(
  /fleets: {get: &read {responses: {200: {description: Found, content: {application/json: {schema: {}}}}}}}
  /fleets/{fleetId}/ships:
    parameters: [&fleet {name: fleetId, in: path, required: true, schema: {type: string}}]
    get: *read
  /fleets/{fleetId}/ships/{shipId}:
    parameters: [*fleet, {name: shipId, in: path, required: true, schema: {type: string}}]
    get: *read)");
  for (const std::string shape :
       {"ITEMS", R"({"total": 30, "results": ITEMS})", R"({"_embedded": {"things": ITEMS}})"}) {
    const auto listing = [&](const Json& items) {
      return answer(200, json(replace_all(shape, "ITEMS", json_text(items))));
    };
    Rig rig(document, [&](const Request& request) {
      const std::vector<std::string> steps = split(path_of(request), "/");
      Json fleets = Json::array();
      for (int i = 0; i < 30; ++i) fleets.push_back({{"id", fmt::format("f-93{}", i)}});
      if (steps.size() == 2) return listing(fleets);
      if (!steps.at(2).starts_with("f-93")) return answer(404);
      const Json ship = {{"id", "s-" + steps[2]}};
      return steps.size() == 4           ? listing(Json::array({ship}))
             : ship["id"] == steps.at(4) ? answer(200, ship)
                                         : answer(404);
    });
    INFO(shape);
    CHECK(rig.fuzz("--mode positive --max-requests 12").unreached() == Texts{});
  }
}

// The document says nothing of what `accepts` demands of the body; only the refusal does.
void check_repairs(const std::function<bool(const Json&)>& accepts,
                   const std::vector<std::string>& refusals) {
  const std::string document = posting("/bookings", R"(type: object
required: [room, guests, arrival, contact]
properties: {room: {type: string}, guests: {type: integer}, arrival: {type: string}, contact: {type: string}})");
  for (const std::string& refusal : refusals) {
    const char* type = parse_json(refusal).value ? "application/json" : "text/plain";
    Rig rig(document, [&](const Request& request) {
      return accepts(body_of(request))
                 ? answer(204)
                 : Response{.status = 400, .headers = {{"Content-Type", type}}, .body = refusal};
    });
    INFO(refusal);
    CHECK(rig.fuzz("--mode positive --max-requests 15").reached("POST /bookings"));
  }
}

TEST_CASE("A refusal teaches an undocumented required field") {
  check_repairs(
      [](const Json& body) { return body.contains("voucher_code"); },
      {R"({"detail": [{"type": "missing", "loc": ["body", "voucher_code"], "msg": "Field required"}]})",
       R"({"voucher_code": ["This field is required."]})",
       R"({"errors": {"voucher_code": ["can't be blank"]}})",
       R"({"status": 400, "path": "/bookings", "errors": [{"field": "voucher_code", "defaultMessage": "must not be null"}]})",
       R"([{"instancePath": "", "keyword": "required", "params": {"missingProperty": "voucher_code"}, "message": "must have required property 'voucher_code'"}])",
       R"({"message": "\"voucher_code\" is required"})", "missing required field: voucher_code",
       "voucher_code is required"});
}

TEST_CASE("A refusal teaches the allowed values") {
  check_repairs(
      [](const Json& body) { return is_one_of(text_member(body, "room"), {"ATTIC", "CELLAR"}); },
      {R"({"detail": [{"type": "enum", "loc": ["body", "room"], "msg": "Input should be 'ATTIC' or 'CELLAR'"}]})",
       R"({"issues": [{"code": "invalid_enum_value", "options": ["ATTIC", "CELLAR"], "path": ["room"], "message": "Invalid enum value"}]})",
       R"([{"instancePath": "/room", "params": {"allowedValues": ["ATTIC", "CELLAR"]}, "message": "must be equal to one of the allowed values"}])",
       R"({"statusCode": 400, "message": ["room must be one of the following values: ATTIC, CELLAR"], "error": "Bad Request"})",
       "room must be one of [ATTIC, CELLAR]"});
}

TEST_CASE("A refusal teaches a bound") {
  check_repairs(
      [](const Json& body) { return member(body, "guests") >= 7310 && member(body, "guests") <= 7320; },
      {R"({"detail": [{"type": "greater_than_equal", "loc": ["body", "guests"], "msg": "Input should be greater than or equal to 7310"}]})",
       R"({"errors": [{"source": {"pointer": "/data/attributes/guests"}, "detail": "must be greater than 7309"}]})",
       R"({"title": "One or more validation errors occurred.", "errors": {"Guests": ["The field Guests must be between 7310 and 7320."]}})",
       "guests must be at least 7310"});
  check_repairs([](const Json& body) { return text_member(body, "room").size() / 4 == 173 / 4; },
                {R"({"room": ["Ensure this field has at least 173 characters."]})",
                 "room is too short (minimum is 173 characters)"});
}

TEST_CASE("A refusal teaches a format") {
  check_repairs(
      [](const Json& body) {
        return text_member(body, "room").size() == 36 && split(text_member(body, "room"), "-").size() == 5;
      },
      {R"({"violations": [{"propertyPath": "room", "message": "This is not a valid UUID."}]})",
       "room must be a UUID"});
  check_repairs(
      [](const Json& body) {
        return text_member(body, "arrival").size() == 10 &&
               split(text_member(body, "arrival"), "-").size() == 3;
      },
      {R"({"arrival": ["Date has wrong format. Use one of these formats instead: YYYY-MM-DD."]})"});
  check_repairs(
      [](const Json& body) { return contains(text_member(body, "contact"), "@"); },
      {R"({"message": "Key: 'Booking.Contact' Error:Field validation for 'Contact' failed on the 'email' tag"})"});
}

const std::string guarded = openapi(R"(
  /rooms: {get: &read {responses: {204: {description: Found}, 401: {description: Refused}}}}
  /keys: {get: *read}
security: [staff: []]
components: {securitySchemes: {staff: {type: apiKey, in: header, name: X-Staff-Key}}})");

constexpr std::string_view login = R"(auth:
  login: {url: /login, json: {user: ada, password: sesame-4471}, token: /access/token}
  send: {header: X-Staff-Key, template: "{token}"})";

TEST_CASE("A login is repeated when its token expires") {
  int logins = 0;
  int uses_left = 0;
  Rig rig(guarded, [&](const Request& request) {
    if (request.url == "/login" && text_member(body_of(request), "password") == "sesame-4471") {
      uses_left = 15;
      return answer(200, {{"access", {{"token", fmt::format("token-{}", ++logins)}}}});
    }
    if (request.method != "GET") return answer(405);
    return answer(
        request.headers.get("X-Staff-Key") == fmt::format("token-{}", logins) && uses_left-- > 0 ? 204 : 401);
  });
  const Run run = rig.fuzz(rig.configure(login));
  CHECK(run.status == 0);
  CHECK(run.checks() == Texts{});
  CHECK(logins >= 4);
  CHECK(logins <= 8);
}

TEST_CASE("A key that the document has no one place for is refused before anything is sent") {
  const auto refusal = [](const std::string& document, const std::string& auth) {
    Rig rig(document);
    const Run run = rig.fuzz(rig.configure("auth: " + auth));
    CHECK(run.status == 2);
    CHECK(rig.log().empty());
    return run.err;
  };
  const std::string two_keys =
      replace_all(guarded, "{staff: {", "{guest: {type: apiKey, in: query, name: k}, staff: {");
  CHECK(contains(refusal(two_keys, "{api_key: sesame-4471}"), "as one of guest, staff"));
  CHECK(contains(refusal(guarded, "{schemes: {staf: sesame-4471}}"), "did you mean staff"));
  CHECK(contains(
      refusal(replace_all(guarded, "type: apiKey", "type: http, scheme: basic"), "{api_key: sesame-4471}"),
      "under `headers` or `query`"));
}

TEST_CASE("A refused login ends the run before any operation is sent") {
  Rig rig(guarded, always(answer(401, {{"error", "sesame-4471 is wrong"}})));
  const Run run = rig.fuzz(rig.configure(login));
  CHECK(run.status == 2);
  CHECK(contains(run.err, "401"));
  CHECK_FALSE(contains(run.out + run.err, "sesame-4471"));
  CHECK(rig.targets() == Texts{"POST /login"});
}

TEST_CASE("When most answers are 401 the run says what to pass") {
  Rig rig(guarded, always(answer(401)));
  const Run without = rig.fuzz("--max-requests 20");
  CHECK(without.status == 2);
  CHECK(contains(without.out, "most answers were 401"));
  CHECK(contains(without.out, "-H 'X-Staff-Key: KEY'"));
  CHECK(contains(rig.fuzz("--max-requests 20 -H 'X-Staff-Key: stale-key'").out, "wrong, expired"));
  CHECK_FALSE(contains(Rig(guarded).fuzz("--mode positive --max-requests 20").out, "most answers"));
}

TEST_CASE("When the credentials stop working the run names the write that came last") {
  const std::string document = openapi(R"(
  /a: {get: &plain {responses: {204: {description: Done}, 403: {description: No}}}}
  /b: {get: *plain}
  /c: {get: *plain}
  /doors: {post: *plain}
  /keys/turn: {post: *plain})");
  for (const bool all_shut : {true, false}) {
    bool turned = false;
    Rig rig(document, [&](const Request& request) {
      const bool shut = turned && (all_shut || request.url == "/a");
      turned = turned || (request.method == "POST" && request.url == "/keys/turn");
      return answer(shut ? 403 : 204);
    });
    const Run run = rig.fuzz("--writes all --mode positive -H 'Authorization: Bearer sesame-4471'");
    CHECK(contains(run.out, "unless they expired, POST /keys/turn ended them") == all_shut);
    CHECK(contains(run.out, "stopped working") == all_shut);
  }
}

TEST_CASE("When most answers are 404 the run points to the base path") {
  const Run run = Rig(guarded + "servers: [url: /hotel/v2]", always(answer(404))).fuzz("--max-requests 20");
  CHECK(run.status == 2);
  CHECK(contains(run.out, "/hotel/v2"));
}

TEST_CASE("A run with no budget ends when nothing is new") {
  Rig rig(guarded);
  const Run run = rig.run("fuzz api.yaml -u $URL --seed 1 --mode positive --report json=report.json");
  CHECK(run.status == 0);
  CHECK(run.report.at("requests") < 3000);
}

}  // namespace unrest::reach_test
