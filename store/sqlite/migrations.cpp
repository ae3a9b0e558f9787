#include "store/sqlite/migrations.hpp"

#include <array>
#include <filesystem>

#include <fmt/format.h>

#include "store/sql/format.hpp"

namespace unrest {
namespace {

constexpr std::int64_t store_application_id = 0x556e7273;  // "Unrs"

// Row N takes a store from format N to N + 1. A released row never changes: add another, and a
// fixture of the new format under test/store. Times are microseconds since 1970, and `touched` is a
// counter that tells which rows were written last.
constexpr std::array store_migrations = {
    R"(
      CREATE TABLE apis (
        api TEXT NOT NULL PRIMARY KEY,
        touched INTEGER NOT NULL);
      CREATE INDEX apis_by_age ON apis (touched);

      CREATE TABLE targets (
        api TEXT NOT NULL PRIMARY KEY REFERENCES apis ON DELETE CASCADE,
        document TEXT NOT NULL,
        base_url TEXT NOT NULL,
        writes TEXT NOT NULL,
        tested INTEGER NOT NULL);

      CREATE TABLE positions (
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        consumer TEXT NOT NULL,
        producer TEXT NOT NULL,
        position INTEGER NOT NULL,
        touched INTEGER NOT NULL,
        PRIMARY KEY (api, consumer, producer));
      CREATE INDEX positions_by_age ON positions (api, touched);

      CREATE TABLE faults (
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        id TEXT NOT NULL,
        check_name TEXT NOT NULL,
        severity TEXT NOT NULL,
        operations TEXT NOT NULL,
        message TEXT NOT NULL,
        count INTEGER NOT NULL,
        steps TEXT NOT NULL,
        status INTEGER NOT NULL,
        answer TEXT NOT NULL,
        first_seen INTEGER NOT NULL,
        last_seen INTEGER NOT NULL,
        PRIMARY KEY (api, id));
      CREATE INDEX faults_by_age ON faults (api, last_seen);

      CREATE TABLE totals (
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        operation TEXT NOT NULL,
        requests INTEGER NOT NULL,
        successes INTEGER NOT NULL,
        touched INTEGER NOT NULL,
        PRIMARY KEY (api, operation));
      CREATE INDEX totals_by_age ON totals (api, touched);

      CREATE TABLE ledger (
        api TEXT NOT NULL,
        id TEXT NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (api, id));
    )",
    R"(
      ALTER TABLE faults ADD COLUMN trigger_text TEXT NOT NULL DEFAULT '';
      ALTER TABLE faults ADD COLUMN tries INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE faults ADD COLUMN repeats INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE faults ADD COLUMN fixed INTEGER NOT NULL DEFAULT 0;

      CREATE TABLE lessons (
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        topic TEXT NOT NULL,
        operation TEXT NOT NULL,
        lesson TEXT NOT NULL,
        touched INTEGER NOT NULL,
        PRIMARY KEY (api, topic, operation));
      CREATE INDEX lessons_by_age ON lessons (api, touched);

      CREATE TABLE oracles (
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        operation TEXT NOT NULL,
        status INTEGER NOT NULL,
        expression TEXT NOT NULL,
        state TEXT NOT NULL,
        kind TEXT NOT NULL,
        support INTEGER NOT NULL,
        challenges INTEGER NOT NULL,
        touched INTEGER NOT NULL,
        PRIMARY KEY (api, operation, status, expression));
      CREATE INDEX oracles_with_verdicts ON oracles (api) WHERE state IN ('confirmed', 'rejected');

      CREATE TABLE samples (
        number INTEGER PRIMARY KEY,
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        operation TEXT NOT NULL,
        bytes INTEGER NOT NULL,
        sample TEXT NOT NULL);
      CREATE INDEX samples_by_operation ON samples (api, operation, number, bytes);
    )",
    R"(
      ALTER TABLE faults ADD COLUMN watch TEXT NOT NULL DEFAULT '{}';
      ALTER TABLE faults ADD COLUMN fuller_steps TEXT NOT NULL DEFAULT '[]';
      ALTER TABLE ledger ADD COLUMN owner INTEGER NOT NULL DEFAULT 0;

      CREATE TABLE snapshots (
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        name TEXT NOT NULL,
        version INTEGER NOT NULL,
        content BLOB NOT NULL,
        PRIMARY KEY (api, name));
      CREATE INDEX snapshot_versions ON snapshots (api, name, version);

      CREATE TABLE journals (
        api TEXT NOT NULL PRIMARY KEY REFERENCES apis ON DELETE CASCADE,
        last_segment INTEGER NOT NULL,
        exchanges INTEGER NOT NULL,
        bytes INTEGER NOT NULL);
      CREATE TABLE segments (
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        number INTEGER NOT NULL,
        producer TEXT NOT NULL,
        first_exchange INTEGER NOT NULL,
        exchanges INTEGER NOT NULL,
        time INTEGER NOT NULL,
        bytes INTEGER NOT NULL,
        content BLOB NOT NULL,
        PRIMARY KEY (api, number),
        UNIQUE (api, producer, first_exchange));

      CREATE TABLE periods (
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        span INTEGER NOT NULL,
        start INTEGER NOT NULL,
        counts TEXT NOT NULL,
        PRIMARY KEY (api, span, start)) WITHOUT ROWID;
      CREATE TABLE cells (
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        operation TEXT NOT NULL,
        strategy TEXT NOT NULL,
        validity INTEGER NOT NULL,
        status INTEGER NOT NULL,
        latency INTEGER NOT NULL,
        size INTEGER NOT NULL,
        inputs INTEGER NOT NULL,
        tests INTEGER NOT NULL,
        failures INTEGER NOT NULL,
        new_coverage INTEGER NOT NULL,
        new_faults INTEGER NOT NULL,
        novelties INTEGER NOT NULL,
        PRIMARY KEY (api, operation, strategy, validity, status, latency, size, inputs)) WITHOUT ROWID;
      CREATE TABLE events (
        number INTEGER PRIMARY KEY,
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        kind TEXT NOT NULL,
        subject TEXT NOT NULL,
        time INTEGER NOT NULL,
        what TEXT NOT NULL,
        text TEXT NOT NULL,
        millionths INTEGER NOT NULL);
      CREATE INDEX events_by_kind ON events (api, kind, number);
      CREATE INDEX events_by_subject ON events (api, kind, subject, number);

      CREATE TABLE letters (
        number INTEGER PRIMARY KEY,
        api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
        channel TEXT NOT NULL,
        alert_key TEXT NOT NULL,
        body TEXT NOT NULL,
        posted INTEGER NOT NULL,
        next_try INTEGER NOT NULL,
        attempts INTEGER NOT NULL,
        UNIQUE (api, channel, alert_key));

      CREATE TABLE workers (
        id TEXT NOT NULL PRIMARY KEY,
        host TEXT NOT NULL,
        place TEXT NOT NULL,
        pid INTEGER NOT NULL,
        roster TEXT NOT NULL,
        expires INTEGER NOT NULL);
      CREATE TABLE bots (
        api TEXT NOT NULL,
        name TEXT NOT NULL,
        kind TEXT NOT NULL,
        orders INTEGER NOT NULL DEFAULT 0,
        runs_asked INTEGER NOT NULL DEFAULT 0,
        worker TEXT NOT NULL DEFAULT '',
        token INTEGER NOT NULL DEFAULT 0,
        state TEXT NOT NULL DEFAULT 'stopped',
        activity TEXT NOT NULL DEFAULT '',
        pid INTEGER NOT NULL DEFAULT 0,
        restarts INTEGER NOT NULL DEFAULT 0,
        since INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (api, name));
      CREATE TABLE paces (
        api TEXT NOT NULL PRIMARY KEY REFERENCES apis ON DELETE CASCADE,
        next_turn INTEGER NOT NULL DEFAULT 0,
        held_until INTEGER NOT NULL DEFAULT 0,
        day INTEGER NOT NULL DEFAULT 0,
        sent INTEGER NOT NULL DEFAULT 0);
    )",
};
static_assert(std::ssize(store_migrations) == current_store_format);

// SQLite takes a file of one byte for an empty database, and would write over it.
bool is_one_byte_file(const std::string& file) {
  std::error_code absent;
  return std::filesystem::path(file).is_absolute() && std::filesystem::file_size(file, absent) == 1;
}

// Zero for an empty database. One statement, so that another process cannot migrate halfway through.
std::size_t stored_format(SqliteDatabase& database) {
  Rows row = database.query(R"(
      SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
      FROM pragma_application_id, pragma_user_version)");
  row.next();
  const std::int64_t owner = row.integer(0);
  const std::int64_t format = row.integer(1);
  if (owner == 0 && format == 0 && row.integer(2) == 0) return 0;
  if (owner != store_application_id || format < 1) throw Fatal(database.foreign_file());
  refuse_newer_format(database.name(), format);
  return static_cast<std::size_t>(format);
}

}  // namespace

void migrate(SqliteDatabase& database) {
  if (is_one_byte_file(database.name())) throw Fatal(database.foreign_file());
  for (std::size_t format = stored_format(database); format < store_migrations.size();
       format = stored_format(database)) {
    database.transact([&] {
      if (stored_format(database) != format) return;  // another process took this step meanwhile
      database.run_script(store_migrations.at(format));
      database.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                      store_application_id, format + 1));
    });
  }
}

}  // namespace unrest
