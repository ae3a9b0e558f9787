#include "store/sqlite/migrations.hpp"

#include <array>
#include <filesystem>

#include <fmt/format.h>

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
};

// SQLite takes a file of one byte for an empty database, and would write over it.
bool is_one_byte_file(const std::string& file) {
  std::error_code absent;
  return std::filesystem::path(file).is_absolute() && std::filesystem::file_size(file, absent) == 1;
}

// Zero for an empty database. One statement, so that another process cannot migrate halfway through.
std::size_t stored_format(Database& database) {
  Rows row = database.query(R"(
      SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
      FROM pragma_application_id, pragma_user_version)");
  row.next();
  const std::int64_t owner = row.integer(0);
  const std::int64_t format = row.integer(1);
  if (owner == 0 && format == 0 && row.integer(2) == 0) return 0;
  if (owner != store_application_id || format < 1) throw Fatal(database.foreign_file());
  if (format > std::ssize(store_migrations)) {
    throw Fatal({database.file(),
                 fmt::format("the store has format {}, and this Unrest knows formats up to {}", format,
                             store_migrations.size()),
                 "upgrade Unrest, or choose another file with --store"});
  }
  return static_cast<std::size_t>(format);
}

}  // namespace

void migrate(Database& database) {
  if (is_one_byte_file(database.file())) throw Fatal(database.foreign_file());
  for (std::size_t format = stored_format(database); format < store_migrations.size();
       format = stored_format(database)) {
    Transaction transaction(database);
    if (stored_format(database) != format) continue;  // another process took this step meanwhile
    database.run_script(store_migrations.at(format));
    database.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                    store_application_id, format + 1));
    transaction.commit();
  }
}

}  // namespace unrest
