#include "oracle/triage/curl.hpp"
#include "oracle/triage/fault_book.hpp"
#include "oracle/triage/recurrence.hpp"
#include "test/support/rig.hpp"

namespace unrest::triage_test {

using namespace test;
using namespace std::string_literals;

// Runs the steps' line in a shell, and returns what the server got.
std::vector<Request> paste(Rig& rig, std::vector<Step> steps, const CurlOptions& options = {}) {
  for (Step& step : steps) step.request.url.insert(0, rig.url());
  const std::string line = curl_line(steps, options);
  INFO(shorten(line, 400));
  CHECK((printable(line) == line));
  CHECK(rig.shell(line).status == 0);
  std::vector<Request> got = rig.take_log();
  REQUIRE(got.size() == steps.size());
  return got;
}

void check_arrives(Rig& rig, const Request& request) {
  const Request got = paste(rig, {{request}}).front();
  CHECK(got.method == request.method);
  CHECK(got.url == request.url);
  CHECK(printable(got.body.value_or("")) == printable(request.body.value_or("")));
  CHECK(got.headers.get("Content-Type") == request.headers.get("Content-Type"));
  for (const auto& [name, value] : request.headers) {
    REQUIRE(got.headers.find(name) != nullptr);
    CHECK(got.headers.get(name) == value);
  }
}

TEST_CASE("A curl line sends any body byte for byte") {
  std::string every_byte;
  for (int byte = 0; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  Rig rig("");
  for (const std::string& body :
       {R"({"it's": "a \"quote\" \\ !"})"s, "two\r\nlines\n\n"s, "a\0b"s, every_byte, "@api.yaml"s,
        "-\n%s %d \\n"s, "$(echo ran) `echo ran` ${HOME} $HOME"s, "\n$(echo ran)"s, "crèche \xe2\x80\xae"s,
        ""s, std::string(200'000, 'x')}) {
    check_arrives(rig, {"POST", "/notes", {{"Content-Type", "text/plain"}}, body});
  }
}

TEST_CASE("A curl line keeps odd methods and targets and headers") {
  Rig rig("");
  for (const Request& request :
       std::vector<Request>{{"GET", "/a/../b/./c?d[0]=1&e=$(echo)&f='g'"},
                            {"GET", "/%2E%2E/a%2Fb/%00"},
                            {"GET", "/a", {}, "a body with no type"},
                            {"HEAD", "/a"},
                            {"POST", "/a"},
                            {"M-SEARCH", "/a"},
                            {"DELETE", "/a", {{"X-Empty", ""}, {"X-Odd", "it's \"$(echo ran)\"\t\xff"}}}}) {
    check_arrives(rig, request);
  }
}

TEST_CASE("A curl line takes secrets from variables and expands no other") {
  Rig rig("");
  const std::string secret = "s3 'c\"r$et%s\\n";
  rig.environment.insert(rig.environment.end(), {{"TOKEN", secret}, {"KEY", "k1"}});
  for (const std::string body : {"${TOKEN}", "\"${TOKEN}\" ${HOME}", "${TOKEN}\n"}) {
    const Request request{"PUT", "/a?key=${KEY}x", {{"Authorization", "Bearer ${TOKEN}"}}, body};
    const Request got = paste(rig, {{request}}, {.variables = {"TOKEN", "KEY"}}).front();
    CHECK(got.url == "/a?key=k1x");
    CHECK(got.headers.get("Authorization") == "Bearer " + secret);
    CHECK(got.body.value_or("") == replace_all(body, "${TOKEN}", secret));
  }
}

TEST_CASE("A curl line passes ids from answers on to later steps") {
  Response made = answer(201, json(R"({"data": [{"crate-id": 41, "it's": "x7"}], "name": "a b/c"})"));
  made.headers.add("Location", "/crates/99");
  Rig rig("", always(made));
  const Request create{"POST", "/crates"};
  const auto last_of = [&](std::vector<Capture> captures, const Request& use) {
    return paste(rig, {{create, std::move(captures)}, {create}, {use}}).back();
  };
  CHECK(last_of({{"ID", "", "1"}}, {"GET", "/crates/${ID}"}).url == "/crates/99");
  const Request both = last_of({{"ID", "/data/0/crate-id", "1"}, {"TAG", "/data/0/it's", "y"}},
                               {"PUT", "/crates/${ID}", {}, R"({"tag":"${TAG}"})"});
  CHECK(both.url == "/crates/41");
  CHECK(both.body.value_or("") == R"({"tag":"x7"})");
}

TEST_CASE("A curl line escapes a captured id that it puts in a URL") {
  Rig rig("", always(answer(201, {{"name", "a b/c"}})));
  const auto got =
      paste(rig, {{{"POST", "/labels"}, {{"NAME", "/name", "a b/c"}}}, {{"GET", "/labels/${NAME}"}}});
  CHECK(got.back().url == "/labels/a%20b%2Fc");
}

Exchange failing(const Failure& failure, const std::string& url) {
  return {.failures = {failure}, .steps = {{{"GET", url}}}};
}

TEST_CASE("Failures with one cause are one fault that keeps the simplest evidence") {
  const Failure crash{"server_error", Severity::error, "GET /a 500", "answered 500", {"GET /a"}};
  const Failure refusal{"valid_refused", Severity::warning, "GET /a", "answered 400", {"GET /a"}};
  FaultBook book;
  book.record(failing(refusal, "/a"));
  for (const char* url : {"/a?long=query", "/a", "/a?b=1"}) book.record(failing(crash, url));
  REQUIRE(book.size() == 2);
  const Fault first = book.faults().front();
  CHECK(first.id == fault_id({.check = crash.check, .cause = crash.cause}));
  CHECK(first.id != fault_id({.check = crash.check, .cause = "GET /b 500"}));
  CHECK(first.count == 3);
  CHECK(first.steps.at(0).request.url == "/a");

  CHECK(book.take_news().size() == 2);
  book.record(failing(crash, "/a"));
  const std::vector<Fault> news = book.take_news();
  REQUIRE(news.size() == 1);
  CHECK(news.front().count == 1);
}

TEST_CASE("A 503 is believed only when it recurs between successes") {
  const Failure failure{.check = "server_error", .cause = "GET /a 503"};
  CHECK(Recurrence::applies_to(failure, 503));
  CHECK_FALSE(Recurrence::applies_to(failure, 500));
  Recurrence outage;
  for (std::uint64_t at = 1; at < 20; ++at) CHECK_FALSE(outage.confirms(failure, at, at));
  Recurrence recurring;
  for (const std::uint64_t at : {1, 3, 5}) {
    CHECK(recurring.confirms(failure, at, at) == (at == 5));
    recurring.saw_success(at + 1, at + 1);
  }
}

}  // namespace unrest::triage_test
