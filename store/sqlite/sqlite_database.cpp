#include "store/sqlite/sqlite_database.hpp"

#include <algorithm>
#include <filesystem>

#include <sqlite3.h>

#include "store/sql/format.hpp"
#include "store/store.hpp"

namespace unrest {
namespace {

// How long to wait for another process's transaction, which takes milliseconds.
constexpr int busy_timeout_ms = 15'000;
constexpr int busy_pause_ms = 2;

// In pages of 4 KB. The first is SQLite's own.
constexpr int log_worth_copying = 1000;
constexpr int log_worth_waiting_for = 4000;
constexpr int wait_for_readers_ms = 1000;

// Room to clean up and to say why work has paused; on a small disk, a tenth of it.
constexpr std::uintmax_t spare_bytes = 32 << 20;

class SqliteCursor final : public Cursor {
 public:
  SqliteCursor(const SqliteDatabase& database, sqlite3_stmt* statement)
      : database_(database), statement_(statement, sqlite3_reset) {}

  bool next() override {
    const int result = sqlite3_step(statement_.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) database_.check(result);
    return result == SQLITE_ROW;
  }

  std::int64_t integer(int column) const override { return sqlite3_column_int64(statement_.get(), column); }

  std::string text(int column) const override {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    if (bytes == nullptr) return "";
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
  }

 private:
  const SqliteDatabase& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;  // reset when done, and kept
};

// SQLite's own handler sleeps ever longer, so that among many writers the one who has waited longest loses.
int wait_evenly(void* /*unused*/, int tries) {
  sqlite3_sleep(busy_pause_ms);
  return tries * busy_pause_ms < busy_timeout_ms ? 1 : 0;
}

int bind_value(sqlite3_stmt* statement, int index, const SqlValue& value) {
  // A null pointer would bind NULL.
  const auto start = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
  if (const auto* text = std::get_if<std::string_view>(&value.held))
    return sqlite3_bind_text64(statement, index, start(*text), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  if (const auto* blob = std::get_if<Blob>(&value.held))
    return sqlite3_bind_blob64(statement, index, start(blob->bytes), blob->bytes.size(), SQLITE_TRANSIENT);
  return sqlite3_bind_int64(statement, index, std::get<std::int64_t>(value.held));
}

}  // namespace

SqliteDatabase::SqliteDatabase(const std::string& file) : file_(file), connection_(nullptr, sqlite3_close) {
  sqlite3* connection = nullptr;
  const int result =
      sqlite3_open_v2(file.c_str(), &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  connection_.reset(connection);
  check(result);
  if (sqlite3_db_readonly(connection, "main") == 1) check(SQLITE_READONLY);
  sqlite3_busy_handler(connection, wait_evenly, nullptr);
}

Rows SqliteDatabase::query(std::string_view sql, const Values& values) {
  auto found = statements_.find(sql);
  if (found == statements_.end()) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v3(connection_.get(), sql.data(), static_cast<int>(sql.size()),
                             SQLITE_PREPARE_PERSISTENT, &prepared, nullptr));
    found = statements_.try_emplace(std::string(sql), prepared, sqlite3_finalize).first;
  }
  sqlite3_stmt* statement = found->second.get();
  int index = 0;
  for (const SqlValue& value : values) check(bind_value(statement, ++index, value));
  return Rows(std::make_unique<SqliteCursor>(*this, statement));
}

void SqliteDatabase::run_script(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

// When two processes make the switch at once, SQLite refuses one without waiting.
void SqliteDatabase::use_write_ahead_log() {
  const auto attempt = [&] {
    return sqlite3_exec(connection_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
  };
  sqlite3_busy_timeout(connection_.get(), 0);
  int result = attempt();
  for (int waited = 0; result == SQLITE_BUSY && waited < busy_timeout_ms; result = attempt()) {
    waited += sqlite3_sleep(busy_pause_ms);
  }
  sqlite3_busy_handler(connection_.get(), wait_evenly, nullptr);
  check(result);
  const auto after_commit = [](void* self, sqlite3*, const char*, int pages) {
    static_cast<SqliteDatabase*>(self)->keep_log_short(pages);
    return SQLITE_OK;
  };
  sqlite3_wal_hook(connection_.get(), after_commit, this);
}

// SQLite starts its log anew only at a moment when nobody reads it, and among many bots that never comes. So
// the writers stand still for the readers to finish; but not at every commit for one that does not, as a
// backup.
void SqliteDatabase::keep_log_short(int pages) {
  if (pages < log_worth_copying) pages_at_failed_wait_ = 0;
  if (pages < log_worth_copying) return;
  if (pages < std::max(log_worth_waiting_for, 2 * pages_at_failed_wait_)) {
    sqlite3_wal_checkpoint_v2(connection_.get(), "main", SQLITE_CHECKPOINT_PASSIVE, nullptr, nullptr);
    return;
  }
  int pauses = 0;
  const auto wait_briefly = [](void* made, int /*tries*/) {
    sqlite3_sleep(busy_pause_ms);
    return ++*static_cast<int*>(made) * busy_pause_ms < wait_for_readers_ms ? 1 : 0;
  };
  sqlite3_busy_handler(connection_.get(), wait_briefly, &pauses);
  sqlite3_wal_checkpoint_v2(connection_.get(), "main", SQLITE_CHECKPOINT_RESTART, nullptr, nullptr);
  sqlite3_busy_handler(connection_.get(), wait_evenly, nullptr);
  if (pauses * busy_pause_ms >= wait_for_readers_ms) pages_at_failed_wait_ = pages;
}

Problem SqliteDatabase::foreign_file() const {
  return {file_, "this file is not an Unrest store", "choose another file with --store"};
}

Problem SqliteDatabase::damage() const {
  return {file_, "the store is damaged",
          "move it away to start a new one, or choose another file with --store"};
}

void SqliteDatabase::check(int result) const {
  const auto fail = [&](const char* reason, const char* remedy) {
    const Problem problem{file_, std::string("cannot use the store: ") + reason, remedy};
    if (result == SQLITE_BUSY || result == SQLITE_FULL || result == SQLITE_IOERR)
      throw StoreUnavailable(problem);
    throw Fatal(problem);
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

// Takes the write lock at once, since a reader that asks for it later is refused without a wait.
void SqliteDatabase::transact(const std::function<void()>& work, std::string_view /*lock*/) {
  enclose("BEGIN IMMEDIATE", [&] {
    refuse_newer_format(file_, integer("PRAGMA user_version"));  // it may have been migrated meanwhile
    work();
  });
}

void SqliteDatabase::read_at_once(const std::function<void()>& work) {
  enclose("BEGIN", work);
}

void SqliteDatabase::enclose(const char* begin, const std::function<void()>& work) {
  run(begin);
  try {
    work();
    run("COMMIT");
  } catch (...) {
    if (sqlite3_get_autocommit(connection_.get()) == 0)
      sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

Instant SqliteDatabase::now() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

std::optional<Problem> SqliteDatabase::shortage() {
  std::error_code in_memory;
  const std::filesystem::space_info disk = std::filesystem::space(file_, in_memory);
  if (in_memory || disk.available >= std::min(spare_bytes, disk.capacity / 10)) return std::nullopt;
  return Problem{file_, "the disk is full", "free some space"};
}

}  // namespace unrest
