#include "store/postgres/migrations.hpp"

#include <array>

#include "core/text/text.hpp"
#include "store/sql/format.hpp"

namespace unrest {
namespace {

constexpr std::int64_t first_postgres_format = 3;
constexpr std::int64_t migration_lock = 0x556e72657374;  // "Unrest"
constexpr std::chrono::minutes longest_migration(10);

// The first row makes the first format, and each later one the next. A released row never changes. The
// tables are SQLite's, but for these:
// - Text is BYTEA, which holds any bytes and sorts as SQLite does.
// - `rowid` is spelled out where the order of insertion matters.
// - An expression may be longer than a B-tree's key can be.
// - A counter that every commit changes has no index, so that its row is updated in place.
// - `receipts` has each session's latest transaction, for when a COMMIT gets no answer.
constexpr std::array postgres_migrations = {
    R"(
      CREATE TABLE unrest_store (format BIGINT NOT NULL PRIMARY KEY);
      INSERT INTO unrest_store VALUES (0);
      CREATE TABLE receipts (
        session BIGINT NOT NULL PRIMARY KEY,
        serial BIGINT NOT NULL,
        written TIMESTAMPTZ NOT NULL);

      CREATE TABLE apis (
        api BYTEA NOT NULL PRIMARY KEY,
        touched BIGINT NOT NULL);

      CREATE TABLE targets (
        rowid BIGINT GENERATED ALWAYS AS IDENTITY UNIQUE,
        api BYTEA NOT NULL PRIMARY KEY REFERENCES apis ON DELETE CASCADE,
        document BYTEA NOT NULL,
        base_url BYTEA NOT NULL,
        writes BYTEA NOT NULL,
        tested BIGINT NOT NULL);

      CREATE TABLE positions (
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        consumer BYTEA NOT NULL,
        producer BYTEA NOT NULL,
        position BIGINT NOT NULL,
        touched BIGINT NOT NULL,
        PRIMARY KEY (api, consumer, producer));

      CREATE TABLE faults (
        rowid BIGINT GENERATED ALWAYS AS IDENTITY UNIQUE,
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        id BYTEA NOT NULL,
        check_name BYTEA NOT NULL,
        severity BYTEA NOT NULL,
        operations BYTEA NOT NULL,
        message BYTEA NOT NULL,
        count BIGINT NOT NULL,
        steps BYTEA NOT NULL,
        status BIGINT NOT NULL,
        answer BYTEA NOT NULL,
        first_seen BIGINT NOT NULL,
        last_seen BIGINT NOT NULL,
        trigger_text BYTEA NOT NULL,
        tries BIGINT NOT NULL,
        repeats BIGINT NOT NULL,
        fixed BIGINT NOT NULL,
        watch BYTEA NOT NULL,
        fuller_steps BYTEA NOT NULL,
        PRIMARY KEY (api, id));
      CREATE INDEX faults_by_age ON faults (api, last_seen);

      CREATE TABLE totals (
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        operation BYTEA NOT NULL,
        requests BIGINT NOT NULL,
        successes BIGINT NOT NULL,
        touched BIGINT NOT NULL,
        PRIMARY KEY (api, operation));

      CREATE TABLE ledger (
        rowid BIGINT GENERATED ALWAYS AS IDENTITY UNIQUE,
        api BYTEA NOT NULL,
        id BYTEA NOT NULL,
        entry BYTEA NOT NULL,
        owner BIGINT NOT NULL,
        PRIMARY KEY (api, id));

      CREATE TABLE lessons (
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        topic BYTEA NOT NULL,
        operation BYTEA NOT NULL,
        lesson BYTEA NOT NULL,
        touched BIGINT NOT NULL,
        PRIMARY KEY (api, topic, operation));
      CREATE INDEX lessons_by_age ON lessons (api, touched);

      CREATE TABLE oracles (
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        operation BYTEA NOT NULL,
        status BIGINT NOT NULL,
        expression BYTEA NOT NULL,
        state BYTEA NOT NULL,
        kind BYTEA NOT NULL,
        support BIGINT NOT NULL,
        challenges BIGINT NOT NULL,
        touched BIGINT NOT NULL);
      CREATE UNIQUE INDEX oracles_by_key ON oracles (api, operation, status, sha256(expression));
      CREATE INDEX oracles_by_expression ON oracles USING hash (expression);
      ALTER TABLE oracles REPLICA IDENTITY FULL;
      CREATE INDEX oracles_with_verdicts ON oracles (api) WHERE state IN ('confirmed', 'rejected');

      CREATE TABLE samples (
        number BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        operation BYTEA NOT NULL,
        bytes BIGINT NOT NULL,
        sample BYTEA NOT NULL);
      CREATE INDEX samples_by_operation ON samples (api, operation, number, bytes);

      CREATE TABLE snapshots (
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        name BYTEA NOT NULL,
        version BIGINT NOT NULL,
        content BYTEA NOT NULL,
        PRIMARY KEY (api, name));

      CREATE TABLE journals (
        api BYTEA NOT NULL PRIMARY KEY REFERENCES apis ON DELETE CASCADE,
        last_segment BIGINT NOT NULL,
        exchanges BIGINT NOT NULL,
        bytes BIGINT NOT NULL);
      CREATE TABLE segments (
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        number BIGINT NOT NULL,
        producer BYTEA NOT NULL,
        first_exchange BIGINT NOT NULL,
        exchanges BIGINT NOT NULL,
        time BIGINT NOT NULL,
        bytes BIGINT NOT NULL,
        content BYTEA NOT NULL,
        PRIMARY KEY (api, number),
        UNIQUE (api, producer, first_exchange));

      CREATE TABLE periods (
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        span BIGINT NOT NULL,
        start BIGINT NOT NULL,
        counts BYTEA NOT NULL,
        PRIMARY KEY (api, span, start));
      CREATE TABLE cells (
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        operation BYTEA NOT NULL,
        strategy BYTEA NOT NULL,
        validity BIGINT NOT NULL,
        status BIGINT NOT NULL,
        latency BIGINT NOT NULL,
        size BIGINT NOT NULL,
        inputs BIGINT NOT NULL,
        tests BIGINT NOT NULL,
        failures BIGINT NOT NULL,
        new_coverage BIGINT NOT NULL,
        new_faults BIGINT NOT NULL,
        novelties BIGINT NOT NULL,
        PRIMARY KEY (api, operation, strategy, validity, status, latency, size, inputs));
      CREATE TABLE events (
        number BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        kind BYTEA NOT NULL,
        subject BYTEA NOT NULL,
        time BIGINT NOT NULL,
        what BYTEA NOT NULL,
        text BYTEA NOT NULL,
        millionths BIGINT NOT NULL);
      CREATE INDEX events_by_kind ON events (api, kind, number);
      CREATE INDEX events_by_subject ON events (api, kind, subject, number);

      CREATE TABLE letters (
        number BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        api BYTEA NOT NULL REFERENCES apis ON DELETE CASCADE,
        channel BYTEA NOT NULL,
        alert_key BYTEA NOT NULL,
        body BYTEA NOT NULL,
        posted BIGINT NOT NULL,
        next_try BIGINT NOT NULL,
        attempts BIGINT NOT NULL,
        UNIQUE (api, channel, alert_key));

      CREATE TABLE workers (
        id BYTEA NOT NULL PRIMARY KEY,
        host BYTEA NOT NULL,
        place BYTEA NOT NULL,
        pid BIGINT NOT NULL,
        roster BYTEA NOT NULL,
        expires BIGINT NOT NULL);
      CREATE TABLE bots (
        api BYTEA NOT NULL,
        name BYTEA NOT NULL,
        kind BYTEA NOT NULL,
        orders BIGINT NOT NULL DEFAULT 0,
        runs_asked BIGINT NOT NULL DEFAULT 0,
        worker BYTEA NOT NULL DEFAULT '',
        token BIGINT NOT NULL DEFAULT 0,
        state BYTEA NOT NULL DEFAULT 'stopped',
        activity BYTEA NOT NULL DEFAULT '',
        pid BIGINT NOT NULL DEFAULT 0,
        restarts BIGINT NOT NULL DEFAULT 0,
        since BIGINT NOT NULL DEFAULT 0,
        PRIMARY KEY (api, name));
      CREATE TABLE paces (
        api BYTEA NOT NULL PRIMARY KEY REFERENCES apis ON DELETE CASCADE,
        next_turn BIGINT NOT NULL DEFAULT 0,
        held_until BIGINT NOT NULL DEFAULT 0,
        day BIGINT NOT NULL DEFAULT 0,
        sent BIGINT NOT NULL DEFAULT 0);
    )",
};
static_assert(first_postgres_format + std::ssize(postgres_migrations) - 1 == current_store_format);

void upgrade(PostgresConnection& connection) {
  connection.set_patience(longest_migration);
  connection.send("BEGIN ISOLATION LEVEL READ COMMITTED");
  connection.send(
      "SELECT set_config('idle_in_transaction_session_timeout', '1min', true), pg_advisory_xact_lock(?1)",
      {migration_lock});
  const std::int64_t stored = stored_format(connection);  // another process may have been first
  // This waits for the writes of older workers, whose next ones then see the new format.
  if (stored != 0 && stored < current_store_format) connection.send("LOCK TABLE unrest_store");
  for (std::int64_t format = std::max(stored + 1, first_postgres_format); format <= current_store_format;
       ++format) {
    const char* script = postgres_migrations.at(static_cast<std::size_t>(format - first_postgres_format));
    for (const std::string& statement : split(script, ";")) {
      if (!trim(statement).empty()) connection.send(statement);
    }
    connection.send("UPDATE unrest_store SET format = ?1", {format});
  }
  connection.ask("COMMIT");
}

}  // namespace

std::int64_t stored_format(PostgresConnection& connection) {
  // An extension's tables are nobody's data.
  Rows tables = connection.ask(R"(
      SELECT count(*), count(*) FILTER (WHERE relname = 'unrest_store')
      FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
      WHERE nspname = current_schema() AND relkind IN ('r', 'p')
        AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e'))");
  tables.next();
  if (tables.integer(0) == 0) return 0;
  if (tables.integer(1) == 0) {
    throw Fatal({connection.name(), "this database holds other tables, and is not an Unrest store",
                 "give Unrest a database of its own, or a schema with ?options=-csearch_path%3DNAME"});
  }
  Rows row = connection.ask("SELECT format FROM unrest_store");
  if (!row.next() || row.integer(0) < first_postgres_format) throw Fatal(postgres_damage(connection.name()));
  refuse_newer_format(connection.name(), row.integer(0));
  return row.integer(0);
}

std::string migrate(PostgresConnection& connection) {
  if (stored_format(connection) < current_store_format) upgrade(connection);
  Rows schema = connection.ask("SELECT current_schema()");
  schema.next();
  return schema.text(0);
}

}  // namespace unrest
