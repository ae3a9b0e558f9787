#include "store/sqlite/sqlite_store.hpp"

#include "store/sql/sql_store.hpp"
#include "store/sqlite/migrations.hpp"

namespace unrest {

std::unique_ptr<Database> open_sqlite_database(const std::string& file) {
  auto database = std::make_unique<SqliteDatabase>(file);
  migrate(*database);
  database->use_write_ahead_log();
  // With NORMAL a commit outlives a killed process; only a power cut can undo the last few.
  database->run_script(
      "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8000000");
  return database;
}

std::unique_ptr<Store> open_memory_store(StoreBounds bounds) {
  return make_sql_store(open_sqlite_database(":memory:"), bounds);
}

}  // namespace unrest
