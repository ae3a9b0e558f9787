#include "store/sqlite/database.hpp"

#include <sqlite3.h>

namespace unrest {
namespace {

// How long to wait for another process's transaction, which takes milliseconds.
constexpr int busy_timeout_ms = 15'000;
constexpr int busy_pause_ms = 10;

}  // namespace

Rows::Rows(const Database& database, sqlite3_stmt* statement)
    : database_(database), statement_(statement, sqlite3_reset) {}

bool Rows::next() {
  const int result = sqlite3_step(statement_.get());
  if (result != SQLITE_ROW && result != SQLITE_DONE) database_.check(result);
  return result == SQLITE_ROW;
}

std::int64_t Rows::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::string Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  if (bytes == nullptr) return "";
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

Database::Database(const std::string& file) : file_(file), connection_(nullptr, sqlite3_close) {
  sqlite3* connection = nullptr;
  const int result =
      sqlite3_open_v2(file.c_str(), &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  connection_.reset(connection);
  check(result);
  if (sqlite3_db_readonly(connection, "main") == 1) check(SQLITE_READONLY);
  sqlite3_busy_timeout(connection, busy_timeout_ms);
}

Rows Database::query(std::string_view sql, Values values) {
  auto found = statements_.find(sql);
  if (found == statements_.end()) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v3(connection_.get(), sql.data(), static_cast<int>(sql.size()),
                             SQLITE_PREPARE_PERSISTENT, &prepared, nullptr));
    found = statements_.try_emplace(std::string(sql), prepared, sqlite3_finalize).first;
  }
  sqlite3_stmt* statement = found->second.get();
  int index = 0;
  for (const auto& value : values) {
    ++index;
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      const char* bytes = text->empty() ? "" : text->data();  // a null pointer would bind NULL
      check(sqlite3_bind_text64(statement, index, bytes, text->size(), SQLITE_TRANSIENT, SQLITE_UTF8));
    } else {
      check(sqlite3_bind_int64(statement, index, std::get<std::int64_t>(value)));
    }
  }
  return {*this, statement};
}

void Database::run(std::string_view sql, Values values) {
  query(sql, values).next();
}

void Database::run_script(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

// When two processes make the switch at once, SQLite refuses one without waiting.
void Database::use_write_ahead_log() {
  const auto attempt = [&] {
    return sqlite3_exec(connection_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
  };
  sqlite3_busy_timeout(connection_.get(), 0);
  int result = attempt();
  for (int waited = 0; result == SQLITE_BUSY && waited < busy_timeout_ms; result = attempt()) {
    waited += sqlite3_sleep(busy_pause_ms);
  }
  sqlite3_busy_timeout(connection_.get(), busy_timeout_ms);
  check(result);
}

Problem Database::foreign_file() const {
  return {file_, "this file is not an Unrest store", "choose another file with --store"};
}

Problem Database::damage() const {
  return {file_, "the store is damaged",
          "move it away to start a new one, or choose another file with --store"};
}

void Database::check(int result) const {
  const auto fail = [&](const char* reason, const char* remedy) {
    throw Fatal({file_, std::string("cannot use the store: ") + reason, remedy});
  };
  switch (result) {
    case SQLITE_OK: return;
    case SQLITE_NOTADB: throw Fatal(foreign_file());
    case SQLITE_CORRUPT: throw Fatal(damage());
    case SQLITE_BUSY: return fail("another process keeps it locked", "end that process, or try again");
    case SQLITE_FULL: return fail("the disk is full", "free some space");
    case SQLITE_READONLY:
      return fail("it is read-only", "make it writable, or choose another file with --store");
    default:
      return fail(sqlite3_errmsg(connection_.get()),
                  "check the file and its disk, or choose another with --store");
  }
}

Transaction::Transaction(Database& database) : database_(database) {
  database_.run("BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
  sqlite3* connection = database_.connection_.get();
  if (sqlite3_get_autocommit(connection) == 0)
    sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
}

void Transaction::commit() {
  database_.run("COMMIT");
}

}  // namespace unrest
