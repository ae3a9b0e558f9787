#include <fmt/format.h>

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

// Decoding an encoded request gives it back, or says that servers would read it in different ways.
namespace unrest::round_trip_test {

using namespace given;
using namespace std::string_view_literals;

constexpr int rounds = 25;

constexpr std::array awkward_pieces = {","sv,  " "sv,  "|"sv,   "\t"sv,   "."sv,    ";"sv,    "="sv,  "&"sv,
                                       "+"sv,  "%"sv,  "%2C"sv, "/"sv,    "?"sv,    "#"sv,    "["sv,  "]"sv,
                                       "]["sv, "\""sv, "'"sv,   "<"sv,    "\\"sv,   "\r\n"sv, "--"sv, "é"sv,
                                       "😀"sv, "\0"sv, "1"sv,   "true"sv, "null"sv, "a"sv};

const std::vector<std::string> scalars = {"{type: string}", "{type: integer}", "{type: number}",
                                          "{type: boolean}"};
const std::vector<std::string> arrays = {"{type: array, items: {type: string}}",
                                         "{type: array, items: {type: number}}"};
const std::string record =
    "{type: object, properties: {s: {type: string}, n: {type: number}, b: {type: boolean}}}";
const std::vector<std::string> objects = {record, "{type: object, additionalProperties: {type: string}}"};
const std::vector<std::string> nested = {
    "{type: array, items: " + record + "}",
    "{type: object, properties: {r: " + record + ", l: " + arrays[1] + "}}"};

std::vector<std::string> all_of(const std::vector<std::vector<std::string>>& lists) {
  std::vector<std::string> all;
  for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

// Values of a schema. Plain ones hold nothing that any encoding gives a meaning.
struct Values {
  Random random;
  bool plain = true;
  std::string_view uncarried;  // characters that the place has no way to escape

  std::string text() {
    if (plain) return random.text(1 + random.below(6));
    std::string made;
    for (std::size_t left = random.below(4); left > 0; --left) made += random.pick(awkward_pieces);
    std::erase_if(made, [&](char c) { return has(uncarried, c); });
    return made.empty() && has(uncarried, ' ') ? "a" : made;
  }

  Json of(const Json& schema) {
    const std::string type = text_member(schema, "type");
    if (type == "string") return text();
    if (type == "boolean") return random.chance(0.5);
    if (type == "integer" || (type == "number" && plain)) return random.between(-1000, 1000);
    if (type == "number") return random.pick(std::array{-1.5, 0.1, 1e21, 1e-7});
    Json value = type == "array" ? Json::array() : Json::object();
    for (const auto& [name, field] : members_of(member(schema, "properties"))) value[name] = of(field);
    for (std::size_t left = 1 + random.below(3); left > 0; --left) {
      if (type == "array") value.push_back(of(schema["items"]));
      if (schema.contains("additionalProperties")) value["k" + text()] = of(schema["additionalProperties"]);
    }
    return value;
  }
};

void check_round_trips(GivenOperation operation, const std::string& pointer, const std::string& schema,
                       std::string_view uncarried = "") {
  INFO(schema);
  const Json described = yaml(schema);
  Values values{Random(stable_hash(schema)), true, uncarried};
  for (int round = 0; round < rounds; ++round) {
    values.plain = round < 3;
    Json sent;
    sent[Json::json_pointer(pointer)] = values.of(described);
    const Request request = operation.encode(sent);
    const DecodedRequest decoded = operation.decode(request);
    const bool same = json_equal(decoded.inputs.values, sent);
    INFO(json_text(sent) << " came back as " << json_text(decoded.inputs.values) << " from " << request.url);
    // JSON has to be escaped in a cookie, and not all servers undo that.
    const bool clear = decoded.doubts.empty() || has(request.headers.get("Cookie"), '%');
    const bool sound = values.plain ? same && clear : same || !decoded.doubts.empty();
    REQUIRE(sound);
  }
}

void check_parameter(const std::string& in, const std::string& form, const std::vector<std::string>& schemas,
                     std::string_view uncarried = "", const std::string& version = "openapi: 3.0.3") {
  INFO(in << ", " << form);
  for (const std::string& schema : schemas) {
    const std::string declared =
        contains(form, "SCHEMA") ? replace_all(form, "SCHEMA", schema) : form + ", schema: " + schema;
    check_round_trips({"get", in == "path" ? "/a/{x}/b" : "/a",
                       fmt::format("{{parameters: [{{name: x, in: {}, {}}}]}}", in, declared), version},
                      "/" + in + "/x", schema, uncarried);
  }
}

constexpr std::string_view not_in_headers = "\0\r\n\t "sv;

TEST_CASE("Path parameters come back in every style") {
  for (const std::string style : {"simple", "label", "matrix"}) {
    for (const bool explode : {false, true})
      check_parameter("path", fmt::format("style: {}, explode: {}", style, explode),
                      all_of({scalars, arrays, objects}));
  }
}

TEST_CASE("Query parameters come back in every style") {
  for (const std::string form :
       {"explode: true", "explode: false", "allowReserved: true", "allowReserved: true, explode: false",
        "style: pipeDelimited, explode: true"})
    check_parameter("query", form, all_of({scalars, arrays, objects}));
  check_parameter("query", "style: spaceDelimited", all_of({arrays, objects}), " ");
  check_parameter("query", "style: pipeDelimited", all_of({arrays, objects}), "|");
  check_parameter("query", "style: deepObject", all_of({arrays, objects}));
}

TEST_CASE("Headers and cookies come back exploded or not") {
  for (const std::string form : {"explode: false", "explode: true"}) {
    check_parameter("header", form, scalars, not_in_headers);
    check_parameter("header", form, all_of({arrays, objects}), std::string(not_in_headers) + ",");
    check_parameter("cookie", form, all_of({scalars, arrays, objects}));
  }
}

TEST_CASE("Arrays come back in every collection format") {
  for (const auto& [format, delimiter] :
       NamedValues{{"csv", ""}, {"ssv", " "}, {"tsv", "\t"}, {"pipes", "|"}}) {
    for (const std::string in : {"query", "path"})
      check_parameter(in, "collectionFormat: " + format, arrays, delimiter, "swagger: '2.0'");
    check_parameter("header", "collectionFormat: " + format, arrays, std::string(not_in_headers) + ",|",
                    "swagger: '2.0'");
  }
  check_parameter("query", "collectionFormat: multi", arrays, "", "swagger: '2.0'");
}

TEST_CASE("Parameters with a media type come back from every location") {
  for (const std::string in : {"path", "query", "header", "cookie", "querystring"}) {
    check_parameter(in, "content: {application/json: {schema: SCHEMA}}",
                    all_of({scalars, arrays, objects, nested}));
    if (in != "querystring")
      check_parameter(in, "content: {text/plain: {schema: SCHEMA}}", scalars,
                      in == "header" ? not_in_headers : "");
  }
  check_parameter("querystring", "content: {application/x-www-form-urlencoded: {schema: SCHEMA}}", objects);
}

TEST_CASE("Bodies of fields come back as JSON and forms and multipart") {
  for (const std::string type :
       {"application/json", "application/x-www-form-urlencoded", "multipart/form-data"}) {
    INFO(type);
    for (const std::string& field : all_of({scalars, arrays, objects, nested})) {
      const std::string schema = "{type: object, properties: {x: " + field + ", y: {type: integer}}}";
      check_round_trips(with_body(type, schema), "/body", schema);
    }
    for (const std::string& schema : objects) check_round_trips(with_body(type, schema), "/body", schema);
  }
}

TEST_CASE("XML comes back with fields as elements and as attributes") {
  const std::vector<std::string> marked = {"{type: string, xml: {attribute: true}}",
                                           "{type: array, xml: {wrapped: true}, items: {type: string, xml: "
                                           "{name: i, prefix: p, namespace: 'urn:p'}}}"};
  for (const std::string& field : all_of({scalars, arrays, {record}, nested, marked})) {
    const std::string schema = "{type: object, properties: {x: " + field + ", y: {type: integer}}}";
    check_round_trips(with_body("application/xml", schema), "/body", schema, "\0"sv);
  }
}

TEST_CASE("Form fields come back in every declared encoding") {
  for (const std::string type : {"application/x-www-form-urlencoded", "multipart/form-data"}) {
    for (const std::string form : {"explode: false", "explode: true", "style: pipeDelimited",
                                   "style: deepObject", "contentType: application/json"}) {
      INFO(type << ", " << form);
      for (const std::string& field : all_of({scalars, arrays, objects})) {
        const std::string schema = "{type: object, properties: {x: " + field + ", y: {type: integer}}}";
        check_round_trips(with_body(type, schema, "{x: {" + form + "}}"), "/body", schema,
                          type == "multipart/form-data" ? ",|" : "|");
      }
    }
  }
}

TEST_CASE("Text and files come back") {
  const std::string file = "{type: string, format: binary}";
  for (const std::string& schema : scalars)
    check_round_trips(with_body("text/plain", schema), "/body", schema);
  check_round_trips(with_body("application/octet-stream", file), "/body", file);
  const std::string upload =
      "{type: object, properties: {one: " + file + ", many: {type: array, items: " + file + "}}}";
  check_round_trips(with_body("multipart/form-data", upload), "/body", upload);
}

}  // namespace unrest::round_trip_test
