#include <atomic>
#include <csignal>
#include <thread>

#include "core/text/text.hpp"
#include "store/snapshots.hpp"
#include "test/support/catch.hpp"
#include "test/support/depot.hpp"
#include "test/support/rig.hpp"
#include "test/support/tls_peer.hpp"

namespace unrest::monitor_test {

using namespace unrest::test;

const std::string two_reads = openapi(R"(
  /a: {get: {responses: {200: {description: ok}}}}
  /b: {get: {responses: {200: {description: ok}}}})");

// A monitor of the rig's API, whose alerts go to /hook on the same server.
class Watched {
 public:
  Watched(Rig& rig, const std::string& settings, std::string url = "${URL}", std::string channel = "webhook")
      : rig_(rig), url_(std::move(url)), channel_(std::move(channel)) {
    configure(settings);
    start();
  }

  void configure(const std::string& settings) const {
    rig_.files.write("unrest.yaml", "{store: u.db, dashboard: false, alerts: [{" + channel_ +
                                        ": '${URL}/hook'}],\n"
                                        " apis: {shop: {spec: api.yaml, url: '" +
                                        url_ + "', " + settings + "}}}");
  }
  void start() {
    process_.emplace("exec \"$UNREST\" monitor >> log 2>&1", rig_.files.folder(), rig_.environment);
  }
  void signal(int number) const { process_->signal(number); }
  int stop() {
    signal(SIGTERM);
    const int status = process_->wait().status;
    if (contains_any(log(), {"Sanitizer", "runtime error:"})) FAIL(log());
    return status;
  }

  std::string log() const { return rig_.files.read("log"); }
  void await(const std::function<bool()>& condition) const {
    try {
      wait_until(
          [&] { return condition() || (std::this_thread::sleep_for(std::chrono::milliseconds(50)), false); });
    } catch (const std::runtime_error&) {
      FAIL(log());
    }
  }
  void await_log(std::string_view text) const {
    await([&] { return contains(log(), text); });
  }

  BotRecord bot(const std::string& name) {
    const std::vector<BotRecord> bots = store->fleet().bots();
    const auto found = std::ranges::find(bots, name, &BotRecord::name);
    return found != bots.end() ? *found : BotRecord();
  }
  BotRecord await_state(const std::string& name, const std::string& state, std::int64_t other_than_pid = -1) {
    BotRecord found;
    await([&] { return (found = bot(name)).state == state && found.pid != other_than_pid; });
    return found;
  }

  // The events of the distinct alerts so far, once there are so many.
  std::string alerts(std::size_t count) const {
    std::vector<std::string> keys;
    std::vector<std::string> events;
    await([&] {
      for (const Request& request : rig_.log()) {
        if (request.url != "/hook" || has(keys, request.headers.get("Idempotency-Key"))) continue;
        keys.push_back(request.headers.get("Idempotency-Key"));
        events.push_back(text_member(body_of(request), "event"));
      }
      return events.size() >= count;
    });
    return join(events, " ");
  }

 private:
  Rig& rig_;
  std::string url_;
  std::string channel_;
  std::optional<Process> process_;

 public:
  const std::unique_ptr<Store> store = open_store(rig_.files.path("u.db"));
};

bool is_alive(std::int64_t pid) {
  std::string state;
  std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), state);
  return !state.empty() && !contains(state, ") Z");
}

TEST_CASE("A monitor alerts once for a fault and once for its end, and takes an outage for one incident") {
  std::atomic<int> a_status = 200;
  std::atomic<int> b_status = 500;
  std::atomic<int> hook_status = 503;
  Rig rig(two_reads, [&](const Request& request) {
    return answer(request.url == "/hook" ? hook_status.exchange(204)
                  : request.url == "/a"  ? a_status.load()
                                         : b_status.load());
  });
  Watched watched(rig, "rate_limit: 20/s, reports: {json: now.json}");
  CHECK(watched.alerts(1) == "fault.opened");
  watched.await([&] { return contains(rig.files.read("now.json"), "server_error"); });
  b_status = 200;
  CHECK(watched.alerts(2) == "fault.opened fault.fixed");

  a_status = b_status = 500;
  CHECK(watched.alerts(3) == "fault.opened fault.fixed api.down");
  a_status = b_status = 200;
  CHECK(watched.alerts(4) == "fault.opened fault.fixed api.down api.recovered");
  CHECK(watched.stop() == 0);

  const std::vector<Fault> faults = watched.store->faults("shop");
  REQUIRE(faults.size() == 1);
  CHECK(faults.front().state() == "fixed");
  const std::vector<Request> log = rig.log();
  CHECK(std::ranges::count(log, "/hook", &Request::url) == 5);  // the first went twice
  CHECK(std::ranges::all_of(
      log, [](const Request& request) { return request.method == "GET" || request.url == "/hook"; }));
}

TEST_CASE("A monitor keeps an ignored fault, and alerts only for another") {
  std::atomic<int> a_status = 200;
  Rig rig(replace_all(two_reads, "/a:", "/c: {get: {responses: {200: {description: ok}}}}\n  /a:"),
          [&](const Request& request) {
            if (request.url == "/b") return answer(500, {{"error", "the shelf is bent"}});
            return request.url == "/a" ? answer(a_status, {{"error", "no such table"}}) : answer(200);
          });
  Watched watched(rig, "rate_limit: 20/s, ignore: [{operation: GET /b, reason: known}]");
  watched.await([&] {
    return std::ranges::any_of(watched.store->faults("shop"),
                               [](const Fault& fault) { return fault.watch.confirmed; });
  });
  a_status = 500;
  watched.alerts(1);
  CHECK(watched.stop() == 0);
  for (const Request& request : rig.log())
    CHECK_FALSE(contains(request.body.value_or(""), "the shelf is bent"));
}

TEST_CASE("A tester that a reload removes ends, and is forgotten") {
  Rig rig(two_reads, always(answer(200)));
  Watched watched(rig, "rate_limit: 10/s, bots: [{name: kept}, {name: dropped}]");
  const std::int64_t pid = watched.await_state("dropped", "running").pid;
  watched.configure("rate_limit: 10/s, bots: [{name: kept}]");
  watched.signal(SIGHUP);
  watched.await([&] { return watched.bot("dropped").name.empty(); });
  CHECK_FALSE(is_alive(pid));
  watched.await_state("kept", "running");
  CHECK(watched.stop() == 0);
}

TEST_CASE("A certificate that is about to expire is told on Slack") {
  const Certificate authority("authority");
  const Certificate expiring("api", &authority, "IP:127.0.0.1");
  const RawServer api([context = tls_context(expiring)](RawSocket& socket, int) {
    TlsPeer peer(*context, socket);
    while (!peer.read_some().empty()) peer.write("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n");
  });
  Rig rig(two_reads);
  Watched watched(rig, "tls_verify: '" + authority.file + "'", "https://127.0.0.1:" + api.port(), "slack");
  watched.await([&] { return !rig.log().empty(); });
  CHECK(watched.stop() == 0);
  CHECK(contains(json_text(member(body_of(rig.log().front()), "blocks")), "certificate"));
}

TEST_CASE("Killed and frozen bots come back, none outlives the monitor, and nothing is left or miscounted") {
  Depot depot;
  Rig rig(depot.document(), depot.handler());
  Watched watched(rig, "rate_limit: 40/s, writes: own, exclude_checks: valid_refused");
  const auto await_creations = [&] {
    const std::size_t before = watched.store->ledger("shop").size();
    watched.await([&] { return watched.store->ledger("shop").size() > before; });
  };
  for (const auto& [name, signal] : {std::pair("tester", SIGKILL), {"reporter", SIGSTOP}}) {
    await_creations();
    const BotRecord before = watched.await_state(name, "running");
    kill(static_cast<pid_t>(before.pid), signal);
    CHECK(watched.await_state(name, "running", before.pid).restarts == 1);
    CHECK_FALSE(is_alive(before.pid));
  }

  const std::vector<BotRecord> bots = watched.store->fleet().bots();
  watched.signal(SIGKILL);
  watched.await([&] { return std::ranges::none_of(bots, is_alive, &BotRecord::pid); });
  CHECK(contains(rig.run("status").out, "No monitor is running"));
  watched.start();
  watched.await_state("tester", "running", bots.back().pid);
  CHECK(watched.stop() == 0);

  rig.log();
  CHECK(depot.created > 0);
  CHECK(depot.rows == Depot::originals());
  CHECK(depot.harm.empty());
  CHECK(watched.store->ledger("shop").empty());
  CHECK(watched.store->history().total("shop").requests == watched.store->journal().extent("shop").exchanges);
}

TEST_CASE("After a restore gives our ids to other people, a monitor writes to none of them") {
  Depot depot;
  Texts theirs;
  Texts harm;
  std::atomic<int> requests_since = 0;
  Rig rig(depot.document(), [&](const Request& request) {
    const auto is_crate = [](const std::string& path) { return path.starts_with("/crates/"); };
    if (theirs.empty() && request.method == "GET" && std::ranges::count_if(depot.added(), is_crate) >= 4) {
      std::ranges::copy_if(depot.added(), std::inserter(theirs, theirs.end()), is_crate);
      for (const std::string& path : theirs) depot.rows[path]["title"] = "theirs";
    }
    requests_since += theirs.empty() ? 0 : 1;
    if (request.method != "GET" && theirs.contains(path_of(request))) harm.insert(path_of(request));
    return depot.handle(request);
  });
  Watched watched(rig, "rate_limit: none, writes: own, checks: server_error, bots: {workers: 1}");
  watched.await([&] { return requests_since > 200; });
  CHECK(watched.stop() == 0);
  rig.log();
  CHECK(harm == Texts{});
}

TEST_CASE("An API that turns away every request is not healthy") {
  Rig rig(two_reads, [](const Request& request) {
    return answer(request.url == "/hook" ? 204 : request.url == "/a" ? 401 : 400);
  });
  Watched watched(rig, "rate_limit: 50/s");
  CHECK(watched.alerts(1) == "api.down");
  CHECK(watched.stop() == 0);
}

TEST_CASE("A monitor warns of credentials that only an open operation does without") {
  Rig rig(two_reads, [](const Request& request) { return answer(request.url == "/a" ? 200 : 401); });
  Watched watched(rig, "rate_limit: 50/s");
  watched.await_log("check its credentials");
  CHECK(watched.stop() == 0);
}

TEST_CASE("Round after round, a monitor does not pile up what it cannot delete") {
  Depot depot({.stuck = true});
  Rig rig(depot.document(), depot.handler());
  Watched watched(rig,
                  "rate_limit: none, writes: own, include: [POST /crates, 'DELETE /crates/{crateId}'], bots: "
                  "{max_requests: 20}");
  const auto creations = [&] { return std::ranges::count(rig.log(), "POST", &Request::method); };
  watched.await([&] { return contains(watched.bot("collector").activity, "could not be deleted yet"); });
  const auto await_round = [&] {
    const std::size_t before = rig.log().size();
    watched.await([&] { return rig.log().size() > before + 25; });
  };
  await_round();
  const auto before = creations();
  await_round();
  CHECK(creations() == before);
}

TEST_CASE("A monitor follows orders, its schedule and its quota, and outlasts a bad reload") {
  Rig rig(two_reads, always(answer(200)));
  const std::string bots = "rate_limit: 50/s, bots: [{name: daily, every: 1d, max_requests: 10}]";
  Watched watched(rig, bots);
  const auto await_rest = [&](std::size_t requests) {
    watched.await([&] {
      return rig.log().size() >= requests && contains(watched.bot("daily").activity, "next round");
    });
  };
  await_rest(10);
  CHECK(rig.run("bot pause daily").status == 0);
  watched.await_state("daily", "paused");
  CHECK(contains(rig.run("bot run unrest.yaml shop").err, "resume or start it first"));
  CHECK(rig.run("bot stop shop/daily").status == 0);
  watched.await_state("daily", "stopped");
  const Json status = json(rig.run("status unrest.yaml --json").out);
  CHECK(status["bots"].size() == 5);
  CHECK(status["bots"][0]["pid"].is_null());

  watched.configure("rate_limit: fast");
  watched.signal(SIGHUP);
  watched.await_log("the old configuration stays in use");
  rig.run("bot start daily");
  await_rest(10);
  CHECK(rig.log().size() == 10);

  for (const std::size_t requests : {20, 30}) {
    rig.run("bot run daily");
    await_rest(requests);
  }

  const std::int64_t earlier = watched.bot("daily").pid;
  watched.configure("daily_quota: 35, " + bots);
  watched.signal(SIGHUP);
  watched.await_state("daily", "running", earlier);
  rig.run("bot run daily");
  watched.await_log("the daily quota is spent");
  CHECK(watched.stop() == 0);
  CHECK(rig.log().size() <= 35);
}

TEST_CASE(
    "A changed document is shown and taken up, and what was mined of the changed operation is doubted") {
  Rig rig(two_reads, always(answer(200)));
  Watched watched(rig, "rate_limit: 10/s");
  watched.await([&] { return rig.targets().contains("GET /b"); });
  watched.store->save_mined("shop",
                            {{"GET /a", 201, "response.n > 0", OracleState::trusted, "range"},
                             {"GET /b", 201, "response.n > 0", OracleState::trusted, "range"}},
                            {});
  rig.files.write("api.yaml", "paths: [");
  watched.await_log("the last good document stays in use");
  rig.files.write(
      "api.yaml",
      replace_all(two_reads, "/b: {get: {",
                  "/c: {get: {responses: {200: {description: ok}}}}\n  /b: {get: {deprecated: true, "));
  watched.await_log("added GET /c; GET /b: added deprecated");
  watched.await([&] { return rig.targets().contains("GET /c"); });
  CHECK(watched.stop() == 0);
  std::vector<Oracle> oracles = watched.store->oracles("shop");
  std::erase_if(oracles, [](const Oracle& oracle) { return oracle.status != 201; });
  REQUIRE(oracles.size() == 2);
  CHECK(oracles[0].state == OracleState::trusted);
  CHECK(oracles[1].state == OracleState::candidate);
}

TEST_CASE("A bot in another language is supervised and heard, and no secret or redacted value is kept") {
  const std::string document = openapi(R"(
  /books: {get: {responses: {200: {description: ok}}}}
  /books/{id}: {get: {responses: {200: {description: ok}}}, delete: {responses: {204: {description: ok}}}}
  /authors/{id}: {get: {responses: {404: {description: none}}}})");
  Rig rig(document, [](const Request& request) {
    const Json book = {
        {"id", 1}, {"author_id", 7}, {"owner", "hidden-owner"}, {"echo", request.headers.get("X-Key")}};
    return request.url.starts_with("/authors") ? answer(404) : answer(200, {{"items", {book}}});
  });
  rig.files.write(
      "rogue.sh",
      R"(read start; echo '{"type": "send", "method": "DELETE", "path": "/books/1"}'; read reply; echo "$reply" >&2; exit 3)");
  rig.environment.emplace_back("KEY", "hidden-key");
  Watched watched(
      rig,
      "rate_limit: 20/s, headers: {X-Key: '${KEY}'}, redact: owner, reports: {html: r.html}, bots: ["
      "{name: authors, every: 1h, command: [python3, '" UNREST_SOURCE_DIR
      "/examples/bot.py']},"
      "{name: rogue, command: sh rogue.sh}]");
  CHECK(watched.alerts(1) == "fault.opened");
  CHECK(contains(watched.await_state("rogue", "crashing").activity, "exited with status 3"));
  CHECK(watched.stop() == 0);
  CHECK(contains(watched.log(), "name it under allow_writes"));
  CHECK_FALSE(rig.targets().contains("DELETE /books/1"));
  CHECK(watched.store->faults("shop").at(0).steps.size() == 2);
  CHECK(contains(rig.run("report --store u.db").out, R"(-H "X-Key: $KEY")"));

  std::string kept =
      watched.log() + rig.files.read("r.html") + rig.files.read("u.db") + rig.files.read("u.db-wal");
  for (const Segment& segment : watched.store->journal().read("shop", 0, 1000)) {
    for (const Exchange& exchange : segment.exchanges) kept += exchange.response.body;
  }
  for (const Request& request : rig.log()) kept += request.body.value_or("");
  CHECK(contains(kept, "${REDACTED}"));
  CHECK_FALSE(contains(kept, "hidden-"));
}

}  // namespace unrest::monitor_test
