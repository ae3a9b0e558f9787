#include "core/text/text.hpp"
#include "specs/api/servers.hpp"
#include "specs/schema/validate.hpp"
#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

namespace unrest::api_test {

using namespace given;
using Texts = std::vector<std::string>;

Texts inputs_of(const Operation& operation) {
  Texts pointers;
  for (const Parameter& parameter : operation.parameters) pointers.push_back(parameter.pointer());
  for (const Content& body : operation.bodies) pointers.push_back(body.media_type);
  return pointers;
}

Fit fit(const Schema* schema, const std::string& value) {
  return fit_of({schema}, yaml(value), Role::request);
}

TEST_CASE("A 2.0 document gives its bodies and forms and server") {
  Api api = document(R"(swagger: '2.0'
host: localhost:8080
basePath: /v1
schemes: [https]
securityDefinitions: {key: {type: apiKey, in: query, name: k}}
security: [key: []]
definitions: {Pet: {required: [name]}}
paths:
  /pets/{id}:
    parameters: [{name: id, in: path, type: integer}]
    post:
      parameters: [{name: photo, in: formData, type: file, required: true}]
    put:
      security: []
      parameters: [{name: pet, in: body, schema: {$ref: '#/definitions/Pet'}}]
      responses: {200: {schema: {$ref: '#/definitions/Pet'}}})");
  CHECK(api.servers() == Texts{"https://localhost:8080/v1"});
  CHECK(api.security_schemes().at("key").in == Location::query);
  const Operation& upload = *api.operation(0);
  CHECK(inputs_of(upload) == Texts{"/path/id", "multipart/form-data"});
  CHECK((upload.body_required && upload.needs_credentials()));
  const Operation& change = *api.operation(1);
  CHECK(inputs_of(change) == Texts{"/path/id", "application/json"});
  CHECK_FALSE(change.needs_credentials());
  CHECK(fit(change.response_for(200)->contents.at(0).schema, "{}") == Fit::no);
  CHECK(change.response_for(404) == nullptr);
  CHECK(api.problems().empty());
}

TEST_CASE("An operation's parameter overrides that of its path") {
  Api api = document(R"(openapi: 3.0.3
paths:
  /a/{x}/{y}:
    parameters: [{name: y, in: path}, {name: n, in: query, schema: {type: string}}, {name: x, in: path}]
    get:
      parameters: [{name: n, in: query, schema: {type: integer}}, {name: Accept, in: header}]
      responses: {2xx: {}, default: {}})");
  const Operation& operation = *api.operation(0);
  CHECK(inputs_of(operation) == Texts{"/path/x", "/path/y", "/query/n"});
  CHECK(fit(operation.parameters[2].schema, "a") == Fit::no);
  CHECK(operation.response_for(204)->status == "2XX");
  CHECK(operation.response_for(500)->status == "default");
}

TEST_CASE("Keywords beside a reference count from 3.1 on") {
  const auto fit_in = [](const std::string& version) {
    Api api = document("openapi: " + version + R"(
components: {schemas: {Count: {type: integer}}}
paths: {/a: {get: {parameters: [{name: n, in: query, schema: {$ref: '#/components/schemas/Count', maximum: 3}}]}}})");
    return fit(api.operation(0)->parameters.at(0).schema, "4");
  };
  CHECK(fit_in("3.0.3") == Fit::yes);
  CHECK(fit_in("3.1.0") == Fit::no);
}

TEST_CASE("A 3.2 document gives its new methods and whole query") {
  Api api = document(R"(openapi: 3.2.0
paths:
  /a:
    query:
      parameters: [{name: all, in: querystring, content: {application/json: {}}}]
    additionalOperations: {COPY: {}})");
  REQUIRE(api.headings().size() == 2);
  CHECK(api.headings()[0].name == "QUERY /a");
  CHECK(api.headings()[1].name == "COPY /a");
  CHECK(inputs_of(*api.operation(0)) == Texts{"/querystring/all"});
}

TEST_CASE("A reference starts from the file that holds it") {
  for (const std::string version : {"3.0.3", "3.1.0"}) {
    Api api = document(
        "openapi: " + version + "\npaths: {/pets: {$ref: paths/pets.yaml}}\nx-name: {type: string}",
        {{"paths/pets.yaml",
          "post: {requestBody: {content: {application/json: {schema: {$ref: '../types/all.json#/Pet'}}}}}"},
         {"types/all.json",
          R"({"Pet": {"properties": {"name": {"$ref": "../api.yaml#/x-name"}, "mother": {"$ref": "#/Pet"}}}})"}});
    const Schema* pet = api.operation(0)->bodies.at(0).schema;
    CHECK(fit(pet, "{mother: {name: a}}") == Fit::yes);
    CHECK(fit(pet, "{mother: {name: 1}}") == Fit::no);
    CHECK(api.problems().empty());
  }
}

TEST_CASE("An unreadable operation is left out and named with its place") {
  Api api = document("openapi: 3.0.3\npaths:\n  /a: {get: {}}\n  /b: {get: {$ref: missing.yaml}}");
  CHECK(static_cast<bool>(api.operation(0)));
  CHECK_FALSE(static_cast<bool>(api.operation(1)));
  REQUIRE(api.problems().size() == 1);
  CHECK(
      api.problems()[0].text().starts_with("api.yaml:4:14: GET /b is left out: cannot resolve missing.yaml"));
}

TEST_CASE("An operation is tested without an input that cannot be found and is never certainly valid") {
  Api api = document(
      R"(openapi: 3.0.3
paths:
  /b/{id}: {$ref: b.yaml}
  /c: {get: {requestBody: {$ref: '#/paths/~1c/get/requestBody'}}})",
      {{"b.yaml",
        "get:\n  parameters:\n    - $ref: missing.yaml\n    - {name: n, in: query, type: integer}"}});
  const auto validity = [&](std::size_t index, const std::string& target) {
    return judge_request(*api.operation(index), {"GET", base_url + target}, base_url).validity;
  };
  CHECK(validity(0, "/b/7?n=1") == Validity::uncertain);
  CHECK(validity(0, "/b/7?n=x") == Validity::invalid);
  CHECK(validity(1, "/c") == Validity::uncertain);
  REQUIRE(api.problems().size() == 2);
  CHECK(api.problems()[0].text().starts_with("b.yaml:3:7: cannot resolve missing.yaml"));
  CHECK(api.problems()[1].text().starts_with("api.yaml:4:14: this reference leads back"));
}

TEST_CASE("Server variables take their defaults and an operation may have a server of its own") {
  Api api = document(R"(openapi: 3.0.3
servers: [{url: 'https://shop.test/{v}/', variables: {v: {default: v2}}}]
paths: {/alive: {servers: [url: /ops], get: {}}, /crates: {get: {}}})");
  CHECK(api.servers() == Texts{"https://shop.test/v2/"});
  CHECK(operation_base_url("http://a.test/v2", api.servers(), *api.operation(0)) == "http://a.test/ops");
  CHECK(operation_base_url("http://a.test/v2", api.servers(), *api.operation(1)) == "http://a.test/v2");
}

TEST_CASE("A host that only the document names is never the default target") {
  CHECK(*default_base_url("http://a.test/docs/api.yaml", {"https://b.test/v1"}) == "http://a.test/v1");
  CHECK(*default_base_url("http://a.test/docs/api.yaml", {"../depot"}) == "http://a.test/depot");
  CHECK(*default_base_url("api.yaml", {"https://b.test", "http://localhost:81/v1"}) ==
        "http://localhost:81/v1");
  CHECK(contains(default_base_url("api.yaml", {"https://b.test/v1"}).problem().text(), "pass --url"));
}

TEST_CASE("Path parameters whose names are alike or not Latin keep their own schemas") {
  for (const auto& [first, second] : NamedValues{{"城市", "编号"}, {"item_id", "itemId"}}) {
    auto operation =
        with_parameters("{name: " + first + ", in: path, schema: {type: string}}, {name: " + second +
                            ", in: path, schema: {type: integer}}",
                        "/{" + first + "}/{" + second + "}");
    CHECK(fit((*operation).parameters.at(0).schema, "oslo") == Fit::yes);
    CHECK(fit((*operation).parameters.at(1).schema, "oslo") == Fit::no);
  }
  auto misspelled = with_parameters("{name: item_id, in: path, schema: {type: integer}}", "/{itemId}");
  CHECK(fit((*misspelled).parameters.at(0).schema, "oslo") == Fit::no);
}

}  // namespace unrest::api_test
