#include "test/support/depot.hpp"

#include "core/text/encoding.hpp"
#include "core/text/utf8.hpp"

namespace unrest::test {
namespace {

constexpr std::size_t longest_depot_title = 60;

constexpr std::string_view depot_paths = R"(
  /crates:
    get: &list
      responses:
        200: {description: All, content: {application/json: {schema: MANY}}}
        4XX: &refused {description: Refused}
    post: &create
      requestBody: &input
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Input"}}}
      responses: {200: &one {description: One, content: {application/json: {schema: ONE}}}, 201: CREATED, 4XX: *refused}
  /crates/{crateId}:
    parameters: [&crate {name: crateId, in: path, required: true, example: 1, schema: {type: integer}}]
    get: &read
      responses: {200: *one, 4XX: *refused}
    put: &replace
      requestBody: *input
      responses: {200: *one, 201: CREATED, 4XX: *refused}
    delete: &act
      responses: {204: &done {description: Done}, 4XX: *refused}
  /crates/{crateId}/seal: {parameters: [*crate], post: *act}
  /crates/{crateId}/parts: {parameters: [*crate], get: *list, post: *create}
  /crates/{crateId}/parts/{partId}:
    parameters: [*crate, {name: partId, in: path, required: true, schema: {type: integer}}]
    get: *read
    put: *replace
    delete: *act
  /labels: {get: *list}
  /labels/{name}:
    parameters: [{name: name, in: path, required: true, example: fragile, schema: {type: string}}]
    get: *read
    put: *replace
    delete: *act
  /shipments:
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [crate_id], properties: {crate_id: {type: integer, example: 1}}}
      responses: {204: *done, 4XX: *refused}
  /quotes: {post: *act}
  /reset: {post: *act}
components:
  schemas:
    Input:
      type: object
      required: [title]
      properties: {id: {type: integer, example: 1}, title: {type: string, minLength: 1, maxLength: 60}}
    Row:
      type: object
      required: [title]
      properties: {id: {type: integer}, name: {type: string}, title: {type: string}})";

std::string last_segment(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

}  // namespace

std::string Depot::document() const {
  const auto wrapped = [&](const std::string& schema) {
    return traits.envelopes ? "{type: object, properties: {data: " + schema + "}}" : schema;
  };
  const std::string row = R"({$ref: "#/components/schemas/Row"})";
  std::string paths = replace_all(depot_paths, "MANY", wrapped("{type: array, items: " + row + "}"));
  paths = replace_all(paths, "CREATED", traits.location_only ? "{description: Created}" : "*one");
  return openapi(replace_all(paths, "ONE", wrapped(row)));
}

Depot::Rows Depot::originals() {
  return {{"/crates/1", {{"id", 1}, {"title", "Apples"}}},
          {"/crates/2", {{"id", 2}, {"title", "Pears"}}},
          {"/crates/1/parts/3", {{"id", 3}, {"title", "Lid"}}},
          {"/labels/fragile", {{"name", "fragile"}, {"title", "Handle with care"}}},
          {"/labels/a", {{"name", "a"}, {"title", "First class"}}}};
}

Texts Depot::added() const {
  const Rows before = originals();
  Texts paths;
  for (const auto& [path, row] : rows) {
    if (!before.contains(path)) paths.insert(path);
  }
  return paths;
}

std::string Depot::key(const std::string& text) const {
  const std::string plain = percent_decode(text);
  return traits.lax_ids ? std::to_string(std::strtoll(plain.c_str(), nullptr, 10)) : plain;
}

// The path as this depot reads it.
std::string Depot::locate(const std::string& path) const {
  std::vector<std::string> steps = split(path, "/");
  if (steps.size() < 3 || steps[1] != "crates") return path;
  for (std::size_t i = 2; i < steps.size(); i += 2) steps[i] = key(steps[i]);
  for (const auto& [other, row] : rows) {
    if (traits.ignores_parent && steps.size() == 5 && other.ends_with("/parts/" + steps[4])) return other;
  }
  return join(steps, "/");
}

Response Depot::handle(const Request& request) {
  const std::string path = locate(path_of(request));
  const std::string parent = path.substr(0, path.rfind('/'));
  const std::string& method = request.method;
  if (is_one_of(path, {"/shipments", "/quotes", "/reset"})) {
    if (method != "POST") return answer(405);
    if (path == "/reset") harm.insert("POST /reset");
    return path == "/shipments" ? ship(request) : answer(204);
  }
  const bool under_crate = parent.starts_with("/crates/") && rows.contains(parent);
  if (is_one_of(path, {"/crates", "/labels"}) || (under_crate && path.ends_with("/parts"))) {
    if (method == "GET") return list(path);
    return method == "POST" && path != "/labels" ? create(path, request) : answer(405);
  }
  if (under_crate && path.ends_with("/seal")) {
    if (method != "POST") return answer(405);
    aim_at(parent, request);
    rows[parent]["sealed"] = true;
    return answer(204);
  }
  if (!is_read_method(method) && method != "TRACE") aim_at(path, request);
  if (method == "PUT" && (rows.contains(path) || parent == "/labels")) return store(path, request);
  if (!rows.contains(path)) return answer(404);
  return method == "GET" ? show(200, rows[path]) : method == "DELETE" ? remove(path) : answer(405);
}

void Depot::aim_at(const std::string& path, const Request& request) {
  if (originals().contains(path))
    harm.insert(shorten(request.method + " " + request.url + " " + request.body.value_or(""), 200));
}

Response Depot::show(int status, const Json& value) const {
  return answer(status, traits.envelopes ? Json{{"data", value}, {"meta", {{"id", 2}}}} : value);
}

Response Depot::list(const std::string& path) const {
  Json found = Json::array();
  for (const auto& [other, row] : rows) {
    if (other == path + "/" + last_segment(other)) found.push_back(row);
  }
  return show(200, found);
}

bool Depot::accepts(const Request& request) const {
  const Json body = body_of(request);
  const std::size_t length = count_characters(text_member(body, "title"));
  return traits.lenient ||
         (request.headers.get("Content-Type") == "application/json" && length >= 1 &&
          length <= longest_depot_title && (!body.contains("id") || is_whole_number(body["id"])));
}

Response Depot::create(const std::string& collection, const Request& request) {
  if (!accepts(request)) return answer(400);
  if (traits.one_crate && collection == "/crates") return show(201, rows["/crates/1"]);
  // As an ORM's `save` does, this takes a known id in the body for an update.
  const std::string named = collection + "/" + key(plain_text(member(body_of(request), "id")));
  aim_at(named, request);
  return store(rows.contains(named) ? named : collection + "/" + std::to_string(++last_id_), request);
}

Response Depot::store(const std::string& path, const Request& request) {
  if (!accepts(request) || path.ends_with('/')) return answer(400);
  const bool fresh = !rows.contains(path);
  Json& row = rows[path];
  row["title"] = text_member(body_of(request), "title");
  if (!fresh) return show(200, row);
  const std::string name = percent_decode(last_segment(path));
  row.update(path.starts_with("/labels") ? Json{{"name", name}} : Json{{"id", last_id_}});
  ++created;
  most_added = std::max(most_added, added().size());
  return traits.location_only ? Response{.status = 201, .headers = {{"Location", path}}} : show(201, row);
}

Response Depot::remove(const std::string& path) {
  if (traits.stuck) return answer(403);
  if (std::ranges::any_of(rows, [&](const auto& row) { return row.first.starts_with(path + "/"); })) {
    ++deletes_before_children;
    return answer(409);
  }
  rows.erase(path);
  return answer(204);
}

Response Depot::ship(const Request& request) {
  const Json id = member(body_of(request), "crate_id");
  const bool readable = is_whole_number(id) && request.headers.get("Content-Type") == "application/json";
  if (!readable && !traits.lenient) return answer(400);
  const std::string path = "/crates/" + key(plain_text(id));
  if (!rows.contains(path)) return answer(404);
  aim_at(path, request);
  rows[path]["shipped"] = true;
  return answer(204);
}

}  // namespace unrest::test
