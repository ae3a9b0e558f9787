#include "store/sql/sql_store.hpp"

#include <fmt/format.h>

#include "store/records.hpp"
#include "store/sql/parts.hpp"

namespace unrest {
namespace {

constexpr std::int64_t released_owner = -1;  // any other is a bot's token, or 0 for a one-shot run

class SqlStore final : public Store {
 public:
  SqlStore(std::unique_ptr<Database> database, StoreBounds bounds) : tables_(std::move(database), bounds) {}

  void act_as(const std::string& api, const std::string& bot, std::int64_t token) override {
    tables_.act_as(api, bot, token);
  }
  void atomically(const std::string& api, const std::function<void()>& work) override {
    tables_.write(api, work);
  }
  std::optional<Problem> shortage() override { return tables_->shortage(); }

  Journal& journal() override { return *journal_; }
  Fleet& fleet() override { return *fleet_; }
  History& history() override { return *history_; }
  Outbox& outbox() override { return *outbox_; }

  void save_target(const Target& target) override {
    tables_.write(target.api, [&] {
      tables_.touch(target.api);
      // Anew, so that it comes first among those of its time.
      tables_->run("DELETE FROM targets WHERE api = ?1", {target.api});
      tables_->run(
          "INSERT INTO targets (api, document, base_url, writes, tested) VALUES (?1, ?2, ?3, ?4, ?5)",
          {target.api, target.document, target.base_url, name_of(target.writes), target.tested});
    });
  }

  std::vector<Target> targets() override {
    std::vector<Target> targets;
    Rows row = tables_->query(
        "SELECT api, document, base_url, writes, tested FROM targets ORDER BY tested DESC, rowid DESC");
    while (row.next()) {
      targets.push_back({.api = row.text(0),
                         .document = row.text(1),
                         .base_url = row.text(2),
                         .writes = tables_.intact(parse_writes(row.text(3))),
                         .tested = row.instant(4)});
    }
    return targets;
  }

  void commit(const Batch& batch) override {
    tables_.write(batch.api, [&] {
      if (was_committed(batch)) return;
      const std::int64_t touched = tables_.touch(batch.api);
      save_position(batch, touched);
      add_faults(tables_, *history_, batch);
      if (!batch.totals.empty()) add_totals(batch, touched);
      add_history(tables_, batch);
    });
  }

  std::vector<Fault> faults(const std::string& api) override { return select_faults(tables_, api, true); }
  std::vector<Fault> fault_heads(const std::string& api) override {
    return select_faults(tables_, api, false);
  }
  std::optional<Fault> fault(const std::string& api, const std::string& id) override {
    return select_fault(tables_, api, id);
  }

  void save_watch(const std::string& api, const std::string& id, const Watch& watch) override {
    write(api, "UPDATE faults SET watch = ?3 WHERE api = ?1 AND id = ?2", {api, id, encode_watch(watch)});
  }

  void revise_fault(const std::string& api, const Fault& fault) override {
    write(api, R"(
        UPDATE faults SET message = ?3, steps = ?4, status = ?5, answer = ?6, trigger_text = ?7, tries = ?8,
                          repeats = ?9, fixed = ?10, fuller_steps = ?11
        WHERE api = ?1 AND id = ?2)",
          {api, fault.id, fault.message, encode_steps(fault.steps), fault.status, fault.answer, fault.trigger,
           fault.tries, fault.repeats, fault.fixed, encode_steps(fault.fuller_steps)});
  }

  std::vector<OperationTotals> totals(const std::string& api) override {
    std::vector<OperationTotals> totals;
    Rows row = tables_->query(
        "SELECT operation, requests, successes FROM totals WHERE api = ?1 ORDER BY operation", {api});
    while (row.next()) totals.push_back({row.text(0), row.count(1), row.count(2)});
    return totals;
  }

  void save_entry(const std::string& api, const LedgerEntry& entry) override {
    write(api, R"(
        INSERT INTO ledger (api, id, entry, owner) VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT (api, id) DO UPDATE SET entry = ?3)",
          {api, entry.id, encode_ledger_entry(entry), tables_.token()});
  }

  void erase_entry(const std::string& api, const std::string& id) override {
    write(api, "DELETE FROM ledger WHERE api = ?1 AND id = ?2", {api, id});
  }

  std::vector<LedgerEntry> ledger(const std::string& api, Entries which) override {
    Rows row = tables_->query(R"(
        SELECT entry, owner,
               (SELECT count(*) FROM bots JOIN workers ON workers.id = bots.worker
                WHERE bots.api = ?1 AND kind = 'tester' AND token = owner AND expires > ?2)
        FROM ledger WHERE api = ?1 ORDER BY rowid)",
                              {api, tables_->now()});
    std::vector<LedgerEntry> entries;
    while (row.next()) {
      const bool by_bot = row.integer(1) != 0;
      const bool held = row.integer(2) != 0;
      if (which == Entries::all || (!held && (by_bot || which == Entries::unheld)))
        entries.push_back(tables_.intact(decode_ledger_entry(row.text(0))));
    }
    return entries;
  }

  void release_entry(const std::string& api, const std::string& id) override {
    write(api, "UPDATE ledger SET owner = ?3 WHERE api = ?1 AND id = ?2", {api, id, released_owner});
  }

  void save_lesson(const std::string& api, const std::string& topic, const std::string& operation,
                   const std::string& json) override {
    if (json.size() > tables_.bounds.lesson_bytes) return;
    tables_.write(api, [&] {
      tables_->run(R"(
          INSERT INTO lessons (api, topic, operation, lesson, touched) VALUES (?1, ?2, ?3, ?4, ?5)
          ON CONFLICT (api, topic, operation) DO UPDATE SET lesson = ?4, touched = ?5)",
                   {api, topic, operation, json, tables_.touch(api)});
      tables_.trim({"lessons", "topic, operation", "touched DESC"}, api, tables_.bounds.lessons);
    });
  }

  std::map<std::string, std::string> lessons(const std::string& api, const std::string& topic) override {
    std::map<std::string, std::string> lessons;
    Rows row =
        tables_->query("SELECT operation, lesson FROM lessons WHERE api = ?1 AND topic = ?2", {api, topic});
    while (row.next()) lessons.emplace(row.text(0), row.text(1));
    return lessons;
  }

  void save_mined(const std::string& api, const std::vector<Oracle>& mined,
                  const std::vector<Oracle>& dropped) override {
    tables_.write(api, [&] {
      replace_mined(tables_, api, mined, dropped);
      save_snapshot(api, oracles_snapshot, "");
    });
  }

  void save_verdicts(const std::string& api, const std::vector<Oracle>& judged) override {
    tables_.write(api, [&] {
      save_oracles(tables_, api, judged, true);
      save_snapshot(api, oracles_snapshot, "");
    });
  }

  std::vector<Oracle> oracles(const std::string& api) override { return select_oracles(tables_, api); }

  void add_samples(const std::string& api, const std::vector<KeptExchange>& samples) override {
    tables_.write(api, [&] { insert_samples(tables_, api, samples); });
  }

  std::vector<KeptExchange> samples(const std::string& api, const std::string& operation) override {
    return select_samples(tables_, api, operation);
  }

  void save_snapshot(const std::string& api, const std::string& name, const std::string& content) override {
    write(api, R"(
        INSERT INTO snapshots (api, name, version, content) VALUES (?1, ?2, 1, ?3)
        ON CONFLICT (api, name) DO UPDATE SET version = snapshots.version + 1, content = ?3)",
          {api, name, Blob{content}});
  }

  Snapshot snapshot(const std::string& api, const std::string& name) override {
    Rows row =
        tables_->query("SELECT version, content FROM snapshots WHERE api = ?1 AND name = ?2", {api, name});
    return row.next() ? Snapshot{row.integer(0), row.text(1)} : Snapshot{};
  }

  std::map<std::string, std::int64_t> snapshot_versions(const std::string& api) override {
    std::map<std::string, std::int64_t> versions;
    Rows row = tables_->query("SELECT name, version FROM snapshots WHERE api = ?1", {api});
    while (row.next()) versions.emplace(row.text(0), row.integer(1));
    return versions;
  }

 private:
  void write(const std::string& api, std::string_view sql, const Database::Values& values) {
    tables_.write(api, [&] { tables_->run(sql, values); });
  }

  bool was_committed(const Batch& batch) {
    Rows row =
        tables_->query("SELECT position FROM positions WHERE api = ?1 AND consumer = ?2 AND producer = ?3",
                       {batch.api, batch.consumer, batch.producer});
    return row.next() && batch.position <= row.count(0);
  }

  void save_position(const Batch& batch, std::int64_t touched) {
    tables_->run(R"(
        INSERT INTO positions (api, consumer, producer, position, touched) VALUES (?1, ?2, ?3, ?4, ?5)
        ON CONFLICT (api, consumer, producer) DO UPDATE SET position = ?4, touched = ?5)",
                 {batch.api, batch.consumer, batch.producer, batch.position, touched});
    tables_.trim(
        {"positions", "consumer, producer", "touched DESC", fmt::format("producer <> '{}'", Journal::name)},
        batch.api, tables_.bounds.positions);
  }

  void add_totals(const Batch& batch, std::int64_t touched) {
    for (const OperationTotals& totals : batch.totals) {
      tables_->run(R"(
          INSERT INTO totals (api, operation, requests, successes, touched) VALUES (?1, ?2, ?3, ?4, ?5)
          ON CONFLICT (api, operation) DO UPDATE
          SET requests = totals.requests + ?3, successes = totals.successes + ?4, touched = ?5)",
                   {batch.api, totals.operation, totals.requests, totals.successes, touched});
    }
    tables_.trim({"totals", "operation", "touched DESC"}, batch.api, tables_.bounds.totals);
  }

  Tables tables_;
  std::unique_ptr<Journal> journal_ = make_sql_journal(tables_);
  std::unique_ptr<Fleet> fleet_ = make_sql_fleet(tables_);
  std::unique_ptr<History> history_ = make_sql_history(tables_);
  std::unique_ptr<Outbox> outbox_ = make_sql_outbox(tables_);
};

}  // namespace

std::unique_ptr<Store> make_sql_store(std::unique_ptr<Database> database, StoreBounds bounds) {
  return std::make_unique<SqlStore>(std::move(database), bounds);
}

}  // namespace unrest
