#include "dashboard/api/dashboard.hpp"

#include <atomic>
#include <filesystem>

#include "dashboard/api/gate.hpp"
#include "oracle/invariants/oracle_set.hpp"
#include "store/snapshots.hpp"
#include "test/support/raw_server.hpp"
#include "test/support/rig.hpp"

// What a browser cannot show. dashboard/web/test walks the views and their actions.
namespace unrest::dashboard_test {

using namespace std::chrono_literals;
using dashboard::Gate;

const std::string odd_name = "a \"shop\"\\\n";
const Oracle stock_oracle{"GET /a", 200, "response.stock >= 0", OracleState::trusted, "bound"};

struct Answer {
  int status = 0;
  std::string head;
  std::string text;
  Json json;
};

// A dashboard over a store with two APIs, which both have the fault of `stock_oracle`.
struct Served {
  explicit Served(const std::string& token = "")
      : dashboard({files.path("store.db"), "127.0.0.1:0", token, {}, [this] {
                     return troubled ? std::optional(Problem{"", "the disk is full"}) : std::nullopt;
                   }}) {
    for (const std::string& api : {std::string("shop"), odd_name}) {
      store->save_target({api, "api.yaml", "http://api.test", Writes::none, Instant(1h)});
      store->save_mined(api, {stock_oracle}, {});
      Flux flux{.requests = 3, .failed = 1, .microseconds = 1'500'000};
      flux.latencies.at(1) = 2;
      flux.latencies.back() = 1;
      const Fault fault{
          oracle_id(stock_oracle),         "invariant", Severity::warning, {"GET /a"}, "it is -1", 1,
          {{{"GET", "http://api.test/a"}}}};
      store->commit({api, "reporter", "tester", 1, {fault}, {{"GET /a", 3, 3}}, {{Instant(1h), flux}}});
    }
  }

  Answer ask(const std::string& line, const std::string& body = "",
             const std::string& headers = "Host: localhost\r\n") const {
    test::RawSocket client(dashboard.url());
    client.write(line + " HTTP/1.1\r\n" + headers + "Content-Type: application/json\r\nContent-Length: " +
                 std::to_string(body.size()) + "\r\n\r\n" + body);
    const std::string message = client.read_message();
    const auto [head, text] = cut(message, "\r\n\r\n");
    return {std::stoi(message.substr(9, 3)), std::string(head), std::string(text),
            parse_json(text).value.value_or(nullptr)};
  }

  test::Scratch files;
  std::unique_ptr<Store> store = open_store(files.path("store.db"));
  std::atomic<bool> troubled = false;
  Dashboard dashboard;
};

TEST_CASE("The dashboard needs a token off loopback, and an address that can be read") {
  for (const char* listen : {"0.0.0.0:8377", "[::]:8377", "192.0.2.1:80", "unrest.test:80"}) {
    CHECK_THROWS_AS(Gate({.listen = listen, .token = " "}), Fatal);
    CHECK_NOTHROW(Gate({.listen = listen, .token = "sesame"}));
  }
  for (const char* listen : {"127.0.0.1:0", "localhost:1", "[::1]:8377", ":8377"})
    CHECK(Gate({.listen = listen}).address().is_loopback());
  for (const char* listen : {"", "8377", "127.0.0.1", "127.0.0.1:65536", "http://127.0.0.1:1"})
    CHECK_THROWS_AS(Gate({.listen = listen, .token = "sesame"}), Fatal);
}

TEST_CASE("The dashboard keeps out other sites' pages, by Host and Origin") {
  const Gate local({.hosts = {"Unrest.test"}});
  const auto admits = [&](const Headers& headers) { return local.admits({.headers = headers}); };
  for (const char* host : {"127.0.0.1:8377", "localhost:9000", "[::1]:8377", "unrest.test"})
    CHECK(admits({{"Host", host}}));
  for (const char* host : {"", "evil.test", "127.0.0.1.evil.test", "evil.test@localhost", "192.0.2.1"})
    CHECK_FALSE(admits({{"Host", host}}));
  for (const char* origin : {"http://localhost:8377", "https://unrest.test"})
    CHECK(admits({{"Host", "localhost:8377"}, {"Origin", origin}}));
  for (const char* origin : {"null", "", "http://evil.test", "http://localhost:3000"})
    CHECK_FALSE(admits({{"Host", "localhost:8377"}, {"Origin", origin}}));

  const Gate open({.listen = "0.0.0.0:8377", .token = "sesame"});
  CHECK(open.admits({.headers = {{"Host", "192.0.2.1:8377"}, {"Authorization", "bearer sesame"}}}));
  for (const char* given : {"", "Bearer", "Bearer sesam", "Bearer sesamesesame", "Basic sesame"})
    CHECK_FALSE(open.admits({.headers = {{"Host", "192.0.2.1"}, {"Authorization", given}}}));
}

TEST_CASE("With a token, only the page's files and the health probe are open") {
  Served served("sesame");
  const std::string token = "Authorization: Bearer sesame\r\n";
  CHECK(contains(served.ask("GET /").head, "Content-Security-Policy: default-src 'none'"));
  for (const char* line : {"GET /metrics", "GET /api/v1/faults", "POST /api/v1/bots/a/stop", "GET /nothing"})
    CHECK(served.ask(line).status == 401);
  CHECK(served.ask("GET /api/v1/faults", "", "Host: localhost\r\n" + token).status == 200);
  CHECK(served.ask("GET /api/v1/faults", "", "Host: pod.test\r\n" + token).status == 403);
  CHECK(served.ask("GET /metrics", "", "Host: pod.test\r\n" + token).status == 200);
  CHECK(served.ask("GET /healthz", "", "Host: pod.test\r\n").status == 200);

  served.troubled = true;
  CHECK(served.ask("GET /healthz").status == 503);
  CHECK(served.ask("GET /healthz").json["error"] == "unavailable");
  CHECK(served.ask("GET /healthz", "", "Host: localhost\r\n" + token).json["error"] == "the disk is full");
}

TEST_CASE("The dashboard's lists cover all APIs in pages, and a change must be about one") {
  const Served served;
  const std::string id = oracle_id(stock_oracle);
  const Json first = served.ask("GET /api/v1/faults?limit=1").json;
  CHECK(first["total"] == 2);
  CHECK(first["next"] == 1);
  CHECK(first["faults"][0]["curl"] == "curl -si 'http://api.test/a'");
  CHECK(served.ask("GET /api/v1/faults?limit=1&offset=1").json["next"].is_null());
  CHECK(served.ask("GET /api/v1/faults?limit=501").status == 400);
  CHECK(served.ask("GET /api/v1/faults?api=other").status == 404);
  CHECK(served.ask("DELETE /api/v1/faults").status == 405);
  CHECK(served.ask("POST /api/v1/faults/" + id + "/mute").status == 409);

  const std::string write = "POST /api/v1/invariants?api=shop";
  CHECK(served.ask(write, R"({"operation": "GET /a", "expression": "1 +"})").status == 400);
  CHECK(served.ask(write, R"({"operation": "GET /z", "expression": "1 < 2"})").status == 404);
  CHECK(
      served.ask(write, R"({"operation": "GET /a", "expression": "1 < 2", "replaces": "00000000"})").status ==
      404);
  CHECK(served.store->oracles("shop").size() == 1);

  CHECK(served.ask("PATCH /api/v1/invariants/" + id + "?api=shop", R"({"state": "rejected"})").status == 200);
  CHECK(served.store->fault("shop", id)->fixed);
  CHECK_FALSE(served.store->fault(odd_name, id)->fixed);
  CHECK(served.ask("GET /api/v1/traffic?api=shop").json["total"]["requests"] == 3);
}

TEST_CASE("Metrics escape their labels, sum their buckets, and leave out what is muted") {
  const Served served;
  save_health(*served.store, "shop", {Grade::degraded, "slow", Instant(1h), Instant(2h)});
  served.store->fleet().enrol({{"shop", "steady", "tester"}});
  served.ask("POST /api/v1/faults/" + oracle_id(stock_oracle) + "/mute?api=shop");
  const std::vector<std::string> lines = split(served.ask("GET /metrics").text, "\n");
  for (const char* line :
       {R"(unrest_open_faults{api="a \"shop\"\\\n",severity="warning"} 1)",
        R"(unrest_open_faults{api="shop",severity="warning"} 0)", R"(unrest_muted_faults{api="shop"} 1)",
        R"(unrest_request_duration_seconds_bucket{api="shop",le="0.001"} 0)",
        R"(unrest_request_duration_seconds_bucket{api="shop",le="10"} 2)",
        R"(unrest_request_duration_seconds_bucket{api="shop",le="+Inf"} 3)",
        R"(unrest_request_duration_seconds_sum{api="shop"} 1.5)",
        R"(unrest_api_health{api="shop",grade="degraded"} 1)",
        R"(unrest_certificate_expiry_timestamp_seconds{api="shop"} 7200)",
        R"(unrest_bot_up{api="shop",bot="steady",kind="tester"} 0)"}) {
    INFO(line);
    CHECK(has(lines, line));
  }
}

TEST_CASE("The dashboard is unhealthy while its store cannot be opened, and recovers") {
  const Served served;
  std::filesystem::rename(served.files.path("store.db"), served.files.path("away.db"));
  std::filesystem::create_directory(served.files.path("store.db"));
  CHECK(served.ask("GET /healthz").status == 503);
  CHECK(served.ask("GET /api/v1/apis").status >= 500);
  std::filesystem::remove(served.files.path("store.db"));
  std::filesystem::rename(served.files.path("away.db"), served.files.path("store.db"));
  CHECK(served.ask("GET /healthz").status == 200);
  CHECK(served.ask("GET /api/v1/apis").json["total"] == 2);
}

TEST_CASE("A page's file is not sent again for its tag, even if that is weak or in a list") {
  const Served served;
  const std::string head = served.ask("GET /app.js").head;
  const std::string tag(cut(cut(head, "ETag: ").second, "\r").first);
  const auto status = [&](const std::string& tags) {
    return served.ask("GET /app.js", "", "Host: localhost\r\nIf-None-Match: " + tags + "\r\n").status;
  };
  CHECK(status(tag) == 304);
  CHECK(status("\"old\", W/" + tag) == 304);
  CHECK(status("\"old\"") == 200);
}

}  // namespace unrest::dashboard_test
