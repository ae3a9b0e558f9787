#include "config/starter.hpp"
#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "specs/schema/validate.hpp"
#include "test/config/given_files.hpp"
#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

namespace unrest::schema_file_test {

std::string refusal(const std::string& text) {
  const Result<Config> config = read_config("unrest.yaml", test::given_files({{"unrest.yaml", text}}));
  return config ? "accepted" : config.problem().text();
}

std::string with_api(const std::string& settings) {
  return "{apis: {shop: {" + settings + "}}}";
}

bool fits_schema(const std::string& text) {
  Library library(*read_source("unrest.schema.json", config_schema()), given::fetch_from({}));
  SchemaGraph graph(library, Dialect::draft7);
  return fit_of({graph.compile(library.root())}, given::yaml(text), Role::plain) == Fit::yes;
}

TEST_CASE("The schema of unrest.yaml and its reader know the same keys") {
  const std::string odd = "{zzzzzzzzzz: 1}";
  const std::map<std::string, std::string> places = {
      {"", odd},
      {"/definitions/api", "{apis: {shop: " + odd + "}}"},
      {"/definitions/user", with_api("auth: " + odd)},
      {"/definitions/basic", with_api("auth: {basic: " + odd + "}")},
      {"/definitions/login", with_api("auth: {login: " + odd + "}")},
      {"/definitions/oauth2", with_api("auth: {oauth2: " + odd + "}")},
      {"/definitions/send", with_api("auth: {token_command: t, send: " + odd + "}")},
      {"/definitions/bot", with_api("bots: [" + odd + "]")},
      {"/definitions/window", with_api("maintenance: [" + odd + "]")},
      {"/definitions/objectives", with_api("objectives: " + odd)},
      {"/definitions/objective", with_api("objectives: {latency: " + odd + "}")},
      {"/definitions/alert", "{alerts: [" + odd + "]}"},
      {"/definitions/email", "{alerts: [{email: " + odd + "}]}"},
      {"/definitions/dashboard", "{dashboard: " + odd + "}"},
      {"/definitions/retention", "{retention: " + odd + "}"},
      {"/definitions/value_rule", with_api("values: [" + odd + "]")},
      {"/definitions/ignore_rule", with_api("ignore: [" + odd + "]")}};
  const Json schema = *parse_json(config_schema()).value;
  for (const auto& [name, definition] : members_of(schema["definitions"]))
    CHECK(definition.contains("properties") == places.contains("/definitions/" + name));
  for (const auto& [pointer, text] : places) {
    CAPTURE(text);
    std::vector<std::string> read = split(cut(refusal(text), "use one of ").second, ", ");
    std::ranges::sort(read);
    std::vector<std::string> described;
    for (const auto& [key, value] : members_of(*find_at(schema, pointer + "/properties")))
      described.push_back(key);
    CHECK(read == described);
    CHECK_FALSE(fits_schema(text));
  }
}

TEST_CASE("The schema of unrest.yaml allows the short and long forms that the reader does") {
  for (const char* settings :
       {"exclude: GET /a, tls_verify: false, x-note: 1", "values: {id: [1, 2]}, writes: own",
        "values: [{name: id, value: 7}], auth: {basic: 'a:b'}", "ignore: {id: 9f3c21ab, reason: old}",
        "users: [{name: a, basic: {username: a}}], ignore: [{operation: [GET /a], reason: old}]"}) {
    CAPTURE(settings);
    CHECK(refusal(with_api(settings)) == "accepted");
    CHECK(fits_schema(with_api(settings)));
  }
}

TEST_CASE("An ignore rule needs a reason and something to match") {
  for (const auto& [rule, message] :
       NamedValues{{"id: 9f3c21ab", "no reason"},
                   {"reason: old", "would ignore every fault"},
                   {"check: relation, id: '', reason: old", "id is empty"},
                   {"id: 9f3c, reason: old", "eight hex digits"},
                   {"id: 9f3c21ab, reason: old, expires: 2031-02-30", "not a date"}})
    CHECK(contains(refusal(with_api("ignore: [{" + rule + "}]")), message));
}

}  // namespace unrest::schema_file_test
