#include "store/sql/tables.hpp"

#include <fmt/format.h>

#include "store/store.hpp"

namespace unrest {
namespace {

// An API stays while anything of it is left on a server, watched, or judged by a person.
const std::string is_dispensable = R"(
    NOT EXISTS (SELECT 1 FROM ledger WHERE ledger.api = apis.api)
    AND NOT EXISTS (SELECT 1 FROM bots WHERE bots.api = apis.api)
    AND NOT EXISTS (SELECT 1 FROM oracles WHERE oracles.api = apis.api AND state IN ('confirmed', 'rejected')))";

}  // namespace

void Tables::write(const std::string& api, const std::function<void()>& work) {
  if (writing_) return work();
  enter(
      [&] {
        admit(api);
        work();
      },
      api);
}

void Tables::enter(const std::function<void()>& work, std::string_view lock) {
  if (writing_) return work();
  writing_ = true;
  try {
    database_->transact(work, lock);
  } catch (...) {
    writing_ = false;
    throw;
  }
  writing_ = false;
}

// One statement, since every write pays for it. A bot changes hands only under its API's lock, so a token
// that counts now does until the commit.
void Tables::admit(const std::string& api) {
  bool is_known = false;
  for (Rows row = database_->query(R"(
           SELECT (SELECT count(*) FROM bots JOIN workers ON workers.id = bots.worker
                   WHERE api = ?2 AND name = ?3 AND token = ?4 AND expires > ?5),
                  (SELECT count(*) FROM apis WHERE api = ?1), (SELECT max(touched) FROM apis))",
                                   {api, fence_.api, fence_.bot, fence_.token, database_->now()});
       row.next();) {
    if (fence_.token != 0 && row.integer(0) == 0) throw Fenced({fence_.bot, "this bot's lease has ended"});
    is_known = row.integer(1) != 0;
    touched_ = row.integer(2);
  }
  if (is_known) return;
  database_->run("INSERT INTO apis (api, touched) VALUES (?1, ?2)", {api, ++touched_});
  forget_old_apis();
}

std::int64_t Tables::touch(const std::string& api) {
  database_->run(
      "INSERT INTO apis (api, touched) VALUES (?1, ?2) ON CONFLICT (api) DO UPDATE SET touched = ?2",
      {api, ++touched_});
  return touched_;
}

// One that is being written to is not old. To wait for its lock could be a deadlock.
void Tables::forget_old_apis() {
  std::vector<std::pair<std::string, std::int64_t>> old;
  for (Rows row = database_->query(R"(
           SELECT api, touched FROM apis
           WHERE touched <= (SELECT touched FROM apis ORDER BY touched DESC LIMIT 1 OFFSET ?1) AND )" +
                                       is_dispensable,
                                   {bounds.apis});
       row.next();)
    old.emplace_back(row.text(0), row.integer(1));
  for (const auto& [api, touched] : old) {
    if (database_->try_lock(api))
      database_->run("DELETE FROM apis WHERE api = ?1 AND touched = ?2 AND " + is_dispensable,
                     {api, touched});
  }
}

// The count spares the sort, nearly always.
void Tables::trim(const Ranking& ranking, const std::string& api, std::int64_t kept) {
  database_->run(fmt::format(R"(
      DELETE FROM {0}
      WHERE (SELECT count(*) FROM {0} WHERE api = ?1) > ?2
        AND (api, {1}) IN (SELECT api, {1} FROM {0} WHERE api = ?1 AND {3} ORDER BY {2} LIMIT ?3 OFFSET ?2))",
                             ranking.table, ranking.key, ranking.order, ranking.among),
                 {api, kept, INT32_MAX});
}

}  // namespace unrest
