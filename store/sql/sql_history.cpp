#include <cmath>

#include "core/text/text.hpp"
#include "store/records.hpp"
#include "store/sql/parts.hpp"

namespace unrest {
namespace {

constexpr double millionths = 1e6;

// Says whether the period is new. The one of all time has no span.
bool add_period(Tables& tables, const std::string& api, Duration span, Period period) {
  const Instant start =
      span == Duration::zero() ? Instant() : period.start - period.start.time_since_epoch() % span;
  bool is_new = true;
  for (Rows row = tables->query("SELECT counts FROM periods WHERE api = ?1 AND span = ?2 AND start = ?3",
                                {api, span, start});
       row.next(); is_new = false)
    period.flux += tables.intact(decode_flux(row.text(0)));
  tables->run(R"(
      INSERT INTO periods (api, span, start, counts) VALUES (?1, ?2, ?3, ?4)
      ON CONFLICT (api, span, start) DO UPDATE SET counts = ?4)",
              {api, span, start, encode_flux(period.flux)});
  return is_new;
}

void add_cell(Tables& tables, const std::string& api, const Cell& cell) {
  tables->run(R"(
      INSERT INTO cells (api, operation, strategy, validity, status, latency, size, inputs,
                         tests, failures, new_coverage, new_faults, novelties)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)
      ON CONFLICT (api, operation, strategy, validity, status, latency, size, inputs) DO UPDATE
      SET tests = cells.tests + ?9, failures = cells.failures + ?10, new_coverage = cells.new_coverage + ?11,
          new_faults = cells.new_faults + ?12, novelties = cells.novelties + ?13)",
              {api, cell.operation, cell.strategy, cell.validity, cell.status, cell.latency, cell.size,
               cell.inputs, cell.tests, cell.failures, cell.new_coverage, cell.new_faults, cell.novelties});
}

void trim_cells(Tables& tables, const std::string& api) {
  tables->run(R"(
      DELETE FROM cells
      WHERE api = ?1 AND tests <= (SELECT tests FROM cells WHERE api = ?1 ORDER BY tests DESC LIMIT 1 OFFSET ?2))",
              {api, tables.bounds.cells});
}

void set_feature(Cell& cell, Feature feature, const Rows& row, int column) {
  switch (feature) {
    case Feature::operation: cell.operation = row.text(column); break;
    case Feature::strategy: cell.strategy = row.text(column); break;
    case Feature::validity: cell.validity = row.small(column); break;
    case Feature::status: cell.status = row.small(column); break;
    case Feature::latency: cell.latency = row.small(column); break;
    case Feature::size: cell.size = row.small(column); break;
    case Feature::inputs: cell.inputs = row.small(column); break;
  }
}

class SqlHistory final : public History {
 public:
  explicit SqlHistory(Tables& tables) : tables_(tables) {}

  Flux total(const std::string& api) override {
    const std::vector<Period> all_time = periods(api, Duration::zero(), Instant());
    return all_time.empty() ? Flux() : all_time.front().flux;
  }

  std::vector<Period> periods(const std::string& api, Duration span, Instant since) override {
    std::vector<Period> periods;
    Rows row = tables_->query(
        "SELECT start, counts FROM periods WHERE api = ?1 AND span = ?2 AND start >= ?3 ORDER BY start",
        {api, span, since});
    while (row.next()) periods.push_back({row.instant(0), tables_.intact(decode_flux(row.text(1)))});
    return periods;
  }

  std::vector<Cell> cells(const std::string& api, const std::vector<Feature>& features) override {
    std::string columns = "api";
    for (const Feature feature : features)
      (columns += ", ") += feature_names.at(static_cast<std::size_t>(feature));
    Rows row = tables_->query(
        "SELECT sum(tests), sum(failures), sum(new_coverage), sum(new_faults), sum(novelties), " + columns +
            " FROM cells WHERE api = ?1 GROUP BY " + columns + " ORDER BY " + columns,
        {api});
    std::vector<Cell> cells;
    while (row.next()) {
      Cell& cell = cells.emplace_back(Cell{.tests = row.count(0),
                                           .failures = row.count(1),
                                           .new_coverage = row.count(2),
                                           .new_faults = row.count(3),
                                           .novelties = row.count(4)});
      int column = 5;
      for (const Feature feature : features) set_feature(cell, feature, row, ++column);
    }
    return cells;
  }

  void add_event(const std::string& api, const Event& event) override {
    tables_.write(api, [&] {
      // Not twice, if its writer could not learn whether the first commit had succeeded.
      tables_->run(R"(
          INSERT INTO events (api, kind, subject, time, what, text, millionths) SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7
          WHERE NOT EXISTS (SELECT 1 FROM (SELECT * FROM events WHERE api = ?1 AND kind = ?2 AND subject = ?3
                                           ORDER BY number DESC LIMIT 1) AS latest
                            WHERE time = ?4 AND what = ?5 AND text = ?6 AND millionths = ?7))",
                   {api, event.kind, event.subject, event.time, event.what, event.text,
                    std::llround(event.value * millionths)});
      // Those without a subject, as the points of the coverage chart, have only their kind's bound.
      const std::int64_t kept = event.subject.empty() ? tables_.bounds.events : tables_.bounds.subject_events;
      tables_->run(R"(
          DELETE FROM events
          WHERE api = ?1 AND kind = ?2 AND subject = ?3
            AND number <= (SELECT number FROM events WHERE api = ?1 AND kind = ?2 AND subject = ?3
                           ORDER BY number DESC LIMIT 1 OFFSET ?4))",
                   {api, event.kind, event.subject, kept});
      tables_->run(R"(
          DELETE FROM events
          WHERE api = ?1 AND kind = ?2
            AND number <= (SELECT number FROM events WHERE api = ?1 AND kind = ?2 ORDER BY number DESC LIMIT 1 OFFSET ?3))",
                   {api, event.kind, tables_.bounds.events});
    });
  }

  std::vector<Event> events(const std::string& api, const std::string& kind, const std::string& subject,
                            std::int64_t limit) override {
    const std::string select =
        "SELECT time, subject, what, text, millionths FROM events WHERE api = ?1 AND kind = ?2";
    const std::string order = " ORDER BY number DESC LIMIT ?3";
    Rows row = subject.empty()
                   ? tables_->query(select + order, {api, kind, limit})
                   : tables_->query(select + " AND subject = ?4" + order, {api, kind, limit, subject});
    std::vector<Event> events;
    while (row.next()) {
      events.push_back({row.instant(0), kind, row.text(1), row.text(2), row.text(3),
                        static_cast<double>(row.integer(4)) / millionths});
    }
    return events;
  }

 private:
  Tables& tables_;
};

}  // namespace

std::unique_ptr<History> make_sql_history(Tables& tables) {
  return std::make_unique<SqlHistory>(tables);
}

void add_history(Tables& tables, const Batch& batch) {
  for (const Cell& cell : batch.cells) add_cell(tables, batch.api, cell);
  for (const Period& period : batch.periods) {
    add_period(tables, batch.api, Duration::zero(), period);
    for (const auto& [span, kept] : resolutions) {
      if (!add_period(tables, batch.api, span, period)) continue;
      tables->run(R"(
          DELETE FROM periods
          WHERE api = ?1 AND span = ?2
            AND start <= (SELECT start FROM periods WHERE api = ?1 AND span = ?2 ORDER BY start DESC LIMIT 1 OFFSET ?3))",
                  {batch.api, span, kept});
      // It takes a sort, so it is done seldom.
      if (span != resolutions.front().span) trim_cells(tables, batch.api);
    }
  }
}

}  // namespace unrest
