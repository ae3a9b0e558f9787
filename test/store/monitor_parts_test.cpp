#include <atomic>
#include <set>

#include "test/store/samples.hpp"
#include "test/store/site.hpp"

namespace unrest::store_test {

const std::vector<BotRecord> two_bots = {{"shop", "collector", "collector"}, {"shop", "steady", "tester"}};

std::int64_t hire(Store& store, const std::string& worker, const std::string& bot = "steady") {
  store.fleet().renew({.id = worker}, 1h);
  store.fleet().enrol(two_bots);
  return store.fleet().take("shop", bot, worker).value();
}

void let_lapse(Store& store, const std::string& worker) {
  store.fleet().renew({.id = worker}, -1s);
}

STORE_TEST(test_journal, "The journal gives back each segment once and in order") {
  const auto store = site.open();
  Journal& journal = store->journal();
  journal.append("shop", {});
  for (const std::uint64_t first : {1U, 4U, 4U, 7U}) journal.append("shop", sample_segment(first, 3));
  journal.append("bank", sample_segment(1));
  CHECK(journal.extent("shop").last == 3);
  CHECK(journal.extent("shop").exchanges == 9);
  const std::vector<Segment> read = journal.read("shop", 1, 1);
  REQUIRE(read.size() == 1);
  CHECK(read[0].number == 2);
  CHECK(read[0].exchanges.at(2).number == 6);
  CHECK(read[0].exchanges.at(2).response.body == "\xff\0"s);
  CHECK(journal.rewind("shop", 3, 4) == 1);
  CHECK(journal.rewind("shop", 3, 100) == 0);
  CHECK(journal.rewind("shop", 3, 0) == 3);

  store->commit({"shop", "miner", Journal::name, 2});
  CHECK(journal.position("shop", "miner") == 2);
  CHECK(journal.position("shop", "reporter") == 0);
}

STORE_TEST(test_journal_trim, "The journal is trimmed by age and size but not past its readers") {
  const auto store = site.open({.positions = 1});
  Journal& journal = store->journal();
  for (std::uint64_t number = 1; number <= 5; ++number) journal.append("shop", sample_segment(number));
  const auto oldest = [&] { return journal.read("shop", 0, 1).at(0).number; };
  journal.trim("shop", 5, Instant(2s), 1 << 20);
  CHECK(oldest() == 2);
  journal.trim("shop", 5, Instant(), journal.extent("shop").bytes - 1);
  CHECK(oldest() == 3);
  journal.trim("shop", 3, Instant(1h), 0);
  CHECK(oldest() == 4);
  journal.trim("shop", 5, Instant(1h), 0);
  CHECK(journal.extent("shop").bytes == 0);
  CHECK(journal.extent("shop").last == 5);

  store->commit({"shop", "miner", Journal::name, 5});
  for (const char* run : {"a", "b"}) store->commit(sample_batch(1, run));
  CHECK(journal.position("shop", "miner") == 5);
}

STORE_TEST(test_journal_race, "A reader of the journal meets no gap while many append") {
  site.race(4, [](Store& store, int index) {
    std::uint64_t seen = 0;
    for (std::uint64_t number = 1; number <= 20; ++number) {
      store.journal().append("shop", sample_segment(number, 1, std::to_string(index)));
      for (const Segment& segment : store.journal().read("shop", seen, 100)) {
        if (segment.number != ++seen) throw std::runtime_error("a gap");
      }
    }
  });
  CHECK(site.open()->journal().read("shop", 0, 100).size() == 80);
}

STORE_TEST(test_leases, "A bot has one worker until that one lets go or its lease lapses") {
  const auto store = site.open();
  Fleet& fleet = store->fleet();
  const std::int64_t first = hire(*store, "a");
  fleet.renew({"b", "host", "place", 42, "roster"}, 1h);
  CHECK_FALSE(fleet.take("shop", "steady", "b"));
  CHECK_FALSE(fleet.take("shop", "absent", "b"));
  fleet.release("shop", "steady", "b");
  BotRecord told{"shop", "steady", "tester", Orders::work, "a", "running", "testing", 7, 1, Instant(1s)};
  fleet.tell(told);
  fleet.tell({.api = "shop", .name = "steady", .worker = "b", .state = "crashing"});
  CHECK(fleet.bots().at(1) == told);

  let_lapse(*store, "a");
  CHECK(fleet.bots().at(1).state == "stopped");
  REQUIRE(fleet.workers().size() == 1);
  CHECK(fleet.workers()[0].pid == 42);
  fleet.renew({.id = "a"}, 1h);  // too late to keep its bots
  CHECK_FALSE(fleet.pulse("shop", "steady", first).held);
  const std::int64_t second = fleet.take("shop", "steady", "b").value();
  CHECK(second > first);

  fleet.enrol({});
  REQUIRE(fleet.bots().size() == 1);
  fleet.release("shop", "steady", "b");
  CHECK(fleet.take("shop", "steady", "a") > second);
  fleet.dismiss("a");
  CHECK(fleet.bots().at(0).worker.empty());

  REQUIRE(fleet.order("shop", "steady", Orders::pause));
  fleet.enrol({{"bank", "steady", "tester"}});
  CHECK(fleet.bots().at(1).orders == Orders::pause);
  fleet.enrol({{"shop", "nightly", "tester"}});
  REQUIRE(fleet.bots().size() == 1);
  CHECK(fleet.bots().at(0).name == "nightly");
}

STORE_TEST(test_pulse, "A bot's pulse has its orders and what is new for it") {
  const auto store = site.open();
  Fleet& fleet = store->fleet();
  const std::int64_t token = hire(*store, "a");
  CHECK(fleet.order("shop", "steady", Orders::pause));
  CHECK(fleet.ask_to_run("shop", "steady"));
  CHECK_FALSE(fleet.order("shop", "absent", Orders::stop));
  CHECK_FALSE(fleet.ask_to_run("bank", "steady"));
  store->journal().append("shop", sample_segment(1));
  for (const char* name : {"a", "b", "b"}) store->save_snapshot("shop", name, "");
  fleet.take_turns("shop", {.count = 4});
  fleet.hold("shop", 1h);
  fleet.hold("shop", 1s);
  const Pulse pulse = fleet.pulse("shop", "steady", token);
  CHECK((pulse.held && pulse.orders == Orders::pause && pulse.runs_asked == 1 && pulse.last_segment == 1));
  CHECK(pulse.snapshots == 3);
  CHECK(pulse.sent_today == 4);
  CHECK((pulse.hold > 5min && pulse.hold <= 10min));
  CHECK(fleet.take_turns("shop", {}).wait > 5min);
}

STORE_TEST(test_fence, "A bot whose lease has ended can write nothing") {
  const auto controller = site.open();
  const auto bot = site.open();
  bot->act_as("shop", "steady", hire(*controller, "a"));
  bot->commit(sample_batch(1));
  let_lapse(*controller, "a");
  CHECK_THROWS_AS(bot->commit(sample_batch(2)), Fenced);
  hire(*controller, "a");
  CHECK_THROWS_AS(bot->journal().append("shop", sample_segment(1)), Fenced);
  CHECK_THROWS_AS(bot->outbox().save("shop", sample_letter()), Fenced);
  CHECK_THROWS_AS(bot->save_entry("shop", sample_entry()), Fenced);
  CHECK_THROWS_AS(bot->fleet().take_turns("shop", {}), Fenced);
  CHECK(bot->faults("shop") == std::vector{sample_fault()});
}

STORE_TEST(test_fence_race, "No write of a bot lands after the bot was given to another") {
  site.open()->fleet().enrol(two_bots);
  site.open()->fleet().renew({.id = "a"}, 1h);
  site.race(4, [](Store& store, int /*index*/) {
    for (int round = 0; round < 15; ++round) {
      store.act_as("", "", 0);
      const std::int64_t token = store.fleet().take("shop", "steady", "a").value();
      store.act_as("shop", "steady", token);
      const std::string failure = failure_of([&] {
        store.atomically("shop", [&] {
          store.history().add_event("shop", sample_event("api", std::to_string(token)));
          if (!store.fleet().pulse("shop", "steady", token).held) throw std::runtime_error("taken meanwhile");
        });
      });
      if (!failure.empty() && !contains(failure, "lease has ended")) throw std::runtime_error(failure);
    }
  });
  const std::vector<Event> events = site.open()->history().events("shop", event_kind::health, "", 100);
  CHECK_FALSE(events.empty());
  CHECK(std::ranges::is_sorted(events, std::greater(), &Event::what));
}

STORE_TEST(test_take_race, "Workers that start together take each bot once") {
  std::vector<BotRecord> roster;
  for (const char* api : {"a", "b", "c", "d", "e"}) {
    for (const char* name : {"x", "y", "z"}) roster.push_back({api, name, "tester"});
  }
  std::atomic<int> taken = 0;
  site.race(4, [&](Store& store, int index) {
    const Worker worker{.id = std::to_string(index)};
    store.fleet().enrol(roster);
    for (const BotRecord& bot : roster) {
      store.fleet().renew(worker, 1h);
      taken += store.fleet().take(bot.api, bot.name, worker.id) ? 1 : 0;
    }
  });
  CHECK(taken == 15);
}

STORE_TEST(test_turns, "Bots share one rate and one quota") {
  std::array<std::vector<Duration>, 4> waits;
  site.race(4, [&](Store& store, int index) {
    for (int round = 0; round < 10; ++round) {
      const Turns turns = store.fleet().take_turns("shop", {.count = 2, .gap = 1h, .daily_quota = 59});
      if (turns.count > 0) waits.at(static_cast<std::size_t>(index)).push_back(turns.wait);
    }
  });
  std::multiset<std::int64_t> hours;
  for (const std::vector<Duration>& some : waits) {
    for (const Duration wait : some) hours.insert(std::chrono::round<std::chrono::hours>(wait).count());
  }
  std::multiset<std::int64_t> every_other;
  for (std::int64_t hour = 0; hour < 59; hour += 2) every_other.insert(hour);
  CHECK(hours == every_other);
  CHECK(site.open()->fleet().take_turns("bank", {.gap = 1h}).wait == 0s);
}

STORE_TEST(test_ownership, "A tester's entries are its own until it releases them or loses its lease") {
  const auto store = site.open();
  const auto ids = [&](Entries which) {
    std::string found;
    for (const LedgerEntry& entry : store->ledger("shop", which)) found += entry.id;
    return found;
  };
  const auto bot = site.open();
  bot->act_as("shop", "steady", hire(*store, "a"));
  store->save_entry("shop", {.id = "1"});
  for (const char* id : {"2", "3"}) bot->save_entry("shop", {.id = id});
  bot->release_entry("shop", "3");
  bot->save_entry("shop", {.id = "3", .located = true});
  CHECK(ids(Entries::all) == "123");
  CHECK(ids(Entries::unheld) == "13");
  CHECK(ids(Entries::released) == "3");
  let_lapse(*store, "a");
  hire(*store, "b");
  CHECK(ids(Entries::released) == "23");
}

STORE_TEST(test_periods, "Traffic is summed at each resolution and the oldest periods go") {
  const auto store = site.open();
  Batch batch{"shop", "reporter", "steady", 1};
  const auto [span, kept] = resolutions.front();
  batch.periods = {sample_period(10s), sample_period(15s), sample_period(310s)};
  store->commit(batch);
  History& history = store->history();
  CHECK(history.total("shop").requests == 30);
  CHECK(history.periods("shop", span, Instant(20s)) == std::vector{sample_period(310s)});
  CHECK(history.periods("shop", 5min, Instant()).at(0).flux.latencies.at(1) == 18);

  site.run("WITH RECURSIVE n (i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 100 + " +
           std::to_string(kept) +
           ") INSERT INTO periods SELECT api, span, start * i, counts FROM periods, n " +
           "WHERE span = 10000000 AND start = 10000000");
  batch.position = 2;
  batch.periods = {sample_period(24h)};
  store->commit(batch);
  CHECK(std::ssize(history.periods("shop", span, Instant())) == kept);
  CHECK(history.periods("shop", span, Instant()).back() == sample_period(24h));
}

STORE_TEST(test_cells, "Cells are summed by any features and the least tested go") {
  const auto store = site.open({.cells = 3});
  Batch batch{"shop", "reporter", "steady", 1};
  batch.cells = {sample_cell("b", 200, 5'000'000'000), sample_cell("a", 500, 20'000),
                 sample_cell("B", 200, 3), sample_cell("B", 200, 3), sample_cell("c", 404, 5)};
  batch.periods = {sample_period()};
  store->commit(batch);
  const auto tests_by = [&](const std::vector<Feature>& features) {
    std::vector<std::string> found;
    for (const Cell& cell : store->history().cells("shop", features))
      found.push_back(cell.operation + std::to_string(cell.status) + "=" + std::to_string(cell.tests));
    return join(found, " ");
  };
  CHECK(tests_by({Feature::status}) == "200=5000000006 500=20000");
  CHECK(tests_by({Feature::operation, Feature::status}) == "B200=6 a500=20000 b200=5000000000");
  CHECK(tests_by({}) == "0=5000020006");
}

STORE_TEST(test_events, "Events are bounded by kind and subject and one that is sent again counts once") {
  const auto store = site.open({.events = 3, .subject_events = 2});
  History& history = store->history();
  history.add_event("shop", sample_event("oldest"));
  history.add_event("shop", sample_event("rare"));
  history.add_event("shop", {.kind = event_kind::log});
  for (const char* what : {"1", "2", "3", "3"}) history.add_event("shop", sample_event("busy", what));
  CHECK(history.events("shop", event_kind::health, "", 10) ==
        std::vector{sample_event("busy", "3"), sample_event("busy", "2"), sample_event("rare")});
  CHECK(history.events("shop", event_kind::health, "busy", 1) == std::vector{sample_event("busy", "3")});
  CHECK(history.events("shop", event_kind::log, "", 10).size() == 1);
  for (const char* what : {"1", "2", "3", "4"})
    history.add_event("shop", {.kind = event_kind::coverage, .what = what});
  CHECK(history.events("shop", event_kind::coverage, "", 10).size() == 3);
}

STORE_TEST(test_outbox, "A letter waits once and keeps its place") {
  const auto store = site.open({.letters = 3});
  Outbox& outbox = store->outbox();
  for (const char* key : {"oldest", "b", "a", "c"}) outbox.save("shop", sample_letter(key));
  outbox.save("bank", sample_letter("a"));
  Letter retried = sample_letter("b");
  ++retried.attempts;
  outbox.save("shop", retried);
  outbox.erase("shop", sample_letter("a"));
  CHECK(outbox.letters("shop") == std::vector{retried, sample_letter("c")});
  CHECK(outbox.letters("bank").size() == 1);
}

}  // namespace unrest::store_test
