#include "config/config.hpp"
#include "core/text/text.hpp"
#include "test/config/given_files.hpp"
#include "test/support/catch.hpp"

namespace unrest::auth_file_test {

Result<std::vector<User>> read(const std::string& text, const std::string& path = "auth.yaml") {
  return read_auth_file(path, test::given_files({{path, text}}));
}

std::string refusal(const std::string& text, const std::string& path = "auth.yaml") {
  const auto users = read(text, path);
  return users ? "accepted" : users.problem().text();
}

TEST_CASE("An auth file in JSON gives fixed headers") {
  const auto users = *read(R"({"auth": [{"name": "a", "fixedHeaders": [{"name": "K", "value": "v"}]}]})");
  CHECK(users.at(0).name == "a");
  CHECK(users.at(0).headers == Headers{{"K", "v"}});
}

TEST_CASE("The template of an auth file fills in what a user omits") {
  const auto users = *read(R"(
auth:
  - name: alice
    loginEndpointAuth: {payloadUserPwd: {username: alice, password: 0123}}
  - name: bob
    loginEndpointAuth:
      externalEndpointURL: https://id.test/token
      payloadRaw: raw
      token: {extractFrom: header, extractSelector: X-Token, sendIn: query, sendName: t}
  - name: carol
    loginEndpointAuth:
      contentType: application/x-www-form-urlencoded
      payloadUserPwd: {username: c d, password: e}
      expectCookies: true
authTemplate:
  loginEndpointAuth:
    verb: POST
    endpoint: /api/login
    contentType: application/json
    payloadUserPwd: {usernameField: user, passwordField: pass}
    token: {extractFrom: body, extractSelector: /jwt, sendIn: header, sendName: Authorization, sendTemplate: "JWT {token}"}
)");
  const auto& alice = std::get<LoginCall>(users.at(0).token_source);
  CHECK((alice.url == "/api/login" && alice.from_origin && alice.token_pointer == "/jwt"));
  CHECK(alice.body == R"({"pass":"0123","user":"alice"})");
  CHECK(alice.headers.get("Content-Type") == "application/json");
  CHECK(users[0].token_place.text == "JWT {token}");

  const auto& bob = std::get<LoginCall>(users.at(1).token_source);
  CHECK((bob.url == "https://id.test/token" && !bob.from_origin && bob.body == "raw" &&
         bob.token_header == "X-Token"));
  CHECK((users[1].token_place.in_query && users[1].token_place.name == "t"));

  const auto& carol = std::get<LoginCall>(users.at(2).token_source);
  CHECK(carol.body == "user=c%20d&pass=e");
  CHECK((carol.cookies && carol.token_pointer.empty()));
}

TEST_CASE("The early token keys of an auth file are read") {
  const auto users = *read(R"(auth: [{name: a, loginEndpointAuth: {endpoint: /in,
    token: {extractFromField: /t, httpHeaderName: Authorization, headerPrefix: "Token "}}}])");
  CHECK(std::get<LoginCall>(users.at(0).token_source).token_pointer == "/t");
  CHECK(users[0].token_place.text == "Token {token}");
}

TEST_CASE("What an auth file cannot do is refused with its place") {
  CHECK(refusal("auth:\n- name: a\n  createUsers: {verb: POST}")
            .starts_with("auth.yaml:3:3: createUsers is not supported"));
  CHECK(contains(refusal("[[auth]]\nname = \"a\"", "auth.toml"), "TOML"));
  CHECK(contains(refusal("auth: []"), "no users"));
  CHECK(contains(refusal("auth: [{name: a}, {name: a}]"), "same name"));
  CHECK(contains(refusal("auth: [{name: a, loginEndpointAuth: {verb: POST}}]"), "no address"));
  CHECK(refusal("auth: [{name: a}]\nauthTemplate:\n  fixedHeader: []") ==
        "auth.yaml:3:3: unknown key \"fixedHeader\"; did you mean fixedHeaders?");
}

}  // namespace unrest::auth_file_test
