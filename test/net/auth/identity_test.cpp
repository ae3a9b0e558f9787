#include "net/auth/identity.hpp"

#include <deque>
#include <mutex>

#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "net/auth/jwt.hpp"
#include "net/auth/shell_command.hpp"
#include "net/client/http_client.hpp"
#include "net/server/http_server.hpp"
#include "test/net/simulated_clock.hpp"
#include "test/support/catch.hpp"
#include "test/support/scratch.hpp"

namespace unrest::identity_test {

using namespace std::chrono_literals;

Response json(std::string body, int status = 200) {
  return {.status = status, .body = std::move(body)};
}

std::string jwt(const std::string& claims) {
  return "e30." + base64_encode(claims) + ".c2ln";
}

// An identity whose endpoint gives these answers in turn, and after them token-1, token-2…
class Stage {
 public:
  explicit Stage(User user, std::deque<Response> answers = {})
      : answers_(std::move(answers)),
        identity(std::move(user), server_.url() + "/v1/", client_, clock, secrets) {}

  // The problem's text, or nothing.
  std::string prepare() { return run(identity.prepare()).value_or(Problem()).text(); }
  bool renew() { return run(identity.renew(identity.generation())); }

  template <class T>
  T run(Task<T> task) {
    return loop_.run(std::move(task));
  }

  Request signed_request(Request request = {"GET", "http://api.test/"}) const {
    identity.sign(request);
    return request;
  }
  std::string authorization() const { return signed_request().headers.get("Authorization"); }

  std::vector<Request> calls() {
    const std::scoped_lock lock(mutex_);
    return calls_;
  }

 private:
  Response answer(const Request& request) {
    const std::scoped_lock lock(mutex_);
    calls_.push_back(request);
    if (answers_.empty()) return json(R"({"token": "token-)" + std::to_string(++issued_) + "\"}");
    Response response = answers_.front();
    answers_.pop_front();
    return response;
  }

  std::mutex mutex_;
  std::deque<Response> answers_;
  std::vector<Request> calls_;
  int issued_ = 0;
  HttpServer server_{[this](const Request& request) { return answer(request); }};
  EventLoop loop_;
  HttpClient client_{loop_, {}};

 public:
  test::SimulatedClock clock;
  Secrets secrets;
  Identity identity;
};

User with_login(LoginCall call = {}) {
  call.url = "/login";
  call.body = R"({"user": {"email": "al@example.com", "password": "hunter22"}, "remember": "always"})";
  return {.token_source = call};
}

User with_flow(const std::string& username = "") {
  return {.token_source = OAuth2Flow{"oauth/token", "my app", "s3cr:t", username, "hunter22", "a b"}};
}

TEST_CASE("Fixed credentials replace their namesakes and are masked under the user's name") {
  Stage stage({.name = "bob",
               .headers = {{"Authorization", "Basic " + base64_encode("bob:builder")}, {"Cookie", "a=first"}},
               .query = {{"key", "k&k&k"}},
               .cookies = {{"sid", "s-123"}}});
  CHECK(stage.prepare().empty());
  const Request request = stage.signed_request(
      {"GET", "http://api.test/?key=x&q=1", {{"authorization", "x"}, {"Cookie", "sid=x; keep"}}});
  CHECK(stage.secrets.mask(request) ==
        Request{"GET",
                "http://api.test/?q=1&key=${UNREST_BOB_KEY}",
                {{"Authorization", "${UNREST_BOB_AUTHORIZATION}"},
                 {"Cookie", "keep; a=${UNREST_BOB_COOKIE_A}; sid=${UNREST_BOB_COOKIE_SID}"}}});
  CHECK(has(stage.identity.own_names(), "bob"));
  CHECK(stage.identity.has_credentials());
  CHECK_FALSE(stage.renew());
  CHECK_FALSE(Stage({}).identity.has_credentials());
}

TEST_CASE("Forged credentials keep the shape and nothing of the value") {
  const auto forged = [](const std::string& value) {
    const Stage stage(
        {.headers = {{"Authorization", value}}, .query = {{"key", "real"}}, .cookies = {{"sid", "real"}}});
    Request request{"GET", "http://api.test/"};
    stage.identity.forge(request);
    CHECK(request.url.ends_with("?key=" + std::string(cut(request.headers.get("Cookie"), "sid=").second)));
    CHECK_FALSE(contains(request.url, "real"));
    return request.headers.get("Authorization");
  };
  CHECK(forged("Bearer one").starts_with("Bearer unrest"));
  CHECK(forged("Bearer one") == forged("Bearer other"));
  CHECK(forged("Basic " + base64_encode("bob:builder")) ==
        "Basic " + base64_encode("unrest-nobody:wrong-password"));
  CHECK(text_member(jwt_claims(forged("Bearer " + jwt(R"({"sub": "al"})")).substr(7)), "sub") ==
        "unrest-nobody");
  CHECK(forged("123e4567-e89b-12d3-a456-426614174000").size() == 36);

  User user = with_login();
  user.token_place.text = "Token token=\"{token}\"";
  Stage stage(user);
  stage.prepare();
  Request request;
  stage.identity.forge(request);
  CHECK(request.headers.get("Authorization").starts_with("Token token=\"unrest"));
}

TEST_CASE("A login's token is found where it is said to be or by the usual names") {
  for (const auto& [call, answer] : std::vector<std::pair<LoginCall, Response>>{
           {{}, json(R"({"id_token": "no", "access_token": "right"})")},
           {{}, json(R"({"token": {"accessToken": "Bearer right"}})")},
           {{}, json(R"({"user": {"jwt": "right"}})")},
           {{}, {.status = 204, .headers = {{"Authorization", "Bearer right"}, {"Set-Cookie", "a=b"}}}},
           {{.token_pointer = "/a/0"}, json(R"({"token": "no", "a": ["right"]})")},
           {{.token_header = "X-Key"}, {.status = 200, .headers = {{"x-key", "right"}}}}}) {
    Stage stage(with_login(call), {answer});
    CHECK(stage.prepare().empty());
    CHECK(stage.signed_request().headers == Headers{{"Authorization", "Bearer right"}});
    CHECK(stage.secrets.mask("right hunter22 always") == "${UNREST_TOKEN} ${UNREST_PASSWORD} always");
  }
}

TEST_CASE("A login goes to the base URL or its origin with the user's fixed headers") {
  for (const bool from_origin : {false, true}) {
    User user = with_login({.from_origin = from_origin});
    user.headers = {{"X-Key", "gateway"}};
    user.token_place = {true, "t", "{token}"};
    Stage stage(user);
    stage.prepare();
    const Request call = stage.calls().at(0);
    CHECK(call.url == (from_origin ? "/login" : "/v1/login"));
    CHECK(call.headers.get("Content-Type") == "application/json");
    CHECK(call.headers.get("X-Key") == "gateway");
    CHECK(stage.signed_request().url == "http://api.test/?t=token-1");
  }
}

TEST_CASE("A login on another origin gets none of the user's fixed credentials") {
  const HttpServer other(
      [](const Request& request) { return json("\"key:" + request.headers.get("X-Key") + "\""); });
  Stage stage({.headers = {{"X-Key", "gateway"}}, .token_source = LoginCall{.url = other.url()}});
  stage.prepare();
  CHECK(stage.authorization() == "Bearer key:");
}

TEST_CASE("A login's cookies are sent back") {
  const Headers set{{"Set-Cookie", "sid=s-123; HttpOnly"},
                    {"Set-Cookie", "lang=english"},
                    {"Set-Cookie", "old=x; Max-Age=0"}};
  Stage stage(with_login(), {{.status = 302, .headers = set}});
  CHECK(stage.prepare().empty());
  CHECK(stage.secrets.mask(stage.signed_request()).headers ==
        Headers{{"Cookie", "sid=${UNREST_COOKIE_SID}; lang=english"}});
}

TEST_CASE("An account is known by its login fields and claims and tokens") {
  const std::string token = jwt(R"({"sub": 42, "preferred_username": "al", "iss": "shop"})");
  Stage stage(with_login(), {json("\"" + token + "\"")});
  stage.prepare();
  CHECK(stage.identity.own_names() == std::vector<std::string>{"al@example.com", token, "al", "42"});
}

TEST_CASE("A failed login names the endpoint and the status and no secret") {
  const auto problem = [](const Response& answer, const LoginCall& call = {}) {
    return Stage(with_login(call), {answer}).prepare();
  };
  CHECK(problem(json("hunter22 is wrong", 401))
            .ends_with("/v1/login: gave no token: it answered 401; check the login's credentials and body"));
  CHECK(contains(problem(json("", 404)), "check the method and the URL"));
  CHECK(contains(problem({}), "without an answer"));
  CHECK(contains(problem(json("{}")), "answered 200 with no token or cookie"));
  CHECK(contains(problem(json(R"({"token": "t"})"), {.token_pointer = "/key"}), "no token at /key"));
  CHECK(contains(problem(json(R"({"token": "a\r\nb"})")), "control characters"));
}

TEST_CASE("OAuth2 names the client by Basic and else in the body and remembers which") {
  Stage stage(with_flow(), {json(R"({"error": "invalid_client"})", 401)});
  CHECK(stage.prepare().empty());
  CHECK(stage.renew());
  const std::vector<Request> calls = stage.calls();
  REQUIRE(calls.size() == 3);
  CHECK(calls[0].url == "/v1/oauth/token");
  CHECK(calls[0].headers.get("Authorization") == "Basic " + base64_encode("my%20app:s3cr%3At"));
  CHECK(calls[0].body == "grant_type=client_credentials&scope=a%20b");
  CHECK(calls[1].headers.find("Authorization") == nullptr);
  CHECK(calls[1].body ==
        "grant_type=client_credentials&scope=a%20b&client_id=my%20app&client_secret=s3cr%3At");
  CHECK(calls[2] == calls[1]);
  CHECK(stage.secrets.mask("s3cr:t") == "${UNREST_CLIENT_SECRET}");

  Stage refused(with_flow("al"),
                {json(R"({"error": "invalid_grant"})", 400), json(R"({"error": "invalid_client"})", 401)});
  CHECK(contains(refused.prepare(), "400 (invalid_grant)"));
}

TEST_CASE("An expiring token is refreshed early and the grant repeated if that fails") {
  Stage stage(with_flow("al"),
              {json(R"({"access_token": "one", "expires_in": 600, "refresh_token": "again"})"),
               json(R"({"access_token": "two", "expires_in": "40"})"), json("{}", 400)});
  const auto after = [&](Duration time) {
    stage.clock.time += time;
    CHECK(stage.prepare().empty());
    return stage.authorization();
  };
  CHECK(after(0s) == "Bearer one");
  CHECK(after(569s) == "Bearer one");
  CHECK(after(1s) == "Bearer two");
  CHECK(after(29s) == "Bearer two");
  CHECK(after(1s) == "Bearer token-1");
  const std::vector<Request> calls = stage.calls();
  REQUIRE(calls.size() == 4);
  CHECK(calls[0].body == "grant_type=password&username=al&password=hunter22&scope=a%20b");
  CHECK(calls[1].body == "grant_type=refresh_token&refresh_token=again");
  CHECK(calls[2] == calls[1]);
  CHECK(calls[3] == calls[0]);
}

TEST_CASE("A JWT serves until its expiry even when no successor can be had") {
  const auto in_an_hour = (test::SimulatedClock().time + 1h).time_since_epoch() / 1s;
  Stage stage(with_login(), {json("\"" + jwt("{\"exp\": " + std::to_string(in_an_hour) + "}") + "\""),
                             json("", 503), json("", 503)});
  stage.prepare();
  stage.clock.time += 1h - 1s;
  CHECK(stage.prepare().empty());
  stage.clock.time += 1s;
  CHECK(contains(stage.prepare(), "503"));

  Stage skewed(with_login(), {json("\"" + jwt(R"({"exp": 5})") + "\"")});
  skewed.prepare();
  skewed.prepare();
  CHECK(skewed.calls().size() == 1);
}

Task<> prepare_and_renew(Identity& identity, int& renewed) {
  co_await identity.prepare();
  const bool newer = co_await identity.renew(1);
  if (newer) ++renewed;
}

TEST_CASE("Workers share one login and one renewal") {
  Stage stage(with_login());
  int renewed = 0;
  std::vector<Task<>> workers;
  while (workers.size() < 8) workers.push_back(prepare_and_renew(stage.identity, renewed));
  stage.run(run_together(std::move(workers)));
  CHECK(renewed == 8);
  CHECK(stage.calls().size() == 2);
  CHECK(stage.authorization() == "Bearer token-2");
}

TEST_CASE("Renewals grow rare while fresh tokens are refused and resume once one works") {
  Stage stage(with_login());
  stage.prepare();
  std::vector<int> renewed_at;
  for (int request = 0; request < 1000; ++request) {
    stage.signed_request();
    if (stage.renew()) renewed_at.push_back(request);
  }
  CHECK(renewed_at == std::vector{0, 20, 40, 60, 80, 100, 132, 196, 324, 580});
  stage.identity.accepted();
  CHECK(stage.renew());
  CHECK_FALSE(stage.renew());
}

TEST_CASE("A login that keeps failing is tried ever more rarely") {
  Stage stage(with_login(), std::deque<Response>(100, json("", 401)));
  for (int call = 0; call < 100; ++call) REQUIRE(contains(stage.prepare(), "401"));
  CHECK(stage.calls().size() == 7);
}

TEST_CASE("A token command's last line or JSON is the token") {
  const test::Scratch scratch;
  scratch.write("token", "right");
  for (const char* command :
       {"echo warning; cat token; echo; echo", R"(printf '{\n"accessToken": "right"\n}')",
        R"(echo note; echo '{"status": {"token": "right"}}')", "sleep 1 2>&- & cat - token"}) {
    CAPTURE(command);
    EventLoop loop;
    HttpClient client(loop, {});
    Secrets secrets;
    Identity identity({.token_source = TokenCommand{command, scratch.folder()}}, "", client, loop, secrets);
    CHECK_FALSE(loop.run(identity.prepare()));
    Request request;
    identity.sign(request);
    CHECK(request.headers.get("Authorization") == "Bearer right");
    CHECK_FALSE(loop.run(identity.renew(identity.generation())));  // the same token is not a newer one
  }
}

TEST_CASE("A token command that fails or overruns is a problem that quotes nothing") {
  EventLoop loop;
  const auto problem = [&](const TokenCommand& command, CommandLimits limits = {}) {
    return loop.run(run_shell_command(command, loop, limits)).problem().text();
  };
  CHECK(problem({"echo hunter22; exit 3"}) ==
        "the token command: exited with status 3; run it by hand to see why");
  CHECK(contains(problem({"kill -9 $$"}), "signal 9"));
  CHECK(contains(problem({"yes 2>&-"}), "more than 65,536 bytes"));
  CHECK(contains(problem({"sleep 100"}, {.time = 30ms}), "did not end within 30 ms"));
  const test::Scratch scratch;
  CHECK(contains(problem({"true", scratch.path("absent")}), "cannot start in"));
}

TEST_CASE("A login withdraws a cookie only under that cookie's own path and domain") {
  const Headers set{{"Set-Cookie", "sid=s-123; HttpOnly; Path=/"},
                    {"Set-Cookie", "sid=; Max-Age=0; Path=/old"},
                    {"Set-Cookie", "sid=; Max-Age=0; Path=/; Domain=example.com"},
                    {"Set-Cookie", "step=1; Path=/; Domain=.example.com"},
                    {"Set-Cookie", "step=gone; domain=example.com; path=/; max-age=-1"}};
  Stage stage(with_login(), {{.status = 302, .headers = set}});
  CHECK(stage.prepare().empty());
  CHECK(stage.signed_request().headers.get("Cookie") == "sid=s-123");
}

TEST_CASE("A login's cookie is withdrawn by a date that is past on the server's clock") {
  const Headers set{{"Date", "Wed, 09 Apr 2031 12:30:00 GMT"},
                    {"Set-Cookie", "old=deleted; expires=Thu, 01-Jan-1970 00:00:01 GMT"},
                    {"Set-Cookie", "stale=deleted; Expires=Wed, 09 Apr 2031 12:29:59 GMT"},
                    {"Set-Cookie", "sid=s-123; Expires=Wed, 09-Apr-2031 13:30:00 GMT"},
                    {"Set-Cookie", "aged=s-456; Expires=Thu, 01 Jan 1970 00:00:01 GMT; Max-Age=60"}};
  Stage stage(with_login(), {{.status = 302, .headers = set}});
  CHECK(stage.prepare().empty());
  CHECK(stage.signed_request().headers.get("Cookie") == "sid=s-123; aged=s-456");
}

}  // namespace unrest::identity_test
