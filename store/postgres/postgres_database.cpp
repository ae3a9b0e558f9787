#include "store/postgres/postgres_database.hpp"

#include <random>
#include <thread>

#include "core/random.hpp"
#include "store/postgres/migrations.hpp"
#include "store/postgres/postgres_connection.hpp"
#include "store/sql/format.hpp"

namespace unrest {
namespace {

using Steady = std::chrono::steady_clock;

constexpr std::chrono::seconds longest_inquiry(3);  // into the outcome of a commit
constexpr std::chrono::milliseconds inquiry_pause(100);
// So long the server's clock is followed by our own steady one. They drift apart by microseconds.
constexpr std::chrono::seconds clock_reading_lasts(5);

// Whoever falls silent with a lock loses it before those who wait for it give up. The settings are the
// transaction's own, so that they hold behind a pooler too.
constexpr const char* take_lock = R"(
    SELECT set_config('idle_in_transaction_session_timeout', '5s', true), set_config('lock_timeout', '6s', true),
           pg_advisory_xact_lock(?1))";
constexpr const char* read_clock_and_format =
    "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint, format FROM unrest_store";

std::int64_t random_session() {
  std::random_device device;
  return static_cast<std::int64_t>(std::uint64_t{device()} << 32 | device());
}

class PostgresDatabase final : public Database {
 public:
  PostgresDatabase(std::string url, std::chrono::seconds patience)
      : url_(std::move(url)), patience_(patience) {
    connection_.emplace(url_, patience_);
    name_ = connection_->name();
    schema_ = migrate(*connection_);
    connection_->set_patience(patience_);
  }

  Rows query(std::string_view sql, const Values& values) override {
    return connected([&] { return connection_->ask(sql, values); });
  }

  void run(std::string_view sql, const Values& values) override {
    if (!in_transaction_) return transact([&] { run(sql, values); }, "");
    connected([&] { connection_->send(sql, values); });
  }

  // `work` is never run twice, since it may have changed more than the store.
  void transact(const std::function<void()>& work, std::string_view lock) override {
    connected([&] { begin(lock); });
    within_transaction([&] {
      work();
      write_receipt();
    });
    try {
      connection_->ask("COMMIT");
    } catch (const StoreUnavailable&) {
      if (!was_committed(lock)) throw;
    } catch (...) {
      connection_.reset();
      throw;
    }
  }

  void read_at_once(const std::function<void()>& work) override {
    query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", {});
    within_transaction(work);
    roll_back();
  }

  bool try_lock(std::string_view lock) override {
    return integer("SELECT pg_try_advisory_xact_lock(?1)", {lock_number(lock)}) != 0;
  }

  Instant now() override {
    if (!in_transaction_ && Steady::now() - clock_read_ > clock_reading_lasts)
      connected([&] { read_clock(); });
    return clock_ + std::chrono::floor<Duration>(Steady::now() - clock_read_);
  }

  // A client cannot see the server's disk. Once it is full, writes throw StoreUnavailable.
  std::optional<Problem> shortage() override { return std::nullopt; }
  const std::string& name() const override { return name_; }
  Problem damage() const override { return postgres_damage(name_); }

 private:
  // Any failure ends the connection, and with it the transaction. Outside one, `step` changes nothing, so it
  // is taken again if the server turns out to have closed the connection since the last call.
  template <class Step>
  std::invoke_result_t<Step> connected(const Step& step) {
    if (in_transaction_ && !connection_)
      throw StoreUnavailable({name_, "lost the connection to the store", "try again"});
    for (bool may_repeat = !in_transaction_ && connection_;; may_repeat = false) {
      try {
        if (!connection_) connection_.emplace(url_, patience_);
        return step();
      } catch (const ConnectionClosed&) {
        connection_.reset();
        if (!may_repeat) throw;
      } catch (...) {
        connection_.reset();
        throw;
      }
    }
  }

  // Each later statement sees all that the lock's earlier holders committed.
  void begin(std::string_view lock) {
    connection_->send("BEGIN ISOLATION LEVEL READ COMMITTED");
    connection_->send(take_lock, {lock_number(lock)});
    read_clock();
  }

  // Having read the format, a transaction keeps a migration waiting until it ends.
  void read_clock() {
    Rows row = connection_->ask(read_clock_and_format);
    if (!row.next()) throw Fatal(damage());
    refuse_newer_format(name_, row.integer(1));
    clock_ = row.instant(0);
    clock_read_ = Steady::now();
  }

  void within_transaction(const std::function<void()>& work) {
    in_transaction_ = true;
    try {
      work();
    } catch (...) {
      in_transaction_ = false;
      roll_back();
      throw;
    }
    in_transaction_ = false;
  }

  void roll_back() {
    try {
      if (connection_) connection_->ask("ROLLBACK");
    } catch (const Fatal&) {
      connection_.reset();
    }
  }

  void write_receipt() {
    if (serial_ == 0) {
      run(R"(
          DELETE FROM receipts
          WHERE session IN (SELECT session FROM receipts WHERE written < now() - interval '1 hour'
                            FOR UPDATE SKIP LOCKED))",
          {});
    }
    run(R"(
        INSERT INTO receipts (session, serial, written) VALUES (?1, ?2, now())
        ON CONFLICT (session) DO UPDATE SET serial = ?2, written = now())",
        {session_, ++serial_});
  }

  // A COMMIT got no answer. Once its lock is free the transaction has ended, and its receipt tells how.
  bool was_committed(std::string_view lock) {
    const auto deadline = Steady::now() + longest_inquiry;
    std::optional<bool> committed;
    for (auto left = longest_inquiry; !committed && left.count() > 0;
         left = std::chrono::round<std::chrono::seconds>(deadline - Steady::now())) {
      try {
        connection_.emplace(url_, std::min(left, patience_));
        begin(lock);
        committed =
            connection_->ask("SELECT 1 FROM receipts WHERE session = ?1 AND serial = ?2", {session_, serial_})
                .next();
      } catch (const Fatal&) {
        std::this_thread::sleep_for(inquiry_pause);
      }
    }
    connection_.reset();
    return committed.value_or(false);
  }

  // Advisory locks are the whole database's, which may hold several stores.
  std::int64_t lock_number(std::string_view lock) const {
    return static_cast<std::int64_t>(stable_hash(lock, stable_hash(schema_ + '\0')));
  }

  std::string url_;
  std::chrono::seconds patience_;
  std::string name_;
  std::string schema_;
  std::optional<PostgresConnection> connection_;
  bool in_transaction_ = false;
  std::int64_t session_ = random_session();
  std::int64_t serial_ = 0;  // of the latest transaction
  Instant clock_;
  Steady::time_point clock_read_ = Steady::now() - 2 * clock_reading_lasts;
};

}  // namespace

std::unique_ptr<Database> open_postgres_database(const std::string& url, std::chrono::seconds patience) {
  return std::make_unique<PostgresDatabase>(url, patience);
}

bool has_postgres_store(const std::string& url) {
  PostgresConnection connection(url, usual_postgres_patience);
  return stored_format(connection) != 0;
}

}  // namespace unrest
