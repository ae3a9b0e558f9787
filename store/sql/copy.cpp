#include "store/sql/copy.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

// A row may have megabytes.
constexpr std::size_t rows_at_once = 200;

// A column is text, unless # marks it as an integer or * as a blob. With @ it is the order of insertion,
// which the copy numbers for itself.
struct CopiedTable {
  std::string_view name;
  std::string_view key;
  std::string_view rest;
};

constexpr CopiedTable copied_tables[] = {
    {"apis", "api", "#touched"},
    {"targets", "@rowid", "api document base_url writes #tested"},
    {"positions", "api consumer producer", "#position #touched"},
    {"faults", "@rowid",
     "api id check_name severity operations message #count steps #status answer #first_seen #last_seen "
     "trigger_text #tries #repeats #fixed watch fuller_steps"},
    {"totals", "api operation", "#requests #successes #touched"},
    {"ledger", "@rowid", "api id entry #owner"},
    {"lessons", "api topic operation", "lesson #touched"},
    {"oracles", "api operation #status expression", "state kind #support #challenges #touched"},
    {"samples", "@number", "api operation #bytes sample"},
    {"snapshots", "api name", "#version *content"},
    {"journals", "api", "#last_segment #exchanges #bytes"},
    {"segments", "api #number", "producer #first_exchange #exchanges #time #bytes *content"},
    {"periods", "api #span #start", "counts"},
    {"cells", "api operation strategy #validity #status #latency #size #inputs",
     "#tests #failures #new_coverage #new_faults #novelties"},
    {"events", "@number", "api kind subject #time what text #millionths"},
    {"letters", "@number", "api channel alert_key body #posted #next_try #attempts"},
    {"bots", "api name", "kind #orders #runs_asked #token state activity #pid #restarts #since"},
    {"paces", "api", "#next_turn #held_until #day #sent"}};

using Columns = std::vector<std::string>;

std::string names_of(Columns columns) {
  for (std::string& column : columns) column.erase(0, column.find_first_not_of("#*@"));
  return join(columns, ", ");
}

std::string places_for(const Columns& columns) {
  std::vector<std::string> places;
  while (places.size() < columns.size()) places.push_back(fmt::format("?{}", places.size() + 1));
  return join(places, ", ");
}

// The values point into `texts`.
Database::Values values_at(const Rows& row, const Columns& columns, std::vector<std::string>& texts) {
  Database::Values values;
  texts.resize(columns.size());
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const char mark = columns[index].front();
    if (mark == '#' || mark == '@') {
      values.emplace_back(row.integer(static_cast<int>(index)));
    } else {
      texts[index] = row.text(static_cast<int>(index));
      values.push_back(mark == '*' ? SqlValue(Blob{texts[index]}) : SqlValue(texts[index]));
    }
  }
  return values;
}

std::uint64_t copy_table(const CopiedTable& table, Database& from, Database& to) {
  const Columns key = split(table.key, " ");
  const Columns columns = split(fmt::format("{} {}", table.key, table.rest), " ");
  const std::ptrdiff_t skipped = table.key.starts_with('@') ? 1 : 0;
  const Columns written(columns.begin() + skipped, columns.end());
  const std::string insert =
      fmt::format("INSERT INTO {} ({}) VALUES ({})", table.name, names_of(written), places_for(written));
  const std::string later = fmt::format("WHERE ({}) > ({})", names_of(key), places_for(key));

  std::uint64_t copied = 0;
  std::vector<std::string> texts;
  Database::Values last_key;
  for (std::uint64_t asked = 0; copied == asked; asked += rows_at_once) {
    Rows row = from.query(fmt::format("SELECT {} FROM {} {} ORDER BY {} LIMIT {}", names_of(columns),
                                      table.name, copied == 0 ? "" : later, names_of(key), rows_at_once),
                          last_key);
    for (; row.next(); ++copied) {
      const Database::Values values = values_at(row, columns, texts);
      to.run(insert, Database::Values(values.begin() + skipped, values.end()));
      last_key.assign(values.begin(), values.begin() + std::ssize(key));
    }
    to.integer("SELECT 1");  // sends what `run` has put off
  }
  return copied;
}

}  // namespace

std::uint64_t copy_tables(Database& from, Database& to) {
  std::uint64_t copied = 0;
  to.transact([&] {
    if (to.query("SELECT api FROM apis UNION ALL SELECT api FROM bots UNION ALL SELECT api FROM ledger")
            .next())
      throw Fatal({to.name(), "this store is not empty", "copy into a new file, database or schema"});
    from.read_at_once([&] {
      for (const CopiedTable& table : copied_tables) copied += copy_table(table, from, to);
    });
  });
  return copied;
}

}  // namespace unrest
