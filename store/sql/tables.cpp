#include "store/sql/tables.hpp"

#include "store/store.hpp"

namespace unrest {

void Tables::write(const std::string& api, const std::function<void()>& work) {
  if (writing_) return work();
  const auto fenced_work = [&] {
    if (fence_.token != 0 && !holds(fence_.api, fence_.bot, fence_.token))
      throw Fenced({fence_.bot, "this bot's lease has ended"});
    if (database_->integer("SELECT count(*) FROM apis WHERE api = ?1", {api}) == 0) touch(api);
    work();
  };
  writing_ = true;
  try {
    database_->transact(fenced_work, api);
  } catch (...) {
    writing_ = false;
    throw;
  }
  writing_ = false;
}

bool Tables::holds(const std::string& api, const std::string& bot, std::int64_t token) {
  return database_->integer(R"(
      SELECT count(*) FROM bots JOIN workers ON workers.id = bots.worker
      WHERE api = ?1 AND name = ?2 AND token = ?3 AND expires > ?4)",
                            {api, bot, token, database_->now()}) > 0;
}

std::int64_t Tables::touch(const std::string& api) {
  const std::int64_t touched = database_->integer("SELECT max(touched) FROM apis") + 1;
  database_->run(
      "INSERT INTO apis (api, touched) VALUES (?1, ?2) ON CONFLICT (api) DO UPDATE SET touched = ?2",
      {api, touched});
  database_->run(R"(
      DELETE FROM apis
      WHERE touched <= (SELECT touched FROM apis ORDER BY touched DESC LIMIT 1 OFFSET ?1)
        AND NOT EXISTS (SELECT 1 FROM ledger WHERE ledger.api = apis.api)
        AND NOT EXISTS (SELECT 1 FROM bots WHERE bots.api = apis.api)
        AND NOT EXISTS (SELECT 1 FROM oracles WHERE oracles.api = apis.api AND state IN ('confirmed', 'rejected')))",
                 {bounds.apis});
  return touched;
}

}  // namespace unrest
