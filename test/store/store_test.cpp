#include "store/store.hpp"

#include <csignal>

#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/problem.hpp"
#include "core/random.hpp"
#include "core/text/text.hpp"
#include "store/sqlite/sqlite_store.hpp"
#include "test/support/catch.hpp"
#include "test/support/scratch.hpp"

namespace unrest::store_test {

using namespace std::chrono_literals;
using namespace std::string_literals;
namespace fs = std::filesystem;
using test::Scratch;

// What test/store/format_1.sql holds.
Target sample_target(const std::string& api = "shop") {
  return {api, "openapi.yaml", "http://shop.test", Writes::own, Instant(1s)};
}

Fault sample_fault(const std::string& id = "9f3c21ab") {
  return {
      .id = id,
      .check = "server_error",
      .severity = Severity::warning,
      .operations = {"POST /pets"},
      .message = "it broke",
      .count = 3,
      .steps = {{{"POST", "http://shop.test/pets", {{"Accept", "*/*"}}, "\xff\0"s}, {{"PET", "/id", "4"}}}},
      .status = 500,
      .answer = "oops",
      .first_seen = Instant(1s),
      .last_seen = Instant(2s)};
}

LedgerEntry sample_entry(const std::string& id = "e2") {
  return {.id = id,
          .parent = "e1",
          .order = 2,
          .operation = "POST /pets",
          .base_url = "http://shop.test",
          .user = "alice",
          .marker = "unrest-1",
          .marked_fields = {"name"},
          .located = true,
          .answered = true,
          .removal = {"DELETE", "http://shop.test/pets/4"},
          .read_url = "http://shop.test/pets/4",
          .fingerprint = {{"/name", "unrest-1"}},
          .list_urls = {"http://shop.test/pets"},
          .key_pointers = {"/id"},
          .removal_pattern = {"DELETE", "http://shop.test/pets/${0}"}};
}

Batch sample_batch(std::uint64_t position, const std::string& producer = "steady") {
  return {"shop", "reporter", producer, position, {sample_fault()}, {{"POST /pets", 10, 8}}};
}

// What test/store/format_2.sql adds.
Oracle sample_oracle(const std::string& expression = "response.id >= 1",
                     OracleState state = OracleState::trusted) {
  return {"POST /pets", 201, expression, state, "bound", 40, 3};
}

KeptExchange sample_exchange(const std::string& operation = "POST /pets",
                             const std::string& body = "\xff\0"s) {
  return {operation, {"POST", "http://shop.test/pets", {}, "{}"}, 201, {{"ETag", "1"}}, body};
}

void run_sql(const std::string& file, const std::string& sql) {
  sqlite3* database = nullptr;
  sqlite3_open(file.c_str(), &database);
  const int result = sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr);
  sqlite3_close(database);
  REQUIRE(result == SQLITE_OK);
}

std::string refusal_of(const std::string& location) {
  try {
    open_store(location);
  } catch (const Fatal& fatal) {
    return fatal.what();
  }
  return "";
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

void check_fixture(int format) {
  CAPTURE(format);
  const Scratch scratch;
  std::ostringstream sql;
  sql << std::ifstream(UNREST_SOURCE_DIR "/test/store/format_" + std::to_string(format) + ".sql").rdbuf();
  run_sql(scratch.path("old.db"), sql.str());
  const auto store = open_store(scratch.path("old.db"));
  store->commit(sample_batch(7));
  CHECK(store->targets() == std::vector{sample_target()});
  CHECK(store->faults("shop") == std::vector{sample_fault()});
  CHECK(store->totals("shop") == sample_batch(7).totals);
  CHECK(store->ledger("shop") == std::vector{sample_entry()});
  if (format == 1) {
    store->save_lesson("shop", "rules", "POST /pets", "[1]");
    store->save_mined("shop", {sample_oracle()}, {});
    store->add_samples("shop", {sample_exchange()});
  }
  CHECK(store->lessons("shop", "rules") == std::map<std::string, std::string>{{"POST /pets", "[1]"}});
  CHECK(store->oracles("shop") == std::vector{sample_oracle()});
  CHECK(store->samples("shop") == std::vector{sample_exchange()});
}

TEST_CASE("A store of every earlier format still opens with all that it held") {
  for (const int format : {1, 2}) check_fixture(format);
}

TEST_CASE("Lessons are replaced by API, topic and operation, within their bounds") {
  const auto store = open_memory_store({.lessons = 3, .lesson_bytes = 5});
  for (const char* operation : {"oldest", "a", "b"}) store->save_lesson("shop", "rules", operation, "1");
  store->save_lesson("shop", "rules", "a", "2");
  store->save_lesson("shop", "rules", "b", "123456");
  store->save_lesson("shop", "forest", "a", "3");
  store->save_lesson("bank", "rules", "a", "4");
  CHECK(store->lessons("shop", "rules") == std::map<std::string, std::string>{{"a", "2"}, {"b", "1"}});
}

TEST_CASE("Mining neither changes nor forgets a verdict in the store") {
  using enum OracleState;
  const auto store = open_memory_store({.apis = 1, .oracles = 2});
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

TEST_CASE("The latest samples of each operation are kept, and none crowds out another") {
  const auto store = open_memory_store({.samples = 2, .sample_bytes = 1500, .traffic_bytes = 2000});
  const auto sized = [](const char* operation, std::size_t size) {
    return sample_exchange(operation, std::string(size, 'x'));
  };
  store->add_samples(
      "shop", {sized("rare", 1), sized("busy", 1), sized("busy", 2), sized("busy", 3), sized("busy", 1500)});
  CHECK(store->samples("shop") == std::vector{sized("rare", 1), sized("busy", 2), sized("busy", 3)});
  store->add_samples("shop", {sized("busy", 1000), sized("busy", 1001)});
  CHECK(store->samples("shop") == std::vector{sized("rare", 1), sized("busy", 1001)});
}

TEST_CASE("A batch counts once and adds to what its own API has") {
  const auto store = open_store("none");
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

TEST_CASE("Targets are replaced and listed with the latest first") {
  const auto store = open_store("none");
  Target shop = sample_target();
  store->save_target(shop);
  store->commit(sample_batch(1));
  shop.tested += 1h;
  store->save_target(shop);
  store->save_target(sample_target("bank"));
  CHECK(store->targets() == std::vector{shop, sample_target("bank")});
  CHECK(store->faults("shop").size() == 1);
}

TEST_CASE("Any bytes come back from the store exactly") {
  const auto store = open_store("none");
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

TEST_CASE("Ledger entries are replaced in place and erased for one API only") {
  const auto store = open_store("none");
  for (const char* api : {"shop", "bank"}) {
    for (const char* id : {"b", "a"}) store->save_entry(api, {.id = id});
  }
  store->save_entry("shop", sample_entry("b"));
  store->erase_entry("bank", "a");
  store->erase_entry("bank", "absent");
  CHECK(store->ledger("shop") == std::vector<LedgerEntry>{sample_entry("b"), {.id = "a"}});
  CHECK(store->ledger("bank") == std::vector<LedgerEntry>{{.id = "b"}});
}

TEST_CASE("Past its bounds a store drops the oldest of everything but the ledger") {
  const auto store = open_memory_store({.apis = 2, .faults = 2, .totals = 2, .positions = 2});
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

TEST_CASE("A batch that fails halfway leaves the store as it was") {
  const Scratch scratch;
  const auto store = open_store(scratch.path("s.db"));
  store->commit(sample_batch(1));
  run_sql(scratch.path("s.db"), "UPDATE faults SET operations = '[1]'");
  Batch batch = sample_batch(2);
  batch.faults.insert(batch.faults.begin(), sample_fault("new"));
  CHECK_THROWS_AS(store->commit(batch), Fatal);
  CHECK_THROWS_AS(store->faults("shop"), Fatal);
  run_sql(scratch.path("s.db"), "UPDATE faults SET operations = '[]'");
  CHECK(store->faults("shop").size() == 1);
  store->commit(batch);
  CHECK(store->faults("shop").size() == 2);
}

TEST_CASE("Processes that make and share one store and are then killed lose nothing") {
  const Scratch scratch;
  const std::string file = scratch.path(".unrest/unrest.db");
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
  const std::string refusal = refusal_of("postgresql://me:hunter2@db.test/unrest");
  CHECK(contains(refusal, "not supported yet"));
  CHECK_FALSE(contains(refusal, "hunter2"));
}

}  // namespace unrest::store_test
