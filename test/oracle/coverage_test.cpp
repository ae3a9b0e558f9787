#include "core/text/text.hpp"
#include "oracle/coverage/meter.hpp"
#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

namespace unrest::coverage_test {

const std::string pets = R"(openapi: 3.0.3
paths:
  /pets:
    post:
      parameters: [{name: tame, in: query, schema: {type: boolean}}]
      requestBody: {content: {application/json: {}, text/plain: {}}}
      responses:
        201: {content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
        400: {description: Refused}
        422: {description: Refused}
        default: {description: Anything else}
  /pets/{id}:
    get:
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses: {200: {description: Found}}
components:
  schemas:
    Pet:
      properties:
        id: {type: integer}
        password: {type: string, writeOnly: true}
        young: {type: array, items: {$ref: '#/components/schemas/Pet'}}
        toys: {type: array, items: {oneOf: [{properties: {size: {}}}]}}
)";

struct Measured {
  Api api = given::document(pets);
  ResourceModel model{{&*api.operation(0), &*api.operation(1)}};
  CoverageMeter meter{model};

  void send(std::size_t index, const std::string& values, int status, const std::string& body = "{}",
            std::size_t content = 0) {
    const Operation& operation = *api.operation(index);
    const Json inputs = given::yaml(values);
    const Json answer = given::yaml(body);
    meter.record({.operation = operation.name,
                  .validity = Validity::valid,
                  .request = encode_request(operation, {inputs, content}, given::base_url),
                  .response = {status, {{"Content-Type", "application/json"}}, json_text(answer)},
                  .sound = ParsedExchange{&inputs, &answer}});
  }
  int level() { return coverage_level(meter.result({}).shares); }
  std::string why(const std::string& element) {
    for (const OperationCoverage& operation : meter.result({}).operations) {
      for (const CoverageGap& gap : operation.gaps) {
        if (gap.element == element) return gap.why;
      }
    }
    return "covered";
  }
};

TEST_CASE("Each level of coverage needs all of its criteria") {
  Measured run;
  run.send(0, "{body: {}}", 201, "{id: 7}");
  CHECK(run.level() == 0);
  CHECK(run.why("GET /pets/{id}") == "the operation was never sent");
  run.send(1, "{path: {id: 1}}", 200);
  CHECK(run.level() == 2);
  run.send(0, "{body: Rex}", 201, "{id: 8}", 1);
  CHECK(run.level() == 3);
  run.send(0, "{query: {tame: true}}", 400);
  CHECK(run.level() == 3);
  CHECK(run.why("query parameter tame") == "every request with it failed");
  CHECK(run.why("query parameter tame = false") == "no valid request had it");
  run.send(0, "{query: {tame: true}}", 201);
  CHECK(run.level() == 4);
  run.send(0, "{query: {tame: false}}", 201);
  CHECK(run.level() == 4);
  run.send(0, "{}", 422);
  CHECK(run.level() == 5);
  run.send(0, "{}", 201, "{young: [], toys: []}");
  CHECK(run.why("201 /toys/size") == "no answer with this status had it");
  run.send(0, "{}", 201, "{toys: [{}, {size: 1}]}");
  CHECK(run.level() == 6);
  CHECK(run.why("create pet, then read") == "it never succeeded on a resource that the run created");
  run.send(1, "{path: {id: 7}}", 200);
  CHECK(run.level() == 7);
}

TEST_CASE("Coverage wishes for each missing input a few times") {
  Measured run;
  run.send(0, "{query: {tame: true}, body: {}}", 201);
  std::vector<std::string> wishes;
  while (const auto wish = run.meter.next_wish(*run.api.operation(0)))
    add_once(wishes,
             wish->pointer + " " + (wish->value ? json_text(*wish->value) : std::to_string(*wish->content)));
  CHECK(wishes == std::vector<std::string>{"/query/tame false", "/body 1"});
}

}  // namespace unrest::coverage_test
