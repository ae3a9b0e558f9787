#include "store/location.hpp"
#include "store/snapshots.hpp"
#include "store/sql/format.hpp"
#include "test/store/samples.hpp"
#include "test/store/site.hpp"
#include "test/support/rig.hpp"

namespace unrest::store_test {

const Health sample_health{Grade::down, "no answer", Instant(3s)};

void add_format_2_rows(Store& store) {
  store.save_lesson("shop", "rules", "POST /pets", "[1]");
  store.save_mined("shop", {sample_oracle()}, {});
  store.add_samples("shop", {sample_exchange()});
}

void add_format_3_rows(Store& store) {
  store.journal().append("shop", sample_segment(1, 2));
  store.commit({"shop", "miner", Journal::name, 1, {}, {}, {sample_period()}, {sample_cell()}});
  store.history().add_event("shop", sample_event());
  store.outbox().save("shop", sample_letter());
  save_health(store, "shop", sample_health);
  store.fleet().enrol({{"shop", "steady", "tester"}});
  store.fleet().order("shop", "steady", Orders::pause);
}

void fill(Store& store) {
  store.save_target(sample_target());
  store.commit(sample_batch(7));
  store.save_entry("shop", sample_entry());
  add_format_2_rows(store);
  add_format_3_rows(store);
}

void check_filled(Store& store) {
  store.commit(sample_batch(7));
  CHECK(store.targets() == std::vector{sample_target()});
  CHECK(store.faults("shop") == std::vector{sample_fault()});
  CHECK(store.totals("shop") == sample_batch(7).totals);
  CHECK(store.ledger("shop") == std::vector{sample_entry()});
  CHECK(store.lessons("shop", "rules") == std::map<std::string, std::string>{{"POST /pets", "[1]"}});
  CHECK(store.oracles("shop") == std::vector{sample_oracle()});
  CHECK(store.samples("shop") == std::vector{sample_exchange()});
  CHECK(store.journal().read("shop", 0, 9).at(0).exchanges.at(1).response.body == "\xff\0"s);
  CHECK(store.journal().position("shop", "miner") == 1);
  CHECK(store.history().periods("shop", 10s, Instant()) == std::vector{sample_period()});
  CHECK(store.history().cells("shop", {Feature::operation, Feature::strategy, Feature::validity,
                                       Feature::status, Feature::latency, Feature::size, Feature::inputs}) ==
        std::vector{sample_cell()});
  CHECK(load_health(store, "shop") == sample_health);
  CHECK(store.fleet().bots().at(0).orders == Orders::pause);

  // New rows come after the old.
  store.journal().append("shop", sample_segment(3));
  store.history().add_event("shop", sample_event("new"));
  store.outbox().save("shop", sample_letter("new"));
  CHECK(store.journal().extent("shop").last == 2);
  CHECK(store.history().events("shop", event_kind::health, "", 9) ==
        std::vector{sample_event("new"), sample_event()});
  CHECK(store.outbox().letters("shop") == std::vector{sample_letter(), sample_letter("new")});
}

void check_fixture(Engine engine, const std::string& prefix, std::int64_t format) {
  CAPTURE(format);
  const Site site(engine);
  std::ostringstream sql;
  sql << std::ifstream(UNREST_SOURCE_DIR "/test/store/" + prefix + std::to_string(format) + ".sql").rdbuf();
  REQUIRE_FALSE(sql.str().empty());
  site.run(sql.str());
  site.race(3, [](Store& store, int /*index*/) { store.targets(); });
  const auto store = site.open();
  if (format < 2) add_format_2_rows(*store);
  if (format < 3) add_format_3_rows(*store);
  check_filled(*store);
}

TEST_CASE("An SQLite store of every format still opens with all that it held") {
  for (std::int64_t format = 1; format <= current_store_format; ++format)
    check_fixture(Engine::sqlite, "format_", format);
}

TEST_CASE("A PostgreSQL store of every format still opens with all that it held", "[postgres]") {
  for (std::int64_t format = 3; format <= current_store_format; ++format)
    check_fixture(Engine::postgres, "postgres_format_", format);
}

STORE_TEST(test_newer, "A newer store is refused even by one who has it open") {
  CHECK_FALSE(store_exists(site.location()));
  const auto store = site.open();
  CHECK(store_exists(site.location()));
  site.set_format(99);
  CHECK(contains(failure_of([&] { site.open(); }), "has format 99"));
  CHECK(contains(failure_of([&] { store->commit(sample_batch(1)); }), "upgrade Unrest"));
  site.set_format(current_store_format);
  CHECK(store->faults("shop").empty());
}

// Every column of every table but the leases, found without the list that copying goes by.
std::vector<std::string> dump(const std::string& file) {
  const auto database = open_sqlite_database(file);
  std::vector<std::string> cells;
  Rows column = database->query(R"(
      SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
      WHERE tables.type = 'table' AND tables.name <> 'workers' AND columns.name <> 'worker' ORDER BY 1, 2)");
  while (column.next()) {
    const std::string name = column.text(0) + "." + column.text(1);
    Rows values = database->query("SELECT group_concat(quote(" + name + ")) FROM (SELECT * FROM " +
                                  column.text(0) + " ORDER BY " + name + ") AS " + column.text(0));
    values.next();
    CHECK(name + "=" + values.text(0) != name + "=");
    cells.push_back(name + "=" + values.text(0));
  }
  return cells;
}

TEST_CASE("A store that is copied to PostgreSQL and back is the same in every column", "[postgres]") {
  const Site first(Engine::sqlite);
  const Site server(Engine::postgres);
  const Site last(Engine::sqlite);
  const auto store = first.open();
  fill(*store);
  store->fleet().renew({.id = "a"}, 1h);
  store->fleet().take("shop", "steady", "a");
  store->fleet().tell(
      {"shop", "steady", "tester", Orders::work, "a", "running", "testing", 7, 1, Instant(1s)});
  store->fleet().ask_to_run("shop", "steady");
  store->fleet().take_turns("shop", {});
  store->fleet().hold("shop", 1s);
  Batch many{"bank", "reporter", "steady", 1};  // several pages, in the order of a key and of insertion
  for (int index = 400; index > 0; --index) {
    many.faults.push_back({.id = std::to_string(index)});
    many.cells.push_back(sample_cell(std::to_string(index % 7), index));
  }
  store->commit(many);

  const std::uint64_t rows = copy_store(first.location(), server.location());
  CHECK(copy_store(server.location(), last.location()) == rows);
  CHECK(dump(first.location()) == dump(last.location()));
  CHECK(contains(failure_of([&] { copy_store(first.location(), server.location()); }), "not empty"));
  const auto copy = server.open();
  CHECK(copy->faults("bank") == many.faults);
  CHECK(copy->fleet().bots().at(0).worker.empty());
  check_filled(*copy);
}

TEST_CASE("Every command that has a store takes a URL and shows no password", "[postgres]") {
  const Site site(Engine::postgres);
  test::Rig rig(test::openapi("\n  /a: {get: {responses: {'200': {description: ok}}}}"),
                test::always(test::answer(500)));
  const std::string url = "'" + site.location() + "'";
  const auto says = [&](const std::string& arguments, std::string_view expected) {
    const test::Run run = rig.run(arguments);
    CAPTURE(arguments, run.out, run.err);
    CHECK(contains(run.out + run.err, expected));
    CHECK_FALSE(contains(run.out + run.err, "hunter2"));
  };
  for (const std::string command :
       {"report --store ", "replay --store ", "clean --store ", "oracles list --store ", "check api.yaml ",
        "status --store ", "bot pause steady --store "})
    says(command + url, "there is no");
  says("store copy " + url + " copy.db", "there is no store");
  says("store copy " + url, "copy FROM TO");
  says(test::Rig::fuzzing("--max-requests 5 --store " + url), "server_error");
  says("report --store " + url, "server_error");
  says("replay --store " + url, "failing");
  says("clean --store " + url, "the ledger is empty");
  says("oracles list --api absent --store " + url, "has no API named");
  says("store copy " + url + " copy.db", "Copied");
  says("report --store copy.db", "server_error");
}

TEST_CASE("A store's password is wiped from the process list", "[postgres]") {
  const Site site(Engine::postgres);
  test::Rig rig(test::openapi("\n  /a: {get: {responses: {'200': {description: ok}}}}"));
  // Opening the pipe waits until the program, having read its arguments, asks for the document.
  const test::Ended ended = rig.shell("mkfifo pipe; " UNREST_BINARY " fuzz pipe '--store=" + site.location() +
                                      "' & exec 3>pipe; cat /proc/$!/cmdline; exec 3>&-; wait");
  CHECK(contains(ended.out, "--store=postgresql://unrest@"));
  CHECK_FALSE(contains(ended.out, "hunter2"));
}

}  // namespace unrest::store_test
