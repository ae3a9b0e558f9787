#include "generator/shrink/shrinker.hpp"

#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

namespace unrest::shrinker_test {

// What is left of a creation that fails whatever it holds.
std::string least_of(const std::string& body) {
  Api api = given::document(R"(
openapi: 3.0.3
paths:
  /pens:
    post:
      responses: {201: {description: Made}}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties: {name: {type: string}, note: {type: string}, tags: {type: array, items: {type: string}}}
)");
  const Operation& operation = *api.operation(0);
  const Request request{"POST", given::base_url + "/pens", {{"Content-Type", "application/json"}}, body};
  Script least = {{&operation, given::base_url, {request}}};
  const std::vector<ValueRule> no_rules;
  Shrinker shrinker(least, 1, no_rules);
  while (const auto smaller = shrinker.next()) {
    least = *smaller;
    shrinker.take(Shrinker::Effect::still_fails);
  }
  return least.front().step.request.body.value_or("");
}

TEST_CASE("Shrinking drops a marked field only if a required one carries the marker too") {
  CHECK(least_of(R"({"name":"unrbcdfaaab","note":"a unrbcdfaaab"})") == R"({"name":"unrbcdfaaab"})");
  CHECK(least_of(R"({"name":"unrbcdfaaab","tags":["unrbcdfaaab"]})") == R"({"name":"unrbcdfaaab"})");
  CHECK(least_of(R"({"name":"pen","note":"a unrbcdfaaab"})").ends_with(R"("note":"unrbcdfaaab"})"));
}

}  // namespace unrest::shrinker_test
