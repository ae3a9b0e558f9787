#include <atomic>

#include <poll.h>
#include <sys/un.h>

#include "test/store/samples.hpp"
#include "test/store/site.hpp"
#include "test/support/raw_server.hpp"

namespace unrest::store_test {

enum class Mishap { none, lose_commit, lose_its_answer, lose_its_answer_and_close, silence };

// Stands between one client at a time and the tests' server.
class Relay {
 public:
  Relay() {
    const sockaddr_un address = address_in(scratch_.folder());
    REQUIRE(bind(listener_.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
    listen(listener_.descriptor(), 4);
    thread_ = std::jthread([this] { serve(); });
  }
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() { shutdown(listener_.descriptor(), SHUT_RDWR); }

  const std::string& folder() const { return scratch_.folder(); }

  std::atomic<Mishap> mishap = Mishap::none;  // those of a commit befall a connection's first one
  std::atomic<int> round_trips = 0;

 private:
  static int new_socket() { return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0); }
  static sockaddr_un address_in(const std::string& folder) {
    sockaddr_un address{.sun_family = AF_UNIX};
    (folder + "/.s.PGSQL.5432").copy(address.sun_path, sizeof address.sun_path - 1);
    return address;
  }

  void serve() {
    const sockaddr_un address = address_in(postgres_folder());
    for (int accepted = 0; (accepted = accept(listener_.descriptor(), nullptr, nullptr)) >= 0;) {
      test::RawSocket client(accepted);
      test::RawSocket server(new_socket());
      if (mishap != Mishap::lose_its_answer_and_close || !committing_) {
        if (connect(server.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
          return;
        committing_ = false;
        while (pass_on(client, server)) continue;
      }
    }
  }

  bool pass_on(test::RawSocket& client, test::RawSocket& server) {
    std::array<pollfd, 2> ends = {{{client.descriptor(), POLLIN, 0}, {server.descriptor(), POLLIN, 0}}};
    poll(ends.data(), ends.size(), -1);
    const bool from_client = ends[0].revents != 0;
    const std::string bytes = (from_client ? client : server).read_some();
    if (bytes.empty()) return false;
    if (mishap == Mishap::silence) return true;
    if (from_client) {
      committing_ = committing_ || (mishap != Mishap::none && contains(bytes, "COMMIT\0"s));
      return !(committing_ && mishap == Mishap::lose_commit) && server.write(bytes);
    }
    const bool is_ready = contains(bytes, "Z\0\0\0\5"s);
    round_trips += is_ready ? 1 : 0;
    return committing_ ? !is_ready : client.write(bytes);
  }

  test::Scratch scratch_;
  test::RawSocket listener_{new_socket()};
  bool committing_ = false;
  std::jthread thread_;
};

TEST_CASE("A commit that gets no answer is applied at most once and the caller learns which", "[postgres]") {
  for (const Mishap mishap : {Mishap::lose_commit, Mishap::lose_its_answer}) {
    const Site site(Engine::postgres);
    const auto direct = site.open();
    Relay relay;
    const auto store = open_store(site.url_through(relay.folder()));
    relay.mishap = mishap;
    const auto add = [&] { store->add_samples("shop", {sample_exchange()}); };
    if (mishap == Mishap::lose_commit) {
      CHECK_THROWS_AS(add(), StoreUnavailable);
      relay.mishap = Mishap::none;
    }
    add();
    CHECK(direct->samples("shop").size() == 1);
  }
}

TEST_CASE("A batch whose outcome cannot be learned counts once when it is sent again", "[postgres]") {
  const Site site(Engine::postgres);
  const auto direct = site.open();
  Relay relay;
  const auto store = open_store(site.url_through(relay.folder()));
  relay.mishap = Mishap::lose_its_answer_and_close;
  CHECK_THROWS_AS(store->commit(sample_batch(1)), StoreUnavailable);
  CHECK(direct->faults("shop") == std::vector{sample_fault()});
  relay.mishap = Mishap::none;
  store->commit(sample_batch(1));
  CHECK(direct->faults("shop") == std::vector{sample_fault()});
}

TEST_CASE("A silent server makes a call fail and a later one works", "[postgres]") {
  const Site site(Engine::postgres);
  Relay relay;
  const auto store = make_sql_store(open_postgres_database(site.url_through(relay.folder()), 2s), {});
  relay.mishap = Mishap::silence;
  CHECK(contains(failure_of([&] { store->commit(sample_batch(1)); }), "has not answered"));
  relay.mishap = Mishap::none;
  store->commit(sample_batch(1));
  CHECK(store->faults("shop").size() == 1);
}

TEST_CASE("A closed connection is made again but never within a transaction", "[postgres]") {
  const Site site(Engine::postgres);
  const auto store = site.open();
  const auto close_others = [&] {
    site.run(R"(SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
                WHERE application_name = current_schema() AND pid <> pg_backend_pid() AND query NOT LIKE 'CREATE SCHEMA%'
                  AND query NOT LIKE '%pg_terminate_backend%')");
  };
  close_others();
  store->commit(sample_batch(1));
  close_others();
  CHECK(store->faults("shop").size() == 1);
  const auto interrupted = [&] {
    store->save_snapshot("shop", "before", "");
    store->targets();
    close_others();
    CHECK_THROWS_AS(store->targets(), StoreUnavailable);
    store->save_snapshot("shop", "after", "");
  };
  CHECK_THROWS_AS(store->atomically("shop", interrupted), StoreUnavailable);
  CHECK(store->snapshot_versions("shop").empty());
}

TEST_CASE("Hundreds of cells take a few round trips and thousands do not jam", "[postgres]") {
  const Site site(Engine::postgres);
  Relay relay;
  const auto store = open_store(site.url_through(relay.folder()));
  Batch batch{"shop", "reporter", "steady", 1};
  store->commit(batch);
  const auto add_cells = [&](Store& through, int count) {
    ++batch.position;
    for (int index = 0; index < count; ++index) batch.cells.push_back(sample_cell("GET /a", index, 1));
    through.commit(batch);
  };
  relay.round_trips = 0;
  add_cells(*store, 500);
  CHECK(relay.round_trips <= 4);
  add_cells(*site.open(), 4500);
  CHECK(store->history().cells("shop", {}).at(0).tests == 5500);
}

TEST_CASE("A database that cannot hold a store is refused with the reason", "[postgres]") {
  const Site site(Engine::postgres);
  const auto refusal = [](const std::string& url) {
    std::string text = failure_of([&] { open_store(url); });
    CHECK_FALSE(contains(text, "hunter2"));
    return text;
  };
  CHECK(contains(refusal(site.location() + "&dbname=absent"), "that the database exists"));
  CHECK(contains(refusal(site.location() + "_absent"), "create the schema"));
  const test::Scratch no_server;
  CHECK(contains(refusal(site.url_through(no_server.folder())), "check that the server runs"));
  CHECK_THROWS_AS(open_store(site.url_through(no_server.folder())), StoreUnavailable);
  site.run("CREATE TABLE mine (x INTEGER)");
  CHECK(contains(refusal(site.location()), "not an Unrest store"));
}

TEST_CASE("A refusal by a later host of the URL is not taken for an outage", "[postgres]") {
  const Site site(Engine::postgres);
  const test::Scratch no_server;
  const std::string url = site.url_through(no_server.folder() + "," + postgres_folder());
  CHECK(failure_of([&] { open_store(url); }).empty());
  const std::string refusal = failure_of([&] { open_store(url + "&dbname=absent"); });
  CHECK(contains(refusal, "\"absent\" does not exist"));
  CHECK(contains(refusal, "that the database exists"));
}

}  // namespace unrest::store_test
