#include "config/config.hpp"

#include "core/text/text.hpp"
#include "test/config/given_files.hpp"
#include "test/support/catch.hpp"

namespace unrest::config_test {

using namespace std::chrono_literals;
using Names = std::vector<std::string>;

Result<Config> read(const std::string& text) {
  return read_config(
      "ci/unrest.yaml",
      test::given_files({{"ci/unrest.yaml", text},
                         {"ci/pets.csv", "name,pet_id\nRex,007\nTom,8\n"},
                         {"ci/auth.yaml", "auth: [{name: bob, fixedHeaders: [{name: K, value: ${TOKEN}}]}]"}},
                        {{"TOKEN", "hunter2"},
                         {"HOST", "shop.test"},
                         {"EMPTY", ""},
                         {"ODD", "a\"b: ${HOST}"},
                         {"BROKEN", "hunter2\nX: y"},
                         {"HOME", "/home/me"}}));
}

// The settings of one API, which start on line 3 in column 5.
std::string with_api(const std::string& settings) {
  return "apis:\n  shop:\n    " + replace_all(settings, "\n", "\n    ");
}

ApiConfig api(const std::string& settings) {
  return read(with_api(settings))->apis.at(0);
}

User user(const std::string& auth) {
  return api("auth: " + auth).users.at(0);
}

std::string refusal(const std::string& text) {
  const Result<Config> config = read(text);
  return config ? "accepted" : config.problem().text();
}

TEST_CASE("The smallest configuration leaves the rest to flags and defaults") {
  const Config config = *read("apis: {shop: {spec: https://shop.test/openapi.json?v=2}}");
  REQUIRE(config.apis.size() == 1);
  CHECK(config.apis[0].name == "shop");
  CHECK(config.apis[0].spec == "https://shop.test/openapi.json?v=2");
  CHECK_FALSE(config.apis[0].writes);
  CHECK_FALSE(config.apis[0].rate_limit);
  CHECK(config.apis[0].users.empty());
  CHECK(config.store.empty());
}

TEST_CASE("Every setting of an API is read") {
  const ApiConfig shop = api(R"(spec: ./openapi.yaml
overlays: [fix.yaml, /etc/fix.yaml, ~/fix.yaml]
url: https://${HOST}/v1
headers: {X-Version: 1.10}
writes: Own
allow_writes: POST /search
private: [GET /orders/{id}]
max_live_resources: 50
rate_limit: 100/m
request_timeout: 2.5
max_response_time: 300ms
tls_verify: ca.pem
request_cert: ../me.pem
request_cert_key: me.key
proxy: http://proxy.test:3128
checks: a, b
exclude_checks: [c]
include: [listPets]
exclude: [DELETE /pets]
bots: [{name: steady}])");
  CHECK(shop.spec == "ci/openapi.yaml");
  CHECK(shop.overlays == Names{"ci/fix.yaml", "/etc/fix.yaml", "/home/me/fix.yaml"});
  CHECK(shop.url == "https://shop.test/v1");
  CHECK(shop.headers.get("x-version") == "1.10");
  CHECK(shop.writes == Writes::own);
  CHECK(shop.allow_writes == Names{"POST /search"});
  CHECK(shop.private_operations == Names{"GET /orders/{id}"});
  CHECK(shop.max_live_resources == 50U);
  CHECK(describe_rate(shop.rate_limit.value_or(Rate{})) == "100/m");
  CHECK(shop.request_timeout == 2500ms);
  CHECK(shop.max_response_time == 300ms);
  CHECK(shop.tls_verify == "ci/ca.pem");
  CHECK(shop.request_cert == "ci/../me.pem");
  CHECK(shop.request_cert_key == "ci/me.key");
  CHECK(shop.proxy == "http://proxy.test:3128");
  CHECK(shop.checks == Names{"a", "b"});
  CHECK(shop.exclude_checks == Names{"c"});
  CHECK(shop.include == Names{"listPets"});
  CHECK(shop.exclude == Names{"DELETE /pets"});
  CHECK(api("tls_verify: no").tls_verify == "false");
}

TEST_CASE("APIs keep their order and can share settings through anchors") {
  const Config config = *read(
      "version: 1\nx-base: &base {writes: none}\ndashboard: {}\nalerts: []\nstore: u.db\n"
      "apis: {z: {<<: *base}, a: {<<: *base, writes: all}}");
  CHECK(config.store == "ci/u.db");
  CHECK(config.apis.at(0).name == "z");
  CHECK(config.apis.at(0).writes == Writes::none);
  CHECK(config.apis.at(1).writes == Writes::all);
  CHECK(read("store: none")->store == "none");
  CHECK(read("store: postgresql://db/u")->store == "postgresql://db/u");
}

TEST_CASE("Variables are filled in after parsing and only credentials become secrets") {
  const Config config = *read(with_api(R"(url: http://${HOST}
headers:
  A: Bearer ${TOKEN}
  B: ${UNSET:-x}${EMPTY:-y}${EMPTY} $${TOKEN} $5
  C: ${ODD})"));
  CHECK(config.apis[0].headers ==
        Headers{{"A", "Bearer hunter2"}, {"B", "xy ${TOKEN} $5"}, {"C", "a\"b: ${HOST}"}});
  CHECK(config.secrets == NamedValues{{"TOKEN", "hunter2"}, {"ODD", "a\"b: ${HOST}"}});
}

TEST_CASE("Fixed credentials become headers and parameters") {
  CHECK(user("{basic: 'a:b'}").headers.get("Authorization") == "Basic YTpi");
  CHECK(user("{basic: {username: a, password: b}}").headers.get("Authorization") == "Basic YTpi");
  CHECK(user("{bearer: 0123}").headers.get("Authorization") == "Bearer 0123");
  CHECK(user("{bearer: Bearer x}").headers.get("Authorization") == "Bearer x");
  const User keyed = user("{api_key: k, schemes: {admin: a}, query: {q: 1}, cookies: {c: 2}}");
  CHECK(keyed.schemes == test::TextByName{{"", "k"}, {"admin", "a"}});
  CHECK(keyed.query == NamedValues{{"q", "1"}});
  CHECK(keyed.cookies == NamedValues{{"c", "2"}});
}

TEST_CASE("A configured login escapes what goes into its body") {
  const User by_json =
      user("{login: {url: /login, json: {password: ${ODD}}, token: /a/b}, send: {header: X-Token}}");
  const auto& call = std::get<LoginCall>(by_json.token_source);
  CHECK(call.body == R"({"password":"a\"b: ${HOST}"})");
  CHECK(call.headers.get("Content-Type") == "application/json");
  CHECK(call.token_pointer == "/a/b");
  CHECK_FALSE(call.from_origin);
  CHECK(by_json.token_place.text == "{token}");

  const auto form = std::get<LoginCall>(
      user("{login: {url: /in, method: put, form: {u: a&b, p: c}, cookies: true}}").token_source);
  CHECK(form.method == "PUT");
  CHECK(form.body == "u=a%26b&p=c");
  CHECK(form.cookies);
}

TEST_CASE("A token can come from OAuth2 or from a command") {
  const User client = user("{oauth2: {token_url: /token, client_id: c, client_secret: s, scope: [r, w]}}");
  CHECK(std::get<OAuth2Flow>(client.token_source).scope == "r w");
  CHECK(client.token_place.text == "Bearer {token}");
  const User scripted = user("{token_command: ./token.sh, send: {query: t, template: 'v1-{token}'}}");
  CHECK(std::get<TokenCommand>(scripted.token_source).folder == "ci/");
  CHECK(scripted.token_place.in_query);
  CHECK(scripted.token_place.text == "v1-{token}");
}

TEST_CASE("Users come from auth and then users and then the auth file") {
  const Config config = *read(with_api("auth_file: auth.yaml\nusers: [{name: alice}]\nauth: {bearer: x}"));
  Names names;
  for (const User& each : config.apis[0].users) names.push_back(each.name);
  CHECK(names == Names{"default", "alice", "bob"});
  CHECK(config.secrets == NamedValues{{"TOKEN", "hunter2"}});
}

TEST_CASE("Values are fixed or drawn from a list or a CSV column") {
  const std::vector<ValueRule> rules = api(R"(values:
  - {operation: GET /pets, in: query, name: tags, value: [a, b]}
  - {type: email, values: [a@${HOST}]}
  - {name: petId, csv: pets.csv}
  - {name: nickname, csv: pets.csv, column: Name})")
                                           .values;
  REQUIRE(rules.size() == 4);
  CHECK((rules[0].fixed && rules[0].operation == "GET /pets" && rules[0].in == "query"));
  CHECK(json_text(rules[0].values) == R"([["a","b"]])");
  CHECK((!rules[1].fixed && rules[1].type == "email"));
  CHECK(json_text(rules[1].values) == R"(["a@shop.test"])");
  CHECK(json_text(rules[2].values) == R"(["007","8"])");
  CHECK(json_text(rules[3].values) == R"(["Rex","Tom"])");

  const std::vector<ValueRule> brief = api("values: {zip: 01234, name: [1, x]}").values;
  REQUIRE(brief.size() == 2);
  CHECK((brief[0].name == "zip" && brief[0].fixed && !brief[1].fixed));
  CHECK(json_text(brief[0].values) == R"(["01234"])");
  CHECK(json_text(brief[1].values) == R"([1,"x"])");
}

TEST_CASE("A wrong setting is refused with its place and a remedy") {
  const std::pair<const char*, const char*> cases[] = {
      {"rate-limit: 1/s", "3:5: unknown key \"rate-limit\"; did you mean rate_limit?"},
      {"spec: a\nwrites: onw", "4:5: writes cannot be \"onw\""},
      {"writes: al", "did you mean all?"},
      {"writes: none\nwrites: all", "4:5: the key \"writes\" is repeated"},
      {"url: ${UNSET}", "3:5: the variable UNSET is not set"},
      {"url: '${HOST'", "3:5: ${ does not start"},
      {"url: localhost:80", "3:5: the URL does not start"},
      {"rate_limit: 20", "write it like 20/s"},
      {"request_timeout: 0", "above zero"},
      {"max_live_resources: -1", "above zero"},
      {"spec: [a, b]", "expected a single value"},
      {"headers: {A: 1, a: 2}", "3:21: this header is given twice"},
      {"auth: {bearer: ${EMPTY}}", "3:12: the credential is empty"},
      {"auth: {bearer: a, basic: 'a:b'}", "already has an Authorization header"},
      {"auth: {login: {url: /a}, token_command: b}", "cannot both be given"},
      {"auth: {login: {json: {}}}", "3:12: url is missing"},
      {"auth: {login: {url: /a, token: $.a}}", "not a JSON Pointer"},
      {"auth: {token_command: a, send: {template: Bearer}}", "no place for the token"},
      {"auth: {send: {header: A}}", "no token to send"},
      {"users: [{bearer: a}]", "3:13: name is missing"},
      {"users: [{name: a}, {name: a}]", "3:25: another user has the same name"},
      {"auth_file: lost.yaml", "3:5: ci/lost.yaml: no such file"},
      {"values: [{name: a}]", "exactly one of"},
      {"values: [{name: a, values: []}]", "no value is given"},
      {"values: [{in: querry, value: 1}]", "did you mean query?"},
      {"values: [{csv: pets.csv, column: nam}]",
       "3:15: ci/pets.csv: there is no column \"nam\"; did you mean name?"},
      {"values: {name: a, value: b}", "could be one rule"}};
  for (const auto& [settings, expected] : cases) {
    const std::string message = refusal(with_api(settings));
    INFO(message);
    CHECK(message.starts_with("ci/unrest.yaml:"));
    CHECK(contains(message, expected));
  }
}

TEST_CASE("A file that is no configuration of this version is refused") {
  CHECK(contains(refusal("version: 2\nnovelty: 1"), "upgrade Unrest"));
  CHECK(contains(refusal("version: one"), "write version: 1"));
  CHECK(contains(refusal(""), "empty"));
  CHECK(contains(refusal("openapi: 3.0.0"), "an OpenAPI document"));
  CHECK(contains(refusal("url: http://a.test"), "move it under apis"));
  CHECK(contains(refusal("apis: {spec: a.yaml}"), "settings of an API"));
  CHECK(contains(refusal("api: {}"), "did you mean apis?"));
}

TEST_CASE("No refusal of a configuration shows a secret") {
  for (const char* settings :
       {"headers: {A: ${BROKEN}}", "headers: {Authorization:Bearer hunter2}", "headers: 'A: hunter2'",
        "auth: hunter2", "auth: {bearer:hunter2}", "auth: {bearer: a,hunter2}", "auth: {basic: hunter2}",
        "auth: {bearer: 'hunter2${'}", "auth: {bearer: \"hunter2}", "auth: {cookies: {a: hunter2;b}}",
        "writes: ${TOKEN}", "url: ftp://a:hunter2@b"}) {
    const std::string message = refusal(with_api(settings));
    INFO(message);
    CHECK(message != "accepted");
    CHECK_FALSE(contains(message, "hunter2"));
  }
}

}  // namespace unrest::config_test
