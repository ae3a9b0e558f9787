#include "generator/values/maker.hpp"

#include "core/text/text.hpp"
#include "specs/schema/validate.hpp"
#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

namespace unrest::maker_test {

using namespace given;

constexpr Day today = std::chrono::year(2031) / 4 / 9;
constexpr Fill fills[] = {fill::least, fill::most, fill::usual, fill::examples, {0.5, 0.1, 0.5}};
constexpr std::size_t rounds = 20;

std::vector<Json> values_of(const GivenSchema& schema) {
  Random random(1);
  std::vector<Json> values;
  values.reserve(rounds);
  for (std::size_t round = 0; round < rounds; ++round)
    values.push_back(
        ValueMaker(random, today, fills[round % std::size(fills)]).make(Shape::of(&*schema), "field"));
  return values;
}

void check_all_fit(const std::vector<std::string>& texts, const std::string& named = "{}") {
  for (const std::string& text : texts) {
    const GivenSchema schema(text, named, Dialect::draft2020);
    const std::vector<Json> values = values_of(schema);
    const auto misfit = std::ranges::find_if(values, [&](const Json& value) {
      return fit_of({&*schema}, value, Role::request) != Fit::yes || json_text(value).size() > 10'000;
    });
    INFO(text);
    CHECK((misfit == values.end() ? "" : shorten(json_text(*misfit), 200)) == "");
  }
}

Verdict verdict_on_made(GivenOperation operation) {
  Random random(1);
  return operation.judge(
      operation.encode(ValueMaker(random, today, fill::least).make_inputs(*operation).values));
}

TEST_CASE("Made numbers keep to bounds and steps") {
  check_all_fit({"{type: integer, exclusiveMinimum: 0, exclusiveMaximum: 2}",
                 "{type: integer, maximum: -1000, multipleOf: 7}", "{type: integer, multipleOf: 2.5}",
                 "{type: integer, format: int32, minimum: 2147483647}",
                 "{type: integer, minimum: 9007199254740993}",
                 "{type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.0001}",
                 "{type: number, exclusiveMinimum: 1e18}",
                 "{type: number, minimum: 0.25, maximum: 0.35, multipleOf: 0.1}",
                 "{allOf: [multipleOf: 4, multipleOf: 6], minimum: 1, maximum: 20}",
                 "{allOf: [multipleOf: 0.5, multipleOf: 0.2]}"});
}

TEST_CASE("Made texts keep to lengths and patterns and formats") {
  check_all_fit({"{type: string, maxLength: 0}", "{type: string, minLength: 300}",
                 "{type: string, format: email, minLength: 60}", "{type: string, format: uri, minLength: 60}",
                 "{type: string, format: email, maxLength: 14}", "{type: string, format: uri, maxLength: 20}",
                 "{type: string, format: byte, maxLength: 8}", "{type: string, format: byte, minLength: 41}",
                 "{type: string, pattern: '^[A-C]+$', minLength: 5, maxLength: 6}",
                 "{type: string, allOf: [pattern: '^[a-f]{4}$', pattern: '^[a-z]+$']}",
                 "{type: string, format: date-time, enum: [now]}",
                 "{type: string, maxLength: 3, example: 'too long'}"});
}

TEST_CASE("Made arrays and objects keep to their counts") {
  check_all_fit({"{type: array, uniqueItems: true, minItems: 3, items: {enum: [a, b, c]}}",
                 "{type: array, uniqueItems: true, minItems: 30, items: {type: integer}}",
                 "{type: array, prefixItems: [type: integer, type: boolean], items: false}",
                 "{type: array, contains: {const: 7}, minContains: 2, items: {type: integer}}",
                 "{type: object, maxProperties: 1, required: [z], properties: {a: {}, z: {}}}",
                 "{type: object, minProperties: 3, additionalProperties: {type: integer}}",
                 "{type: object, minProperties: 2, propertyNames: {pattern: '^[A-Z]{3}$'}}",
                 "{type: object, minProperties: 1, propertyNames: {maxLength: 2}}",
                 "{type: object, properties: {a: {}}, dependentRequired: {b: [c], a: [b]}}",
                 "{type: object, required: [id], properties: {id: {readOnly: true}}, example: {id: 1}}"});
}

TEST_CASE("Made values settle alternatives and conditions") {
  check_all_fit(
      {"{oneOf: [required: [a], required: [b]], properties: {a: {}, b: {}}}",
       "{type: integer, minimum: 1, maximum: 4, not: {const: 2}}",
       "{required: [k], properties: {k: {enum: [a, b]}}, if: {properties: {k: {const: a}}}, then: {required: "
       "[x]}, else: {required: [y]}}",
       "{$ref: Pet}", "{$ref: Cat}"},
      R"({Pet: {required: [kind], properties: {kind: {type: string}}, discriminator: {propertyName: kind}},
    Cat: {allOf: [$ref: '#/components/schemas/Pet', required: [lives]]}})");
}

TEST_CASE("A recursive schema gives a small value wherever it has a way out") {
  check_all_fit({"{$ref: Folder}", "{$ref: Tree}", "{$ref: Sum}"}, R"({
    Folder: {required: [inside], properties: {inside: {type: array, items: {$ref: Folder}}}},
    Tree: {type: [object, 'null'], required: [l, r], properties: {l: {$ref: Tree}, r: {$ref: Tree}}},
    Sum: {oneOf: [type: integer, {type: object, required: [a, b, c, d],
      properties: {a: {$ref: Sum}, b: {$ref: Sum}, c: {$ref: Sum}, d: {$ref: Sum}}}]}})");
  const GivenSchema endless("{required: [next], properties: {next: {$ref: '#/schema'}}}");
  CHECK(values_of(endless).front().is_object());
}

TEST_CASE("An optional part that cannot be made valid is left out") {
  check_all_fit(
      {"{properties: {a: {$ref: Missing}}}", "{type: object, additionalProperties: {$ref: Missing}}"});
  CHECK(has(values_of(GivenSchema("{type: array, items: {$ref: Missing}}")), Json::array()));
}

TEST_CASE("A body takes its type from its alternatives") {
  CHECK(verdict_on_made(with_body("application/json", "{anyOf: [type: string, type: integer]}")).validity ==
        Validity::valid);
  CHECK(verdict_on_made(with_body("application/json", "{}")).values["body"].is_object());
}

TEST_CASE("An optional form that can hold no field is not sent") {
  CHECK(verdict_on_made({"delete", "/p",
                         "{requestBody: {content: {application/x-www-form-urlencoded: {schema: {type: "
                         "object, additionalProperties: false}}}}}"})
            .validity == Validity::valid);
}

TEST_CASE("No made value names a real host") {
  for (const std::string text :
       {"{type: string, example: 'https://shop.com/a'}",
        R"({type: string, default: '{"service": ["api.shop.com"]}'})",
        "{type: string, description: 'For example `t=hub.shop.com/image`'}",
        "{type: object, example: {shop.com: 1}}", R"({type: string, pattern: '^db:[a-z]+\.shop\.com$'})"}) {
    INFO(text);
    CHECK_FALSE(contains(json_text(values_of(GivenSchema(text))), "shop.com"));
  }
  CHECK(values_of(GivenSchema("{enum: [shop.com]}")).front() == "shop.com");
}

// The bodies of the valid ones among some wild requests; null where there is none.
std::vector<Json> valid_wild_bodies(GivenOperation operation) {
  Random random(1);
  std::vector<Json> bodies;
  for (std::size_t round = 0; round < rounds; ++round) {
    const Inputs inputs = ValueMaker(random, today, {0.5, 0, 0.5}).make_inputs(*operation);
    if (operation.judge(operation.encode(inputs.values)).validity == Validity::valid)
      bodies.push_back(member(inputs.values, "body"));
  }
  return bodies;
}

TEST_CASE("Alternatives that require nothing are told apart") {
  CHECK_FALSE(valid_wild_bodies(with_body("application/json",
                                          "{oneOf: [{type: object, properties: {a: {type: string}}}, {type: "
                                          "object, properties: {b: {type: boolean}}}]}"))
                  .empty());
}

TEST_CASE("An optional body is at times left out if it cannot be surely valid") {
  const auto posting_as = [](const std::string& type) {
    return GivenOperation("post", "/p", "{requestBody: {content: {" + type + ": {schema: {type: object}}}}}");
  };
  CHECK(has(valid_wild_bodies(posting_as("message/rfc822")), Json()));
  CHECK_FALSE(has(valid_wild_bodies(posting_as("application/json")), Json()));
}

}  // namespace unrest::maker_test
