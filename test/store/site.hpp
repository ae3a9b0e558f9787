#pragma once

#include <cstdlib>
#include <thread>

#include <libpq-fe.h>
#include <sqlite3.h>

#include "core/text/text.hpp"
#include "store/postgres/postgres_database.hpp"
#include "store/sql/sql_store.hpp"
#include "store/sqlite/sqlite_store.hpp"
#include "test/support/catch.hpp"
#include "test/support/scratch.hpp"

namespace unrest::store_test {

enum class Engine { sqlite, postgres };

inline void run_sql(const std::string& file, const std::string& sql) {
  sqlite3* database = nullptr;
  sqlite3_open(file.c_str(), &database);
  const int result = sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr);
  sqlite3_close(database);
  REQUIRE(result == SQLITE_OK);
}

// Where the server that ctest starts has its socket.
inline std::string postgres_folder() {
  const char* link = std::getenv("UNREST_TEST_POSTGRES");
  if (link == nullptr)
    throw std::runtime_error("this test needs the server that ctest starts; use ./run test");
  return std::filesystem::canonical(link).string();
}

// An empty place for one store: a file, or a schema.
class Site {
 public:
  explicit Site(Engine engine) : engine_(engine) {
    if (engine == Engine::postgres) run("CREATE SCHEMA " + schema_);
  }

  std::string location() const {
    return engine_ == Engine::sqlite ? scratch_.path(".unrest/unrest.db") : url_through(postgres_folder());
  }
  std::string url_through(const std::string& socket_folder) const {
    return "postgresql://unrest:hunter2@/postgres?port=5432&host=" + socket_folder +
           "&application_name=" + schema_ + "&options=-csearch_path%3D" + schema_;
  }

  // Each store has a connection of its own.
  std::unique_ptr<Store> open(StoreBounds bounds = {}) const {
    if (engine_ == Engine::postgres) return make_sql_store(open_postgres_database(location()), bounds);
    std::filesystem::create_directories(scratch_.path(".unrest"));
    return make_sql_store(open_sqlite_database(location()), bounds);
  }

  void run(const std::string& sql) const {
    if (engine_ == Engine::sqlite) {
      std::filesystem::create_directories(scratch_.path(".unrest"));
      return run_sql(location(), sql);
    }
    const std::unique_ptr<PGconn, void (*)(PGconn*)> session(PQconnectdb(location().c_str()), PQfinish);
    PQclear(PQexec(session.get(), sql.c_str()));
    REQUIRE(std::string(PQerrorMessage(session.get())).empty());
  }

  void set_format(int format) const {
    run((engine_ == Engine::sqlite ? "PRAGMA user_version = " : "UPDATE unrest_store SET format = ") +
        std::to_string(format));
  }

  // Runs `work` on so many threads at once, each with its own store, and requires that none fails.
  void race(int count, const std::function<void(Store&, int)>& work, StoreBounds bounds = {}) const {
    std::vector<std::string> failures(static_cast<std::size_t>(count));
    std::vector<std::jthread> threads;
    threads.reserve(failures.size());
    for (int index = 0; index < count; ++index) {
      threads.emplace_back([&, index] {
        try {
          work(*open(bounds), index);
        } catch (const std::exception& error) {
          failures.at(static_cast<std::size_t>(index)) = error.what();
        }
      });
    }
    threads.clear();
    REQUIRE(join(failures, "") == "");
  }

 private:
  Engine engine_;
  test::Scratch scratch_;
  std::string schema_ = "test_" + lower(scratch_.folder().substr(scratch_.folder().size() - 6));
};

template <class Work>
std::string failure_of(const Work& work) {
  try {
    work();
  } catch (const Fatal& fatal) {
    return fatal.what();
  }
  return "";
}

}  // namespace unrest::store_test

// One test on each engine. Its body has a `site`.
#define STORE_TEST(function, name)                 \
  void function(const Site& site);                 \
  TEST_CASE(name " on SQLite") {                   \
    function(Site(Engine::sqlite));                \
  }                                                \
  TEST_CASE(name " on PostgreSQL", "[postgres]") { \
    function(Site(Engine::postgres));              \
  }                                                \
  void function(const Site& site)
