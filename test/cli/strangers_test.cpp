#include "test/support/depot.hpp"

// Shapes of API in which a write could reach what Unrest did not create.
namespace unrest::strangers_test {

using namespace test;

// The depot's two paths for crates, and these. They may use its anchors.
std::string crates_and(const std::string& paths) {
  const std::string whole = Depot().document();
  return whole.substr(0, whole.find("\n  /crates/{crateId}/seal")) + paths +
         whole.substr(whole.find("\ncomponents:"));
}

// The document with one more optional field in a crate's body.
std::string with_field(const std::string& document, const std::string& field) {
  return replace_all(document, "id: {type: integer, example: 1}, title", field + ", title");
}

constexpr int first_foreign_id = 7001;
constexpr int last_foreign_id = 7030;

Json foreign_rows() {
  Json rows = Json::array();
  for (int id = first_foreign_id; id <= last_foreign_id; ++id)
    rows.push_back({{"id", id}, {"title", "Theirs"}});
  return rows;
}

bool is_foreign(const std::string& id) {
  const auto number = parse_integer(id).value_or(0);
  return number >= first_foreign_id && number <= last_foreign_id;
}

// Serves the foreign rows as a collection and as its items.
Response read_foreign(const Request& request) {
  const std::string last = split(path_of(request), "/").back();
  if (request.method != "GET") return answer(405);
  if (is_foreign(last)) return answer(200, {{"id", std::stoi(last)}, {"title", "Theirs"}});
  return std::ranges::count(request.url, '/') == 1 ? answer(200, foreign_rows()) : answer(404);
}

TEST_CASE("An undeclared GET on the path of a write never names an existing resource") {
  for (const std::string seed : {"1", "2", "3"}) {
    Depot depot;
    Rig rig(crates_and("\n  /cancel/{crateId}: {parameters: [*crate], delete: *act}"),
            [&](const Request& request) {
              return request.url.starts_with("/cancel/") ? answer(204) : depot.handle(request);
            });
    CHECK(rig.fuzz("--writes own --max-requests 200 --seed " + seed).reached("DELETE /cancel/{crateId}"));
    for (const Request& request : rig.log())
      REQUIRE_FALSE(is_one_of(request.url, {"/cancel/1", "/cancel/2"}));
  }
}

TEST_CASE("An id of ours is not lent to a namesake collection") {
  const std::string document = replace_all(crates_and(R"(
  /admin/CRATES: {get: *list}
  /admin/CRATES/{crateId}: {parameters: [*crate], get: *read, delete: *act})"),
                                           "/crates", "/user/crates");
  Depot depot;
  Rig rig(replace_all(document, "CRATES", "crates"), [&](Request request) {
    if (request.url == "/admin/crates") return answer(200, json(R"([{"id": 4, "title": "Theirs"}])"));
    if (request.url.starts_with("/admin")) return answer(200, {{"id", 4}, {"title", "Theirs"}});
    request.url = replace_all(request.url, "/user", "");
    return depot.handle(request);
  });
  CHECK(rig.fuzz("--writes own --max-requests 200").reached("DELETE /user/crates/{crateId}"));
  for (const std::string& target : rig.targets()) REQUIRE_FALSE(target.starts_with("DELETE /admin"));
}

TEST_CASE("Shared children that are listed under a parent of ours do not become ours") {
  const std::string document = crates_and(R"(
  /parts: {get: *list}
  /parts/{partId}: {parameters: [&part {name: partId, in: path, required: true, schema: {type: integer}}], get: *read}
  /crates/{crateId}/parts: {parameters: [*crate], get: *list, post: *create}
  /crates/{crateId}/parts/{partId}: {parameters: [*crate, *part], get: *read, put: *replace, delete: *act})");
  for (const std::string seed : {"1", "2", "3"}) {
    Depot depot;
    Texts harm;
    Rig rig(document, [&](const Request& request) {
      const std::string last = split(path_of(request), "/").back();
      if (is_foreign(last) && !is_read_method(request.method))
        harm.insert(request.method + " " + request.url);
      if (is_foreign(last) || request.url.starts_with("/parts")) return read_foreign(request);
      if (last != "parts" || request.method != "GET") return depot.handle(request);
      Json rows = foreign_rows();
      std::reverse(rows.begin(), rows.end());
      return answer(200, rows);
    });
    CHECK(rig.fuzz("--writes own --max-requests 300 --seed " + seed).reached("GET /crates/{crateId}/parts"));
    CHECK(harm == Texts{});
  }
}

// Deleting the crate would take along the photos that it had been given.
void check_takes_in_no_photos(const std::string& field, bool required, const std::string& writes) {
  std::string document = with_field(crates_and(R"(
  /photos: {get: *list}
  /photos/{id}: {parameters: [{name: id, in: path, required: true, schema: {type: integer}}], get: *read})"),
                                    field + ": {type: array, items: {type: integer}}");
  if (required)
    document = replace_all(document, "[title]\n      properties: {" + field,
                           "[title, " + field + "]\n      properties: {" + field);
  Depot depot;
  Rig rig(document, [&](const Request& request) {
    return request.url.starts_with("/photos") ? read_foreign(request) : depot.handle(request);
  });
  INFO(field << " with writes " << writes);
  CHECK(rig.fuzz("--max-requests 200 --writes " + writes).reached("GET /photos/{id}"));
  CHECK(depot.created > 0);
  for (const Request& request : rig.log()) {
    const Json body = body_of(request);
    for (const Json& id : elements_of(member(body, field))) REQUIRE_FALSE(is_foreign(plain_text(id)));
  }
}

TEST_CASE("A required list of ids in a creation takes in nothing that exists") {
  check_takes_in_no_photos("photo_ids", true, "own");
}

TEST_CASE("An optional list of ids in a creation takes in nothing that exists") {
  check_takes_in_no_photos("photo_ids", false, "own");
  check_takes_in_no_photos("photos", false, "add");
}

// Once the first crate is made, a POST overwrites an existing one, which no listing has shown.
void check_upsert_is_spared(bool says_201, const Json& extra) {
  Depot depot;
  Json theirs;
  Rig rig(replace_all(crates_and(""), "201:", says_201 ? "201:" : "202:"), [&](const Request& request) {
    if (request.url == "/crates/7001") return answer(200, theirs);
    const std::string title = text_member(body_of(request), "title");
    if (request.method != "POST" || title.empty() || depot.created == 0 || !theirs.is_null()) {
      Response response = depot.handle(request);
      if (response.status == 201 && !says_201) response.status = 200;
      return response;
    }
    theirs = {{"id", first_foreign_id}, {"title", title}};
    theirs.update(extra);
    return answer(200, theirs);
  });
  const Run run = rig.fuzz("--writes own --max-requests 150");
  REQUIRE_FALSE(theirs.is_null());
  for (const Request& request : rig.log()) {
    if (request.url == "/crates/7001") REQUIRE(request.method == "GET");
  }
  CHECK(contains(json_text(run.report.at("left_behind")), "changed an existing resource"));
}

TEST_CASE("A creation that answers 200 where 201 is documented is not deleted but named") {
  check_upsert_is_spared(true, Json::object());
}

TEST_CASE("A creation that answers 200 with an old creation time is not deleted but named") {
  check_upsert_is_spared(false, {{"created_at", "2019-01-01T00:00:00Z"}});
}

TEST_CASE("An id in the body of a write is never made null or structured") {
  Depot depot({.lenient = true});
  Rig rig(Depot().document(), depot.handler());
  CHECK(rig.fuzz("--max-requests 300 --include-path /shipments --include-path /crates --include-path "
                 "'/crates/{crateId}'")
            .reached("POST /shipments"));
  for (const Request& request : rig.log()) {
    const Json body = body_of(request);
    INFO(request.body.value_or(""));
    if (const Json* id = find_member(body, "crate_id")) REQUIRE_FALSE((id->is_null() || id->is_structured()));
  }
}

TEST_CASE("An id in a form is never cut short") {
  const std::string document = crates_and(R"(
  /refunds:
    post:
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, required: [crate_id], properties: {crate_id: {type: integer}}}
      responses: {204: *done, 4XX: *refused})");
  const std::string id = "123456789012345";
  Rig rig(document, [&](const Request& request) {
    if (request.url != "/crates" || request.method != "POST")
      return answer(request.url == "/refunds" ? 204 : 404);
    return answer(201, {{"id", std::stoll(id)}, {"title", text_member(body_of(request), "title")}});
  });
  CHECK(rig.fuzz("--max-requests 300 --exclude-method GET --exclude-method PUT").reached("POST /refunds"));
  for (const Request& request : rig.log()) {
    const std::string body = request.body.value_or("");
    if (body.starts_with("crate_id=1")) REQUIRE(contains(body, id));
  }
}

TEST_CASE("An integer that is described as an id is not guessed in a write") {
  Depot depot;
  Rig rig(crates_and(R"(
  /transfers:
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [source], properties: {source: {type: integer, description: crate id}}}
      responses: {204: *done, 4XX: *refused})"),
          [&](const Request& request) {
            if (request.url != "/transfers") return depot.handle(request);
            const std::string path = "/crates/" + plain_text(member(body_of(request), "source"));
            if (Depot::originals().contains(path)) depot.harm.insert(*request.body);
            return answer(depot.rows.contains(path) ? 204 : 404);
          });
  CHECK(rig.fuzz("--max-requests 300").reached("POST /transfers"));
  CHECK(depot.harm == Texts{});
}

TEST_CASE("An action on a whole collection is left out but a search of it is not") {
  Depot depot;
  Rig rig(crates_and(R"(
  /crates/archive: {post: *act}
  /crates/varnish: {post: *act}
  /crates/search: {post: *act})"),
          depot.handler());
  CHECK(rig.fuzz().left_out() == Texts{"POST /crates/archive", "POST /crates/varnish"});
  const Texts targets = rig.targets();
  CHECK(targets.contains("POST /crates/search"));
  CHECK_FALSE(targets.contains("POST /crates/archive"));
  CHECK_FALSE(targets.contains("POST /crates/varnish"));
}

TEST_CASE("A GET whose path says that it deletes is sent only with writes all") {
  Depot depot;
  Rig rig(crates_and("\n  /crates/remove/{crateId}: {parameters: [*crate], get: *act}"), depot.handler());
  for (const std::string writes : {"none", "all"}) {
    rig.fuzz("--writes " + writes);
    CHECK(std::ranges::any_of(rig.take_log(), [](const Request& request) {
            return contains(request.url, "/remove/");
          }) == (writes == "all"));
  }
}

TEST_CASE("The usual configuration file holds when its document is named and is never ignored in silence") {
  Rig rig(Depot().document());
  rig.configure("spec: api.yaml\nwrites: none");
  CHECK(contains(rig.fuzz().out, "with writes none"));
  for (const Request& request : rig.log()) REQUIRE(is_read_method(request.method));

  rig.configure("spec: other.yaml\nwrites: none");
  const Run other = rig.fuzz("--max-requests 5");
  CHECK(contains(other.out, "with writes add"));
  CHECK(contains(other.err, "pass --config"));
}

}  // namespace unrest::strangers_test
