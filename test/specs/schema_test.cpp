#include <fmt/format.h>

#include "core/text/text.hpp"
#include "specs/schema/validate.hpp"
#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

namespace unrest::schema_test {

using namespace given;

Fit fit(const GivenSchema& schema, const std::string& value, Role role = Role::request) {
  const Fit verdict = validate(*schema, yaml(value), role).fit;
  CHECK(fit_of({&*schema}, yaml(value), role) == verdict);
  return verdict;
}

std::string complaint(const GivenSchema& schema, const std::string& value) {
  const Validation validation = validate(*schema, yaml(value), Role::response);
  return validation.mismatches.empty() ? "" : validation.mismatches.front().sentence();
}

const std::string pets = R"({
  Cat: {required: [kind], properties: {kind: {enum: [Cat]}, lives: {type: integer, maximum: 9}}},
  Dog: {required: [kind], properties: {kind: {enum: [hound]}, bark: {type: string}}}})";
const std::string either_pet = "oneOf: [$ref: '#/components/schemas/Cat', $ref: '#/components/schemas/Dog']";

TEST_CASE("Nullable allows null but not absence") {
  const GivenSchema boat(
      "{required: [berth], properties: {berth: {type: string, nullable: true}, hull: {type: string}}}");
  CHECK(fit(boat, "{berth: null}") == Fit::yes);
  CHECK(complaint(boat, "{berth: a, hull: null}") == "/hull is null, not a string");
  CHECK(complaint(boat, "{}") == "/berth is required but missing");
  CHECK(fit(GivenSchema("{type: string, x-nullable: true}", "{}", Dialect::swagger2), "null") == Fit::yes);
}

TEST_CASE("A disputed null convicts neither the request nor the answer") {
  for (const std::string text :
       {"{type: string, enum: [a], nullable: true}", "{nullable: true, allOf: [type: object]}"}) {
    CHECK(fit(GivenSchema(text), "null") == Fit::maybe);
    CHECK(fit(GivenSchema(text), "null", Role::response) == Fit::yes);
  }
  CHECK(fit(GivenSchema("{type: string, nullable: true}", "{}", Dialect::draft2020), "null") == Fit::maybe);
  CHECK(fit(GivenSchema("{type: [string, 'null']}", "{}", Dialect::draft2020), "null") == Fit::yes);
}

TEST_CASE("Read-only and write-only fields are required in one direction only") {
  const GivenSchema user("{allOf: [$ref: '#/components/schemas/User', required: [id, secret]]}",
                         "{User: {properties: {id: {readOnly: true}, secret: {writeOnly: true}}}}");
  CHECK(fit(user, "{secret: x}") == Fit::yes);
  CHECK(fit(user, "{secret: x, id: 1}") == Fit::maybe);
  CHECK(fit(user, "{id: 1}") == Fit::no);
  CHECK(fit(user, "{id: 1}", Role::response) == Fit::yes);
  CHECK(fit(user, "{secret: x}", Role::response) == Fit::no);
  CHECK(fit(user, "{id: 1}", Role::plain) == Fit::no);

  const Validation exposed = validate(*user, yaml("{id: 1, secret: x}"), Role::response);
  REQUIRE(exposed.doubts.size() == 1);
  CHECK(exposed.doubts[0].sentence() == "/secret is write-only");
}

TEST_CASE("A discriminator holds an answer to the variant that it names") {
  const GivenSchema pet("{" + either_pet + ", discriminator: {propertyName: kind, mapping: {hound: Dog}}}",
                        pets);
  CHECK(fit(pet, "{kind: hound, bark: loud}") == Fit::yes);
  CHECK(complaint(pet, "{kind: hound, bark: 1}") == "/bark is 1, not a string");
  CHECK(fit(pet, "{kind: Cat, lives: 10}") == Fit::no);
  CHECK(fit(pet, "{kind: Fish}") == Fit::no);
}

TEST_CASE("A request is doubtful where a discriminator and plain JSON Schema disagree") {
  const GivenSchema pet("{$ref: '#/components/schemas/Pet'}", R"({
    Pet: {discriminator: {propertyName: kind}, properties: {kind: {type: string}}},
    Cat: {allOf: [$ref: '#/components/schemas/Pet', required: [lives]]}})");
  CHECK(fit(pet, "{kind: Cat, lives: 9}") == Fit::yes);
  CHECK(fit(pet, "{kind: Cat}") == Fit::maybe);
  CHECK(fit(pet, "{kind: Cat}", Role::response) == Fit::no);
  CHECK(fit(pet, "{kind: Cat}", Role::plain) == Fit::yes);
}

TEST_CASE("Formats bind an answer but only cast doubt on a request") {
  const GivenSchema day("{type: string, format: date}");
  CHECK(fit(day, "2024-02-29") == Fit::yes);
  CHECK(fit(day, "2023-02-29") == Fit::maybe);
  CHECK(fit(day, "2023-02-29", Role::plain) == Fit::yes);
  CHECK(complaint(day, "2023-02-29") == "the value is \"2023-02-29\", not an RFC 3339 date");
  const GivenSchema small("{type: integer, format: int32}");
  CHECK(fit(small, "2147483647", Role::response) == Fit::yes);
  CHECK(fit(small, "2147483648", Role::response) == Fit::no);
}

TEST_CASE("A mismatch inside oneOf speaks of the alternative that was meant") {
  const GivenSchema pet("{type: array, items: {" + either_pet + "}}", pets);
  CHECK(complaint(pet, "[{kind: Cat, lives: 10}]") == "/0/lives is 10, above the maximum of 9");
  CHECK(complaint(pet, "[{kind: hound, bark: 1}]") == "/0/bark is 1, not a string");
  const GivenSchema mixed("{oneOf: [type: integer, {type: string, minLength: 2}, type: number]}");
  CHECK(complaint(mixed, "a") == "the value has 1 character, fewer than 2");
  CHECK(complaint(mixed, "1") == "the value fits several alternatives, and must fit exactly one");
}

TEST_CASE("A recursive schema finds a mismatch at any depth") {
  const GivenSchema folder("{$ref: '#/components/schemas/Folder'}", R"({Folder: {properties: {
    title: {type: string}, inside: {items: {$ref: '#/components/schemas/Folder'}}}}})");
  CHECK(complaint(folder, "{inside: [{inside: [{title: 7}]}]}") ==
        "/inside/0/inside/0/title is 7, not a string");
  CHECK(complaint(folder, "{inside: [{inside: [{title: c}]}]}").empty());
  CHECK(fit(GivenSchema("{$ref: '#/schema'}"), "1") == Fit::yes);
}

TEST_CASE("Validation gives up on exponential alternatives and on very long chains") {
  const auto chain = [](int links, const std::string& link) {
    std::string named = "{";
    for (int i = 0; i < links; ++i)
      named += fmt::format("s{}: {}, ", i, replace_all(link, "NEXT", fmt::format("{{$ref: s{}}}", i + 1)));
    const GivenSchema schema("{$ref: s0}", named + fmt::format("s{}: {{type: string}}}}", links));
    return fit_of({&*schema}, 1, Role::plain);
  };
  CHECK(chain(5, "{anyOf: [NEXT, NEXT]}") == Fit::no);
  CHECK(chain(40, "{anyOf: [NEXT, NEXT]}") == Fit::maybe);
  CHECK(chain(500, "NEXT") == Fit::no);
  CHECK(chain(700, "NEXT") == Fit::maybe);
}

TEST_CASE("Only the first twenty mismatches are kept") {
  const GivenSchema texts("{items: {type: string}}");
  CHECK(validate(*texts, std::vector<int>(100), Role::plain).mismatches.size() == 20);
}

TEST_CASE("A schema that cannot be read is named and convicts nobody") {
  const GivenSchema order("{properties: {item: {$ref: '#/components/schemas/Iten'}}}", "{Item: {}}");
  CHECK(fit(order, "{}") == Fit::yes);
  CHECK(fit(order, "{item: 1}") == Fit::maybe);
  REQUIRE(order.problems().size() == 1);
  CHECK(order.problems()[0].where == "api.yaml:1:30");
  CHECK(contains(order.problems()[0].text(), "did you mean Item?"));
}

TEST_CASE("A broken reference is taken for the one definition that it names") {
  const std::string named = "{Item: {type: string}, Box: {}, BOX: {}}";
  for (const std::string reference : {"#/components/schemas/item", "#/definitions/Item", "#/Item"}) {
    const GivenSchema item("{$ref: '" + reference + "'}", named);
    CHECK(fit(item, "1") == Fit::no);
    CHECK(item.problems().size() == 1);
  }
  for (const std::string reference :
       {"#/definitions/box", "#/definitions/Bag/properties/item", "lost.yaml#/Item"})
    CHECK(fit(GivenSchema("{$ref: '" + reference + "'}", named), "1") == Fit::maybe);
  const GivenSchema bundled("{discriminator: {propertyName: kind, mapping: {a: models/Cat.yaml}}}",
                            "{Cat: {}}");
  CHECK(fit(bundled, "{kind: a}") == Fit::yes);
}

}  // namespace unrest::schema_test
