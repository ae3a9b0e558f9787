#include "store/sql/parts.hpp"

namespace unrest {
namespace {

class SqlOutbox final : public Outbox {
 public:
  explicit SqlOutbox(Tables& tables) : tables_(tables) {}

  void save(const std::string& api, const Letter& letter) override {
    tables_.write(api, [&] {
      tables_->run(
          R"(
          INSERT INTO letters (api, channel, alert_key, body, posted, next_try, attempts)
          VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
          ON CONFLICT (api, channel, alert_key) DO UPDATE SET next_try = ?6, attempts = ?7)",
          {api, letter.channel, letter.key, letter.body, letter.posted, letter.next_try, letter.attempts});
      tables_->run(R"(
          DELETE FROM letters
          WHERE api = ?1 AND number <= (SELECT number FROM letters WHERE api = ?1 ORDER BY number DESC LIMIT 1 OFFSET ?2))",
                   {api, tables_.bounds.letters});
    });
  }

  // Past the fence: a letter that has gone has gone, whoever holds the lease by now.
  void erase(const std::string& api, const Letter& letter) override {
    tables_->transact(
        [&] {
          tables_->run("DELETE FROM letters WHERE api = ?1 AND channel = ?2 AND alert_key = ?3",
                       {api, letter.channel, letter.key});
        },
        api);
  }

  std::vector<Letter> letters(const std::string& api) override {
    std::vector<Letter> letters;
    Rows row = tables_->query(
        "SELECT channel, alert_key, body, posted, next_try, attempts FROM letters WHERE api = ?1 ORDER BY "
        "number",
        {api});
    while (row.next())
      letters.push_back(
          {row.text(0), row.text(1), row.text(2), row.instant(3), row.instant(4), row.integer(5)});
    return letters;
  }

 private:
  Tables& tables_;
};

}  // namespace

std::unique_ptr<Outbox> make_sql_outbox(Tables& tables) {
  return std::make_unique<SqlOutbox>(tables);
}

}  // namespace unrest
