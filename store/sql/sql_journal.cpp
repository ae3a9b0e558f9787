#include "store/segment_codec.hpp"
#include "store/sql/parts.hpp"

namespace unrest {
namespace {

// What a row and its indexes take besides its content. At a low rate that is most of it.
constexpr std::size_t segment_overhead = 200;
// So that one transaction stays short.
constexpr std::int64_t most_trimmed_at_once = 2000;

class SqlJournal final : public Journal {
 public:
  explicit SqlJournal(Tables& tables) : tables_(tables) {}

  void append(const std::string& api, const std::vector<Exchange>& exchanges) override {
    if (exchanges.empty()) return;
    const Exchange& first = exchanges.front();
    const std::string content = encode_segment(exchanges);
    const std::size_t bytes = content.size() + segment_overhead;
    tables_.write(api, [&] {
      if (tables_->integer(
              "SELECT count(*) FROM segments WHERE api = ?1 AND producer = ?2 AND first_exchange = ?3",
              {api, first.producer, first.number}) > 0)
        return;
      tables_->run(R"(
          INSERT INTO journals (api, last_segment, exchanges, bytes) VALUES (?1, 1, ?2, ?3)
          ON CONFLICT (api) DO UPDATE
          SET last_segment = journals.last_segment + 1, exchanges = journals.exchanges + ?2, bytes = journals.bytes + ?3)",
                   {api, exchanges.size(), bytes});
      tables_->run(R"(
          INSERT INTO segments (api, number, producer, first_exchange, exchanges, time, bytes, content)
          VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8))",
                   {api, extent(api).last, first.producer, first.number, exchanges.size(),
                    exchanges.back().time, bytes, Blob{content}});
    });
  }

  std::vector<Segment> read(const std::string& api, std::uint64_t after, std::int64_t limit) override {
    std::vector<Segment> segments;
    Rows row = tables_->query(
        "SELECT number, content FROM segments WHERE api = ?1 AND number > ?2 ORDER BY number LIMIT ?3",
        {api, after, limit});
    while (row.next()) segments.push_back({row.count(0), tables_.intact(decode_segment(row.text(1)))});
    return segments;
  }

  JournalExtent extent(const std::string& api) override {
    Rows row = tables_->query("SELECT last_segment, exchanges, bytes FROM journals WHERE api = ?1", {api});
    return row.next() ? JournalExtent{row.count(0), row.count(1), row.count(2)} : JournalExtent{};
  }

  std::uint64_t position(const std::string& api, const std::string& consumer) override {
    return static_cast<std::uint64_t>(
        tables_->integer("SELECT position FROM positions WHERE api = ?1 AND consumer = ?2 AND producer = ?3",
                         {api, consumer, name}));
  }

  std::uint64_t rewind(const std::string& api, std::uint64_t end, std::uint64_t exchanges) override {
    Rows row = tables_->query(
        "SELECT number, exchanges FROM segments WHERE api = ?1 AND number <= ?2 ORDER BY number DESC LIMIT "
        "?3",
        {api, end, exchanges});
    std::uint64_t start = end;
    for (std::uint64_t passed = 0; passed < exchanges && row.next(); passed += row.count(1))
      start = row.count(0) - 1;
    return start;
  }

  void trim(const std::string& api, std::uint64_t last, Instant oldest, std::uint64_t most_bytes) override {
    while (trim_some(api, last, oldest, most_bytes) == most_trimmed_at_once) continue;
  }

 private:
  std::int64_t trim_some(const std::string& api, std::uint64_t last, Instant oldest,
                         std::uint64_t most_bytes) {
    std::int64_t dropped = 0;
    tables_.write(api, [&] {
      std::uint64_t bytes = extent(api).bytes;
      std::uint64_t end = 0;
      dropped = 0;
      for (Rows row = tables_->query("SELECT number, time, bytes FROM segments WHERE api = ?1 AND number <= "
                                     "?2 ORDER BY number LIMIT ?3",
                                     {api, last, most_trimmed_at_once});
           row.next() && (row.instant(1) < oldest || bytes > most_bytes); ++dropped) {
        end = row.count(0);
        bytes -= row.count(2);
      }
      if (dropped == 0) return;
      tables_->run("DELETE FROM segments WHERE api = ?1 AND number <= ?2", {api, end});
      tables_->run("UPDATE journals SET bytes = ?2 WHERE api = ?1", {api, bytes});
    });
    return dropped;
  }

  Tables& tables_;
};

}  // namespace

std::unique_ptr<Journal> make_sql_journal(Tables& tables) {
  return std::make_unique<SqlJournal>(tables);
}

}  // namespace unrest
