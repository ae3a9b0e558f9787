#include <algorithm>

#include "store/sql/parts.hpp"

namespace unrest {
namespace {

// No honest queue or hold is so much longer than a gap. Past it, the clock has been set back.
constexpr Duration longest_hold = std::chrono::minutes(10);
constexpr std::int64_t longest_queue = 1000;

std::int64_t day_number(Instant moment) {
  return std::chrono::floor<std::chrono::days>(moment).time_since_epoch().count();
}

Duration hold_left(Instant until, Instant now) {
  return until > now && until - now <= longest_hold ? until - now : Duration::zero();
}

class SqlFleet final : public Fleet {
 public:
  explicit SqlFleet(Tables& tables) : tables_(tables) {}

  void renew(const Worker& worker, Duration term) override {
    tables_.transact([&] {
      const Instant now = tables_->now();
      std::vector<std::string> lapsed;
      for (Rows row = tables_->query("SELECT id FROM workers WHERE expires <= ?1", {now}); row.next();)
        lapsed.push_back(row.text(0));
      for (const std::string& id : lapsed) forget(id);
      tables_->run(R"(
          INSERT INTO workers (id, host, place, pid, roster, expires) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
          ON CONFLICT (id) DO UPDATE SET roster = ?5, expires = ?6)",
                   {worker.id, worker.host, worker.place, worker.pid, worker.roster, now + term});
    });
  }

  void dismiss(const std::string& worker) override {
    tables_.transact([&] { forget(worker); });
  }

  std::vector<Worker> workers() override {
    std::vector<Worker> workers;
    Rows row = tables_->query(
        "SELECT id, host, place, pid, roster FROM workers WHERE expires > ?1 ORDER BY id", {tables_->now()});
    while (row.next())
      workers.push_back({row.text(0), row.text(1), row.text(2), row.integer(3), row.text(4)});
    return workers;
  }

  void enrol(const std::vector<BotRecord>& roster) override {
    tables_.transact([&] {
      for (const BotRecord& known : bots()) {
        const auto is_it = [&](const BotRecord& bot) {
          return bot.api == known.api && bot.name == known.name;
        };
        const bool is_our_api = std::ranges::count(roster, known.api, &BotRecord::api) > 0;
        if (!is_our_api && known.orders != Orders::work) continue;
        if (known.worker.empty() && std::ranges::none_of(roster, is_it)) forget_unless_held(known);
      }
      for (const BotRecord& bot : roster) {
        tables_->run(
            "INSERT INTO bots (api, name, kind) VALUES (?1, ?2, ?3) ON CONFLICT (api, name) DO NOTHING",
            {bot.api, bot.name, bot.kind});
      }
    });
  }

  std::vector<BotRecord> bots() override {
    std::vector<BotRecord> bots;
    Rows row = tables_->query(R"(
        SELECT api, name, kind, orders, workers.id, state, activity, bots.pid, restarts, since
        FROM bots LEFT JOIN workers ON workers.id = bots.worker AND expires > ?1 ORDER BY api, name)",
                              {tables_->now()});
    while (row.next()) {
      BotRecord& bot = bots.emplace_back(
          BotRecord{row.text(0), row.text(1), row.text(2), static_cast<Orders>(row.integer(3)), row.text(4),
                    row.text(5), row.text(6), row.integer(7), row.integer(8), row.instant(9)});
      if (bot.worker.empty())
        std::tie(bot.state, bot.activity, bot.pid) = std::tuple("stopped", "no monitor runs it", 0);
    }
    return bots;
  }

  std::optional<std::int64_t> take(const std::string& api, const std::string& name,
                                   const std::string& worker) override {
    std::optional<std::int64_t> token;
    tables_.write(api, [&] {
      // From the clock, so that a bot that is forgotten and enrolled again repeats none of its tokens.
      const Instant now = tables_->now();
      const std::int64_t next =
          std::max<std::int64_t>(tables_->integer("SELECT max(token) FROM bots WHERE api = ?1", {api}) + 1,
                                 now.time_since_epoch().count());
      Rows row = tables_->query(R"(
          UPDATE bots SET worker = ?3, token = ?4
          WHERE api = ?1 AND name = ?2
            AND NOT EXISTS (SELECT 1 FROM workers WHERE id = bots.worker AND id <> ?3 AND expires > ?5)
          RETURNING token)",
                                {api, name, worker, next, now});
      token = row.next() ? std::optional(next) : std::nullopt;
    });
    return token;
  }

  void release(const std::string& api, const std::string& name, const std::string& worker) override {
    tables_.write(api, [&] {
      tables_->run("UPDATE bots SET worker = '' WHERE api = ?1 AND name = ?2 AND worker = ?3",
                   {api, name, worker});
    });
  }

  // It is frequent and changes one row, so it keeps no other worker waiting.
  void tell(const BotRecord& bot) override {
    const auto save = [&] {
      tables_->run(
          R"(
          UPDATE bots SET state = ?4, activity = ?5, pid = ?6, restarts = ?7, since = ?8
          WHERE api = ?1 AND name = ?2 AND worker = ?3)",
          {bot.api, bot.name, bot.worker, bot.state, bot.activity, bot.pid, bot.restarts, bot.since});
    };
    tables_->transact(save, bot.worker);
  }

  bool order(const std::string& api, const std::string& name, Orders orders) override {
    return changes("UPDATE bots SET orders = ?3 WHERE api = ?1 AND name = ?2 RETURNING 1",
                   {api, name, orders});
  }

  bool ask_to_run(const std::string& api, const std::string& name) override {
    return changes("UPDATE bots SET runs_asked = runs_asked + 1 WHERE api = ?1 AND name = ?2 RETURNING 1",
                   {api, name});
  }

  Pulse pulse(const std::string& api, const std::string& name, std::int64_t token) override {
    const Instant now = tables_->now();
    Rows row = tables_->query(R"(
        SELECT orders, runs_asked, last_segment, bytes, (SELECT sum(version) FROM snapshots WHERE api = ?1),
               held_until, day, sent
        FROM bots JOIN workers ON workers.id = bots.worker
                  LEFT JOIN journals ON journals.api = bots.api
                  LEFT JOIN paces ON paces.api = bots.api
        WHERE bots.api = ?1 AND name = ?2 AND token = ?3 AND expires > ?4)",
                              {api, name, token, now});
    if (!row.next()) return {};
    return {.held = true,
            .orders = static_cast<Orders>(row.integer(0)),
            .runs_asked = row.integer(1),
            .last_segment = row.count(2),
            .journal_bytes = row.count(3),
            .snapshots = row.integer(4),
            .hold = hold_left(row.instant(5), now),
            .sent_today = row.integer(6) == day_number(now) ? row.integer(7) : 0};
  }

  Turns take_turns(const std::string& api, const TurnsWanted& wanted) override {
    Turns turns;
    tables_.write(api, [&] {
      const Instant now = tables_->now();
      Instant first = now;
      std::int64_t sent = 0;
      for (Rows row =
               tables_->query("SELECT next_turn, held_until, day, sent FROM paces WHERE api = ?1", {api});
           row.next();) {
        if (row.instant(0) - now <= longest_hold + longest_queue * wanted.gap) first = row.instant(0);
        first = std::max(first, now + hold_left(row.instant(1), now));
        sent = row.integer(2) == day_number(now) ? row.integer(3) : 0;
      }
      const std::int64_t left = wanted.daily_quota ? *wanted.daily_quota - sent : wanted.count;
      turns = {std::clamp<std::int64_t>(left, 0, wanted.count), first - now};
      if (turns.count == 0) return;
      tables_->run(R"(
          INSERT INTO paces (api, next_turn, day, sent) VALUES (?1, ?2, ?3, ?4)
          ON CONFLICT (api) DO UPDATE SET next_turn = ?2, day = ?3, sent = ?4)",
                   {api, first + turns.count * wanted.gap, day_number(now), sent + turns.count});
    });
    return turns;
  }

  void hold(const std::string& api, Duration duration) override {
    tables_.write(api, [&] {
      const Instant now = tables_->now();
      const Instant earlier{Duration(tables_->integer("SELECT held_until FROM paces WHERE api = ?1", {api}))};
      tables_->run(
          "INSERT INTO paces (api, held_until) VALUES (?1, ?2) ON CONFLICT (api) DO UPDATE SET held_until = "
          "?2",
          {api, now + std::clamp(duration, hold_left(earlier, now), longest_hold)});
    });
  }

 private:
  // A worker may have taken it since it was read, under another lock.
  void forget_unless_held(const BotRecord& bot) {
    tables_->run(R"(
        DELETE FROM bots
        WHERE api = ?1 AND name = ?2 AND worker NOT IN (SELECT id FROM workers WHERE expires > ?3))",
                 {bot.api, bot.name, tables_->now()});
  }

  void forget(const std::string& worker) {
    tables_->run("DELETE FROM workers WHERE id = ?1", {worker});
    tables_->run("UPDATE bots SET worker = '' WHERE worker = ?1", {worker});
  }

  bool changes(std::string_view sql, const Database::Values& values) {
    bool changed = false;
    tables_.transact([&] { changed = tables_->query(sql, values).next(); });
    return changed;
  }

  Tables& tables_;
};

}  // namespace

std::unique_ptr<Fleet> make_sql_fleet(Tables& tables) {
  return std::make_unique<SqlFleet>(tables);
}

}  // namespace unrest
