#include "specs/api/changes.hpp"

#include "core/text/text.hpp"
#include "test/support/catch.hpp"

namespace unrest::changes_test {

constexpr std::string_view pets = R"(
openapi: 3.0.3
paths:
  /pets: {get: {parameters: [{name: limit, in: query, schema: {maximum: 100}}], responses: {200: {$ref: '#/x/List'}}}}
  /shops: {get: {description: all shops, responses: {200: {description: ok}}}}
x:
  List: {content: {application/json: {schema: {$ref: '#/x/Pet'}}}}
  Pet: {required: [id], properties: {mother: {$ref: '#/x/Pet'}, description: {type: string}}}
)";

DocumentChanges after_replacing(std::string_view from, std::string_view to) {
  const Fetch nothing = [](const std::string&) -> Result<std::string> { return Problem(); };
  Api before(*read_openapi_source("api.yaml", pets), nothing);
  Api after(*read_openapi_source("api.yaml", replace_all(pets, from, to)), nothing);
  return changes_between(before, after);
}

TEST_CASE("A document's changes are found through its references, and prose is none") {
  CHECK(after_replacing("all shops", "every shop").lines.empty());
  CHECK(join(after_replacing("100", "50").lines, "; ") ==
        "GET /pets: parameters/limit/schema/maximum went from 100 to 50");
  CHECK(join(after_replacing("[id]", "[name, id]").lines, "; ") == "#/x/Pet: added required/name");
  CHECK(after_replacing("type: string", "type: integer").changed == std::set<std::string>{"GET /pets"});
  const DocumentChanges renamed = after_replacing("/shops", "/stores");
  CHECK(join(renamed.lines, "; ") == "removed GET /shops; added GET /stores");
  CHECK(renamed.removed.contains("GET /shops"));
}

}  // namespace unrest::changes_test
