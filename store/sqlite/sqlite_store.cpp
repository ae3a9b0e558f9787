#include "store/sqlite/sqlite_store.hpp"

#include <set>

#include "core/text/text.hpp"
#include "store/records.hpp"
#include "store/sqlite/database.hpp"
#include "store/sqlite/migrations.hpp"

namespace unrest {
namespace {

// SQLite's integers are signed.
std::int64_t to_column(std::uint64_t number) {
  return static_cast<std::int64_t>(number);
}

std::int64_t to_column(Instant moment) {
  return moment.time_since_epoch().count();
}

std::uint64_t count_at(const Rows& row, int column) {
  return static_cast<std::uint64_t>(row.integer(column));
}

Instant instant_at(const Rows& row, int column) {
  return Instant(Duration(row.integer(column)));
}

class SqliteStore final : public Store {
 public:
  SqliteStore(const std::string& file, StoreBounds bounds) : database_(file), bounds_(bounds) {
    migrate(database_);
    database_.use_write_ahead_log();
    // With NORMAL a commit outlives a killed process; only a power cut can undo the last few.
    database_.run_script("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
  }

  void save_target(const Target& target) override {
    Transaction transaction(database_);
    touch(target.api);
    database_.run(
        "REPLACE INTO targets (api, document, base_url, writes, tested) VALUES (?1, ?2, ?3, ?4, ?5)",
        {target.api, target.document, target.base_url, name_of(target.writes), to_column(target.tested)});
    transaction.commit();
  }

  std::vector<Target> targets() override {
    std::vector<Target> targets;
    Rows row = database_.query(
        "SELECT api, document, base_url, writes, tested FROM targets ORDER BY tested DESC, rowid DESC");
    while (row.next()) {
      targets.push_back({.api = row.text(0),
                         .document = row.text(1),
                         .base_url = row.text(2),
                         .writes = intact(parse_writes(row.text(3))),
                         .tested = instant_at(row, 4)});
    }
    return targets;
  }

  void commit(const Batch& batch) override {
    Transaction transaction(database_);
    if (was_committed(batch)) return;
    const std::int64_t touched = touch(batch.api);
    save_position(batch, touched);
    if (!batch.faults.empty()) add_faults(batch);
    if (!batch.totals.empty()) add_totals(batch, touched);
    transaction.commit();
  }

  std::vector<Fault> faults(const std::string& api) override {
    std::vector<Fault> faults;
    Rows row = database_.query(R"(
        SELECT id, check_name, severity, operations, message, count, steps, status, answer, first_seen, last_seen,
               trigger_text, tries, repeats, fixed
        FROM faults WHERE api = ?1 ORDER BY first_seen, rowid)",
                               {api});
    while (row.next()) {
      faults.push_back(
          {.id = row.text(0),
           .check = row.text(1),
           .severity = row.text(2) == name_of(Severity::warning) ? Severity::warning : Severity::error,
           .operations = intact(decode_texts(row.text(3))),
           .message = row.text(4),
           .count = count_at(row, 5),
           .steps = intact(decode_steps(row.text(6))),
           .status = static_cast<int>(row.integer(7)),
           .answer = row.text(8),
           .first_seen = instant_at(row, 9),
           .last_seen = instant_at(row, 10),
           .trigger = row.text(11),
           .tries = static_cast<int>(row.integer(12)),
           .repeats = static_cast<int>(row.integer(13)),
           .fixed = row.integer(14) != 0});
    }
    return faults;
  }

  void revise_fault(const std::string& api, const Fault& fault) override {
    database_.run(R"(
        UPDATE faults SET message = ?3, steps = ?4, status = ?5, answer = ?6, trigger_text = ?7, tries = ?8,
                          repeats = ?9, fixed = ?10
        WHERE api = ?1 AND id = ?2)",
                  {api, fault.id, fault.message, encode_steps(fault.steps), std::int64_t{fault.status},
                   fault.answer, fault.trigger, std::int64_t{fault.tries}, std::int64_t{fault.repeats},
                   std::int64_t{fault.fixed ? 1 : 0}});
  }

  std::vector<OperationTotals> totals(const std::string& api) override {
    std::vector<OperationTotals> totals;
    Rows row = database_.query(
        "SELECT operation, requests, successes FROM totals WHERE api = ?1 ORDER BY operation", {api});
    while (row.next()) totals.push_back({row.text(0), count_at(row, 1), count_at(row, 2)});
    return totals;
  }

  void save_entry(const std::string& api, const LedgerEntry& entry) override {
    database_.run(
        "INSERT INTO ledger (api, id, entry) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET entry = ?3",
        {api, entry.id, encode_ledger_entry(entry)});
  }

  void erase_entry(const std::string& api, const std::string& id) override {
    database_.run("DELETE FROM ledger WHERE api = ?1 AND id = ?2", {api, id});
  }

  std::vector<LedgerEntry> ledger(const std::string& api) override {
    std::vector<LedgerEntry> entries;
    Rows row = database_.query("SELECT entry FROM ledger WHERE api = ?1 ORDER BY rowid", {api});
    while (row.next()) entries.push_back(intact(decode_ledger_entry(row.text(0))));
    return entries;
  }

  void save_lesson(const std::string& api, const std::string& topic, const std::string& operation,
                   const std::string& json) override {
    if (json.size() > bounds_.lesson_bytes) return;
    Transaction transaction(database_);
    database_.run("REPLACE INTO lessons (api, topic, operation, lesson, touched) VALUES (?1, ?2, ?3, ?4, ?5)",
                  {api, topic, operation, json, touch(api)});
    database_.run(R"(
        DELETE FROM lessons
        WHERE rowid IN (SELECT rowid FROM lessons WHERE api = ?1 ORDER BY touched DESC LIMIT -1 OFFSET ?2))",
                  {api, bounds_.lessons});
    transaction.commit();
  }

  std::map<std::string, std::string> lessons(const std::string& api, const std::string& topic) override {
    std::map<std::string, std::string> lessons;
    Rows row =
        database_.query("SELECT operation, lesson FROM lessons WHERE api = ?1 AND topic = ?2", {api, topic});
    while (row.next()) lessons.emplace(row.text(0), row.text(1));
    return lessons;
  }

  void save_mined(const std::string& api, const std::vector<Oracle>& mined,
                  const std::vector<Oracle>& dropped) override {
    Transaction transaction(database_);
    for (const Oracle& oracle : dropped) {
      database_.run(R"(
          DELETE FROM oracles
          WHERE api = ?1 AND operation = ?2 AND status = ?3 AND expression = ?4
            AND state IN ('candidate', 'trusted'))",
                    {api, oracle.operation, std::int64_t{oracle.status}, oracle.expression});
    }
    const std::int64_t touched = touch(api);
    for (const Oracle& oracle : mined) save_oracle(api, oracle, touched, false);
    database_.run(R"(
        DELETE FROM oracles
        WHERE rowid IN (SELECT rowid FROM oracles WHERE api = ?1 AND state IN ('candidate', 'trusted')
                        ORDER BY state = 'candidate', touched DESC LIMIT -1 OFFSET ?2))",
                  {api, bounds_.oracles});
    transaction.commit();
  }

  void save_verdicts(const std::string& api, const std::vector<Oracle>& judged) override {
    Transaction transaction(database_);
    const std::int64_t touched = touch(api);
    for (const Oracle& oracle : judged) save_oracle(api, oracle, touched, true);
    transaction.commit();
  }

  std::vector<Oracle> oracles(const std::string& api) override {
    std::vector<Oracle> oracles;
    Rows row = database_.query(R"(
        SELECT operation, status, expression, state, kind, support, challenges
        FROM oracles WHERE api = ?1 ORDER BY operation, status, expression)",
                               {api});
    while (row.next()) {
      oracles.push_back({.operation = row.text(0),
                         .status = static_cast<int>(row.integer(1)),
                         .expression = row.text(2),
                         .state = intact(parse_oracle_state(row.text(3))),
                         .kind = row.text(4),
                         .support = count_at(row, 5),
                         .challenges = count_at(row, 6)});
    }
    return oracles;
  }

  void add_samples(const std::string& api, const std::vector<KeptExchange>& samples) override {
    Transaction transaction(database_);
    touch(api);
    std::set<std::string> operations;
    for (const KeptExchange& sample : samples) {
      const std::string record = encode_sample(sample);
      if (record.size() > bounds_.sample_bytes) continue;
      operations.insert(sample.operation);
      database_.run("INSERT INTO samples (api, operation, bytes, sample) VALUES (?1, ?2, ?3, ?4)",
                    {api, sample.operation, to_column(record.size()), record});
    }
    trim_samples(api, operations);
    transaction.commit();
  }

  std::vector<KeptExchange> samples(const std::string& api) override {
    std::vector<KeptExchange> samples;
    Rows row = database_.query(
        "SELECT sample FROM samples WHERE number IN (SELECT number FROM samples WHERE api = ?1) ORDER BY "
        "number",
        {api});
    while (row.next()) samples.push_back(intact(decode_sample(row.text(0))));
    return samples;
  }

 private:
  template <class Value>
  Value intact(std::optional<Value> decoded) const {
    if (!decoded) throw Fatal(database_.damage());
    return std::move(*decoded);
  }

  // Makes the API the latest one, and returns a number above any that a row has.
  std::int64_t touch(const std::string& api) {
    const std::int64_t touched = last_touch() + 1;
    database_.run("INSERT INTO apis (api, touched) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET touched = ?2",
                  {api, touched});
    database_.run(R"(
        DELETE FROM apis
        WHERE rowid IN (SELECT rowid FROM apis ORDER BY touched DESC LIMIT -1 OFFSET ?1)
          AND NOT EXISTS (SELECT 1 FROM ledger WHERE ledger.api = apis.api)
          AND NOT EXISTS (SELECT 1 FROM oracles WHERE oracles.api = apis.api AND state IN ('confirmed', 'rejected')))",
                  {bounds_.apis});
    return touched;
  }

  std::int64_t last_touch() {
    Rows row = database_.query("SELECT max(touched) FROM apis");
    return row.next() ? row.integer(0) : 0;
  }

  bool was_committed(const Batch& batch) {
    Rows row =
        database_.query("SELECT position FROM positions WHERE api = ?1 AND consumer = ?2 AND producer = ?3",
                        {batch.api, batch.consumer, batch.producer});
    return row.next() && batch.position <= count_at(row, 0);
  }

  void save_position(const Batch& batch, std::int64_t touched) {
    database_.run(
        "REPLACE INTO positions (api, consumer, producer, position, touched) VALUES (?1, ?2, ?3, ?4, ?5)",
        {batch.api, batch.consumer, batch.producer, to_column(batch.position), touched});
    database_.run(R"(
        DELETE FROM positions
        WHERE rowid IN (SELECT rowid FROM positions WHERE api = ?1 ORDER BY touched DESC LIMIT -1 OFFSET ?2))",
                  {batch.api, bounds_.positions});
  }

  // Those that are stored, and then the new ones.
  std::vector<std::string> all_operations(const std::string& api, const Fault& fault) {
    Rows row = database_.query("SELECT operations FROM faults WHERE api = ?1 AND id = ?2", {api, fault.id});
    if (!row.next()) return fault.operations;
    std::vector<std::string> operations = intact(decode_texts(row.text(0)));
    for (const std::string& operation : fault.operations) add_once(operations, operation);
    return operations;
  }

  void add_faults(const Batch& batch) {
    for (const Fault& fault : batch.faults) {
      database_.run(R"(
          INSERT INTO faults (api, id, check_name, severity, operations, message, count, steps, status, answer,
                              first_seen, last_seen)
          VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
          ON CONFLICT DO UPDATE SET check_name = ?3, severity = ?4, operations = ?5, message = ?6,
                                    count = count + ?7, steps = ?8, status = ?9, answer = ?10, last_seen = ?12,
                                    trigger_text = '', tries = 0, repeats = 0, fixed = 0)",
                    {batch.api, fault.id, fault.check, name_of(fault.severity),
                     encode_texts(all_operations(batch.api, fault)), fault.message, to_column(fault.count),
                     encode_steps(fault.steps), std::int64_t{fault.status}, fault.answer,
                     to_column(fault.first_seen), to_column(fault.last_seen)});
    }
    database_.run(R"(
        DELETE FROM faults
        WHERE rowid IN (SELECT rowid FROM faults WHERE api = ?1 ORDER BY last_seen DESC LIMIT -1 OFFSET ?2))",
                  {batch.api, bounds_.faults});
  }

  void add_totals(const Batch& batch, std::int64_t touched) {
    for (const OperationTotals& totals : batch.totals) {
      database_.run(
          R"(
          INSERT INTO totals (api, operation, requests, successes, touched) VALUES (?1, ?2, ?3, ?4, ?5)
          ON CONFLICT DO UPDATE SET requests = requests + ?3, successes = successes + ?4, touched = ?5)",
          {batch.api, totals.operation, to_column(totals.requests), to_column(totals.successes), touched});
    }
    database_.run(R"(
        DELETE FROM totals
        WHERE rowid IN (SELECT rowid FROM totals WHERE api = ?1 ORDER BY touched DESC LIMIT -1 OFFSET ?2))",
                  {batch.api, bounds_.totals});
  }

  void save_oracle(const std::string& api, const Oracle& oracle, std::int64_t touched, bool by_person) {
    database_.run(R"(
        INSERT INTO oracles (api, operation, status, expression, state, kind, support, challenges, touched)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
        ON CONFLICT DO UPDATE SET state = iif(?10 OR state IN ('candidate', 'trusted'), ?5, state), kind = ?6,
                                  support = ?7, challenges = ?8, touched = ?9)",
                  {api, oracle.operation, std::int64_t{oracle.status}, oracle.expression,
                   name_of(oracle.state), oracle.kind, to_column(oracle.support),
                   to_column(oracle.challenges), touched, std::int64_t{by_person ? 1 : 0}});
  }

  void trim_samples(const std::string& api, const std::set<std::string>& operations) {
    for (const std::string& operation : operations) {
      database_.run(R"(
          DELETE FROM samples
          WHERE number IN (SELECT number FROM samples WHERE api = ?1 AND operation = ?2
                           ORDER BY number DESC LIMIT -1 OFFSET ?3))",
                    {api, operation, bounds_.samples});
    }
    // Every operation's latest sample comes before any operation's second latest, so none is crowded out.
    database_.run(R"(
        WITH aged AS (SELECT number, bytes, row_number() OVER (PARTITION BY operation ORDER BY number DESC) AS age
                      FROM samples WHERE api = ?1),
             summed AS (SELECT number, sum(bytes) OVER (ORDER BY age, number DESC) AS total FROM aged)
        DELETE FROM samples WHERE number IN (SELECT number FROM summed WHERE total > ?2))",
                  {api, bounds_.traffic_bytes});
  }

  Database database_;
  StoreBounds bounds_;
};

}  // namespace

std::unique_ptr<Store> open_sqlite_store(const std::string& file, StoreBounds bounds) {
  return std::make_unique<SqliteStore>(file, bounds);
}

std::unique_ptr<Store> open_memory_store(StoreBounds bounds) {
  return std::make_unique<SqliteStore>(":memory:", bounds);
}

}  // namespace unrest
