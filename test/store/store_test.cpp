#include "store/store.hpp"

#include <csignal>

#include <sys/wait.h>
#include <unistd.h>

#include "core/problem.hpp"
#include "core/random.hpp"
#include "core/text/text.hpp"
#include "store/location.hpp"
#include "test/store/samples.hpp"
#include "test/store/site.hpp"

namespace unrest::store_test {

namespace fs = std::filesystem;
using test::Scratch;

std::string refusal_of(const std::string& location) {
  return failure_of([&] { open_store(location); });
}

// The child is killed as soon as it is done, with its store still open.
pid_t in_doomed_process(const std::string& file, void (*work)(Store&)) {
  const pid_t child = fork();
  if (child != 0) return child;
  try {
    const auto store = open_store(file);
    work(*store);
    std::raise(SIGKILL);
  } catch (...) {
    _exit(1);
  }
  _exit(1);
}

STORE_TEST(test_lessons, "Lessons are replaced by API, topic and operation, within their bounds") {
  const auto store = site.open({.lessons = 3, .lesson_bytes = 5});
  for (const char* operation : {"oldest", "a", "b"}) store->save_lesson("shop", "rules", operation, "1");
  store->save_lesson("shop", "rules", "a", "2");
  store->save_lesson("shop", "rules", "b", "123456");
  store->save_lesson("shop", "forest", "a", "3");
  store->save_lesson("bank", "rules", "a", "4");
  CHECK(store->lessons("shop", "rules") == std::map<std::string, std::string>{{"a", "2"}, {"b", "1"}});
}

STORE_TEST(test_verdicts, "Mining neither changes nor forgets a verdict in the store") {
  using enum OracleState;
  const auto store = site.open({.apis = 1, .oracles = 2});
  store->save_mined("shop", {sample_oracle("a"), sample_oracle("b")}, {});
  store->save_verdicts("shop", {sample_oracle("a", confirmed), sample_oracle("b", confirmed)});
  store->save_verdicts("shop", {sample_oracle("b", rejected)});
  store->save_mined("shop", {sample_oracle("c"), sample_oracle("d")}, {});
  store->save_mined("shop", {sample_oracle("b"), sample_oracle("e", candidate), sample_oracle("f")},
                    {sample_oracle("a"), sample_oracle("c")});
  store->save_target(sample_target("bank"));
  CHECK(store->oracles("shop") == std::vector{sample_oracle("a", confirmed), sample_oracle("b", rejected),
                                              sample_oracle("d"), sample_oracle("f")});
  CHECK(store->oracles("bank").empty());
}

STORE_TEST(test_samples, "The latest samples of each operation are kept, and none crowds out another") {
  const auto store = site.open({.samples = 2, .sample_bytes = 1500, .traffic_bytes = 2000});
  const auto sized = [](const char* operation, std::size_t size) {
    return sample_exchange(operation, std::string(size, 'x'));
  };
  store->add_samples(
      "shop", {sized("rare", 1), sized("busy", 1), sized("busy", 2), sized("busy", 3), sized("busy", 1500)});
  CHECK(store->samples("shop") == std::vector{sized("rare", 1), sized("busy", 2), sized("busy", 3)});
  store->add_samples("shop", {sized("busy", 1000), sized("busy", 1001)});
  CHECK(store->samples("shop") == std::vector{sized("rare", 1), sized("busy", 1001)});
}

STORE_TEST(test_batches, "A batch counts once and adds to what its own API has") {
  const auto store = site.open();
  store->commit(sample_batch(5));
  store->commit(sample_batch(5));
  store->commit(sample_batch(4));
  CHECK(store->faults("shop") == std::vector{sample_fault()});

  Batch later = sample_batch(1, "rough");
  Fault& fault = later.faults[0];
  fault.operations = {"GET /pets"};
  fault.message = "it broke again";
  fault.steps.clear();
  fault.first_seen = fault.last_seen = Instant(9s);
  store->commit(later);
  fault.operations = {"POST /pets", "GET /pets"};
  fault.count = 6;
  fault.first_seen = Instant(1s);
  CHECK(store->faults("shop") == later.faults);
  CHECK(store->totals("shop") == std::vector<OperationTotals>{{"POST /pets", 20, 16}});
  CHECK(store->faults("other").empty());
  CHECK(store->totals("other").empty());
}

STORE_TEST(test_targets, "Targets are replaced and listed with the latest first") {
  const auto store = site.open();
  Target shop = sample_target();
  store->save_target(shop);
  store->commit(sample_batch(1));
  shop.tested += 1h;
  store->save_target(shop);
  store->save_target(sample_target("bank"));
  CHECK(store->targets() == std::vector{shop, sample_target("bank")});
  CHECK(store->faults("shop").size() == 1);
}

STORE_TEST(test_bytes, "Any bytes come back from the store exactly") {
  const auto store = site.open();
  std::vector<std::string> texts = {"",      "a\0b"s, "\xed\xa0\x80", "\xc0\x80", "\xf4\x90\x80\x80",
                                    "é\"\\", "007",   "\xef\xbb\xbf"};
  Random random(1);
  while (texts.size() < 60)
    texts.push_back(random.text(random.below(6), "\0\x7f\x80\xbf\xc2\xe0\xf0\xff{a"s));
  std::uint64_t position = 0;
  for (const std::string& text : texts) {
    const Request request{text, text, {{text, text}, {text, "twice"}}, text};
    const Fault fault{.id = text,
                      .operations = {text},
                      .message = text,
                      .steps = {{request, {{text, text, text}}}, {}},
                      .answer = text};
    const LedgerEntry entry{.id = text, .order = ~0ULL, .removal = request, .fingerprint = {{text, text}}};
    store->commit({text, text, text, ++position, {fault}});
    store->save_entry(text, entry);
    CHECK(store->faults(text) == std::vector{fault});
    CHECK(store->ledger(text) == std::vector{entry});
  }
}

STORE_TEST(test_ledger, "Ledger entries are replaced in place and erased for one API only") {
  const auto store = site.open();
  for (const char* api : {"shop", "bank"}) {
    for (const char* id : {"b", "a"}) store->save_entry(api, {.id = id});
  }
  store->save_entry("shop", sample_entry("b"));
  store->erase_entry("bank", "a");
  store->erase_entry("bank", "absent");
  CHECK(store->ledger("shop") == std::vector<LedgerEntry>{sample_entry("b"), {.id = "a"}});
  CHECK(store->ledger("bank") == std::vector<LedgerEntry>{{.id = "b"}});
}

STORE_TEST(test_bounds, "Past its bounds a store drops the oldest of everything but the ledger") {
  const auto store = site.open({.apis = 2, .faults = 2, .totals = 2, .positions = 2});
  const auto commit = [&](const std::string& name, Duration seen) {
    store->commit({"shop", "reporter", name, 1, {{.id = name, .last_seen = Instant(seen)}}, {{name, 1, 0}}});
  };
  commit("a", 3s);
  commit("b", 1s);
  commit("c", 2s);
  CHECK(store->faults("shop") ==
        std::vector<Fault>{{.id = "a", .last_seen = Instant(3s)}, {.id = "c", .last_seen = Instant(2s)}});
  commit("b", 1s);  // its position is still known
  commit("a", 3s);  // and this one's is not
  CHECK(store->totals("shop") == std::vector<OperationTotals>{{"a", 1, 0}, {"c", 1, 0}});

  store->save_entry("owing", sample_entry());
  for (const char* api : {"owing", "x", "y", "z"}) store->save_target(sample_target(api));
  CHECK(store->targets() == std::vector{sample_target("z"), sample_target("y"), sample_target("owing")});
  CHECK(store->faults("shop").empty());
}

STORE_TEST(test_rollback, "A batch that fails halfway leaves the store as it was") {
  const auto store = site.open();
  store->commit(sample_batch(1));
  site.run("UPDATE faults SET operations = '[1]'");
  Batch batch = sample_batch(2);
  batch.faults.insert(batch.faults.begin(), sample_fault("new"));
  CHECK_THROWS_AS(store->commit(batch), Fatal);
  CHECK_THROWS_AS(store->faults("shop"), Fatal);
  site.run("UPDATE faults SET operations = '[]'");
  CHECK(store->faults("shop").size() == 1);
  store->commit(batch);
  CHECK(store->faults("shop").size() == 2);
}

STORE_TEST(test_kills, "Processes that make and share one store and are then killed lose nothing") {
  const std::string file = site.location();
  std::vector<pid_t> children(4);
  for (pid_t& child : children) {
    child = in_doomed_process(file, [](Store& store) {
      const std::string name = std::to_string(getpid());
      for (std::uint64_t position = 1; position <= 25; ++position) store.commit(sample_batch(position, name));
      store.save_entry("shop", sample_entry(name));
    });
  }
  for (const pid_t child : children) waitpid(child, nullptr, 0);
  const auto store = open_store(file);
  CHECK(store->faults("shop").at(0).count == 300);
  CHECK(store->ledger("shop").size() == 4);
}

STORE_TEST(test_long_oracle, "An oracle of any length is stored once") {
  const auto store = site.open();
  Oracle oracle = sample_oracle(Random(1).text(20'000));
  store->save_mined("shop", {oracle}, {});
  ++oracle.support;
  store->save_mined("shop", {oracle}, {});
  CHECK(store->oracles("shop") == std::vector{oracle});
  CHECK(store->snapshot("shop", oracles_snapshot).version == 2);
}

STORE_TEST(test_proof, "Steps that have shown a fault again are kept only on request") {
  const auto store = site.open();
  Batch batch = sample_batch(1);
  store->commit(batch);
  Fault proven = sample_fault();
  proven.tries = proven.repeats = 2;
  proven.message = "proven";
  store->revise_fault("shop", proven);

  batch.keeps_proof = true;
  batch.position = 2;
  store->commit(batch);
  proven.count = 6;
  CHECK(store->fault("shop", proven.id) == proven);
  CHECK(store->fault_heads("shop").at(0).steps.empty());
  CHECK_FALSE(store->fault("bank", proven.id));

  store->save_watch("shop", proven.id, {.passes = 1});  // the steps have ceased to show it
  batch.position = 3;
  store->commit(batch);
  CHECK(store->fault("shop", proven.id).value().message == "it broke");

  store->save_watch("shop", proven.id, {});
  store->revise_fault("shop", proven);
  store->commit(sample_batch(4));
  CHECK(store->fault("shop", proven.id).value().message == "it broke");
}

STORE_TEST(test_regression, "A fixed fault regresses only when it is seen after the fix") {
  const auto store = site.open();
  store->commit(sample_batch(1));
  Fault fault = sample_fault();
  fault.fixed = true;
  store->revise_fault("shop", fault);
  store->save_watch("shop", fault.id, {.confirmed = true, .muted = true, .since = Instant(5s), .passes = 3});
  store->commit(sample_batch(2));
  CHECK(store->fault("shop", fault.id).value().fixed);

  Batch later = sample_batch(3);
  later.faults[0].last_seen = Instant(6s);
  store->commit(later);
  fault = store->fault("shop", fault.id).value();
  CHECK_FALSE(fault.fixed);
  CHECK(fault.count == 9);
  CHECK(fault.watch == Watch{.muted = true, .regressions = 1, .since = Instant(6s)});
  const std::vector<Event> events = store->history().events("shop", event_kind::fault, fault.id, 10);
  REQUIRE(events.size() == 2);
  CHECK(events[0].what + " " + events[1].what == "regressed opened");
}

STORE_TEST(test_atomically, "What is done atomically is all or nothing and lets nobody between") {
  site.race(4, [](Store& store, int /*index*/) {
    for (int round = 0; round < 20; ++round) {
      store.atomically("shop",
                       [&] { store.save_snapshot("shop", "n", store.snapshot("shop", "n").content + "x"); });
    }
  });
  const auto store = site.open();
  CHECK(failure_of([&] {
          store->atomically("shop", [&] {
            store->save_snapshot("shop", "n", "lost");
            throw Fatal({"", "halfway"});
          });
        }) == "halfway");
  CHECK(store->snapshot("shop", "n").content == std::string(80, 'x'));
  CHECK(store->snapshot_versions("shop") == std::map<std::string, std::int64_t>{{"n", 80}});
  CHECK(store->snapshot("bank", "n").version == 0);
}

STORE_TEST(test_eviction, "Writers that crowd out each other's APIs neither deadlock nor fail") {
  site.race(4,
            [](Store& store, int index) {
              for (int round = 0; round < 20; ++round) {
                Batch batch = sample_batch(1);
                batch.api = std::to_string((index + round) % 7);
                store.save_target(sample_target(batch.api));
                store.commit(batch);
              }
            },
            {.apis = 2});
  const auto store = site.open({.apis = 1});
  store->save_target(sample_target());
  CHECK(store->targets() == std::vector{sample_target()});
}

TEST_CASE("A store's name never holds its password") {
  CHECK(store_name("postgresql://me:hunter2@db.test:6432/unrest?sslmode=require") ==
        "postgresql://me@db.test:6432/unrest");
  CHECK(store_name("postgres://db.test/unrest?password=hunter2&sslpassword=hunter2") ==
        "postgresql://db.test/unrest");
  CHECK(store_name("data/unrest.db") == "data/unrest.db");
  for (const std::string password : {"a@hunter2", "1/hunter2", "hunter2/a", "hunter2%zz", "a/b?hunter2"}) {
    CAPTURE(password);
    const std::string url = "postgresql://me:" + password + "@db.test/unrest";
    REQUIRE(store_name(url) == "postgresql://…");
    CHECK(contains(refusal_of(url), "percent-encoded"));
    CHECK_FALSE(contains(refusal_of(url), "hunter2"));
  }
}

TEST_CASE("Only a new folder named .unrest is hidden from git") {
  const Scratch scratch;
  fs::create_directories(scratch.path("old/.unrest"));
  for (const char* folder : {"new/.unrest", "old/.unrest", "data"})
    open_store(scratch.path(folder) + "/s.db");
  CHECK(scratch.read("new/.unrest/.gitignore") == "*\n");
  CHECK_FALSE(fs::exists(scratch.path("old/.unrest/.gitignore")));
  CHECK_FALSE(fs::exists(scratch.path("data/.gitignore")));
}

TEST_CASE("A file that is no store of a known format is refused and left untouched") {
  const Scratch scratch;
  scratch.write("text", std::string(500, 'x'));
  scratch.write("short", "hello");
  scratch.write("byte", "\n");
  run_sql(scratch.path("foreign"), "CREATE TABLE mine (x)");
  open_store(scratch.path("newer"));
  run_sql(scratch.path("newer"), "PRAGMA user_version = 99");
  for (const std::string name : {"text", "short", "byte", "foreign", "newer"}) {
    CAPTURE(name);
    const std::string before = scratch.read(name);
    CHECK(
        contains(refusal_of(scratch.path(name)), name == "newer" ? "upgrade Unrest" : "not an Unrest store"));
    CHECK(scratch.read(name) == before);
  }
  CHECK(std::distance(fs::directory_iterator(scratch.folder()), {}) == 5);
  CHECK(refusal_of(scratch.write("empty", "")).empty());
}

TEST_CASE("A place that cannot hold a store is refused with the reason") {
  const Scratch scratch;
  CHECK(contains(refusal_of(scratch.write("file", "") + "/s.db"), "cannot write the store in this folder"));
  CHECK(contains(refusal_of(scratch.folder()), "must be a file"));
  CHECK(contains(refusal_of(""), "must be a file"));
  const std::string refusal = refusal_of("mysql://me:hunter2@db.test/unrest");
  CHECK(contains(refusal, "cannot be such a URL"));
  CHECK_FALSE(contains(refusal, "hunter2"));
}

}  // namespace unrest::store_test
