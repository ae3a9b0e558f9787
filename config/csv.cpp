#include "config/csv.hpp"

#include <map>
#include <optional>

#include <fmt/format.h>

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "specs/document/saved_text.hpp"
#include "specs/document/source_builder.hpp"

namespace unrest {
namespace {

constexpr std::size_t max_csv_bytes = 32 << 20;
constexpr std::size_t max_csv_values = 1'000'000;
constexpr std::size_t max_csv_columns = 16'384;  // as in a spreadsheet; any further ones are not read
// The separator and the header are found in so many rows.
constexpr std::size_t sampled_rows = 50;
constexpr char no_separator = '\n';

using CsvRow = std::vector<std::string>;

std::string without_padding(std::string_view cell) {
  constexpr std::string_view no_break_space = "\u00a0";
  cell = trim(cell);
  while (cell.starts_with(no_break_space)) cell = trim(cell.substr(no_break_space.size()));
  while (cell.ends_with(no_break_space)) cell = trim(cell.substr(0, cell.size() - no_break_space.size()));
  // How exports keep a spreadsheet from turning 007 into 7.
  if (cell.size() > 2 && cell.starts_with("=\"") && cell.ends_with('"'))
    cell = cell.substr(2, cell.size() - 3);
  return std::string(cell);
}

class CsvRows {
 public:
  CsvRows(std::string_view text, std::size_t start, char separator)
      : text_(text), at_(start), separator_(separator) {}

  // The next row that is not blank, without the empty cells at its end. Empty at the end of the text.
  CsvRow next() {
    CsvRow row;
    while (row.empty() && at_ < text_.size()) {
      do {
        std::string cell = read_cell();
        if (row.size() < max_csv_columns) row.push_back(std::move(cell));
      } while (at_ < text_.size() && text_[at_++] != '\n');
      if (row.size() > 1) ++split_rows_;
      while (!row.empty() && row.back().empty()) row.pop_back();
    }
    return row;
  }

  std::vector<CsvRow> sample() {
    std::vector<CsvRow> rows;
    for (CsvRow row = next(); !row.empty() && rows.size() < sampled_rows; row = next())
      rows.push_back(std::move(row));
    return rows;
  }

  void skip(std::size_t rows) {
    while (rows-- > 0) next();
  }

  // Of those read so far, blank ones included.
  std::size_t split_rows() const { return split_rows_; }
  std::optional<std::size_t> unclosed_quote() const { return unclosed_quote_; }

 private:
  std::string read_cell() {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    std::string cell = text_.substr(at_).starts_with('"') ? read_quoted() : "";
    while (at_ < text_.size() && text_[at_] != separator_ && text_[at_] != '\n') cell += text_[at_++];
    return without_padding(cell);
  }

  std::string read_quoted() {
    const std::size_t opening = at_++;
    std::string cell;
    while (at_ < text_.size()) {
      const char c = text_[at_++];
      if (c == '"' && !text_.substr(at_).starts_with('"')) return cell;
      if (c == '"') ++at_;
      cell += c;
    }
    unclosed_quote_ = opening;
    return cell;
  }

  std::string_view text_;
  std::size_t at_;
  char separator_;
  std::size_t split_rows_ = 0;
  std::optional<std::size_t> unclosed_quote_;
};

// The number of columns that most cells are in rows of, which titles and notes do not change.
std::size_t table_width(const std::vector<CsvRow>& rows) {
  std::map<std::size_t, std::size_t, std::greater<>> cells_by_width;
  for (const CsvRow& row : rows) cells_by_width[row.size()] += row.size();
  const auto most =
      std::ranges::max_element(cells_by_width, {}, [](const auto& entry) { return entry.second; });
  return most == cells_by_width.end() ? 0 : most->first;
}

// The one that splits the most rows. A comma is last, since other files hold commas in their cells.
char likeliest_separator(std::string_view text) {
  char best = no_separator;
  std::size_t most_split = 0;
  for (const char separator : {'\t', ';', ',', '|'}) {
    CsvRows rows(text, 0, separator);
    rows.skip(sampled_rows);
    if (rows.split_rows() <= most_split) continue;
    most_split = rows.split_rows();
    best = separator;
  }
  return best;
}

std::optional<std::size_t> find_column(const CsvRow& row, const std::string& name) {
  const bool ascii = std::ranges::none_of(name, [](char c) { return (c & 0x80) != 0; });
  const std::string plain = ascii ? plain_name(name) : "";
  auto found = std::ranges::find(row, name);
  if (found == row.end()) {
    found = std::ranges::find_if(row, [&](const std::string& cell) {
      return plain.empty() ? equal_ignoring_case(cell, name) : plain_name(cell) == plain;
    });
  }
  if (name.empty() || found == row.end()) return std::nullopt;
  return static_cast<std::size_t>(found - row.begin());
}

// The widest row that names the column, down to the first that is as wide as the table; otherwise that
// one. In a table of one column a title is just as wide, so there any row may name it.
std::size_t find_header_row(const std::vector<CsvRow>& rows, const std::string& name) {
  const std::size_t width = table_width(rows);
  std::size_t first_full = 0;
  while (rows[first_full].size() < width) ++first_full;
  std::optional<std::size_t> naming;
  for (std::size_t row = 0; row < (width > 1 ? first_full + 1 : rows.size()); ++row) {
    if (find_column(rows[row], name) && (!naming || rows[row].size() > rows[*naming].size())) naming = row;
  }
  return naming.value_or(first_full);
}

// An id, a number or an address, as a bare list starts with.
bool cannot_be_heading(std::string_view cell) {
  return is_digit(cell[0]) || has(cell, '@') || std::ranges::count_if(cell, is_digit) > 2;
}

// A label and nothing but sums. In a table of one column, "total" is a value like any other.
bool is_total_row(const CsvRow& row) {
  const auto is_sum = [](const std::string& cell) { return std::ranges::none_of(cell, is_letter); };
  return row.size() > 1 && is_one_of(plain_name(row[0]), {"total", "totals", "grandtotal", "sum"}) &&
         std::all_of(row.begin() + 1, row.end(), is_sum);
}

struct CsvLayout {
  std::size_t start = 0;  // after any "sep=" line
  char separator = no_separator;
  std::size_t rows_above = 0;  // the header
  CsvRow header;
};

CsvLayout find_layout(std::string_view text, const std::string& column) {
  CsvLayout layout;
  const std::string_view first_line = cut(text, "\n").first;
  const std::string declaration = lower(replace_all(first_line.substr(0, 7), "\"", ""));
  const bool declared = declaration.size() > 4 && declaration.starts_with("sep=");
  layout.start = declared ? first_line.size() : 0;
  layout.separator = declared ? declaration[4] : likeliest_separator(text);
  const std::vector<CsvRow> rows = CsvRows(text, layout.start, layout.separator).sample();
  if (rows.empty()) return layout;
  layout.rows_above = find_header_row(rows, column);
  layout.header = rows[layout.rows_above];
  // Under a header that nothing separates, the comma of "1,5" is part of the value.
  CsvRows top(text, layout.start, layout.separator);
  top.skip(layout.rows_above + 1);
  if (!declared && top.split_rows() == 0) layout.separator = no_separator;
  return layout;
}

Result<std::vector<std::string>> read_cells(const std::string& path, std::string_view text,
                                            const CsvLayout& layout, std::size_t column, bool has_header) {
  CsvRows rows(text, layout.start, layout.separator);
  rows.skip(layout.rows_above);
  std::vector<std::string> cells;
  for (CsvRow following = rows.next(); !following.empty();) {
    CsvRow row = std::exchange(following, rows.next());
    if (following.empty() && is_total_row(row)) break;
    // Files that were joined repeat their header.
    if (column >= row.size() || row[column].empty() || (has_header && row == layout.header)) continue;
    if (cells.size() == max_csv_values) {
      return Problem{path, "the column holds more than the limit of " + counted(max_csv_values, "value"),
                     "use a sample"};
    }
    cells.push_back(std::move(row[column]));
  }
  if (const auto quote = rows.unclosed_quote()) {
    return Problem{place_in_text(path, text, *quote), "this quote is never closed",
                   "close it, and write a quote inside a cell twice"};
  }
  if (cells.empty()) return Problem{path, "the column holds no values", "add some below its header"};
  return cells;
}

}  // namespace

Result<std::vector<std::string>> read_csv_column(const std::string& path, std::string_view bytes,
                                                 const CsvColumn& column) {
  if (bytes.size() > max_csv_bytes) {
    return Problem{path, fmt::format("the file is larger than the limit of {} MiB", max_csv_bytes >> 20),
                   "use a sample"};
  }
  const Result<SavedText> saved = decode_saved_text(path, bytes);
  if (!saved) return saved.problem();
  const CsvLayout layout = find_layout(saved->text, column.name);
  const CsvRow& header = layout.header;
  if (header.empty()) return Problem{path, "the file is empty", "add a header, and values below it"};
  if (const auto named = find_column(header, column.name))
    return read_cells(path, saved->text, layout, *named, true);
  if (column.required) {
    return Problem{path, fmt::format("there is no column \"{}\"", printable(shorten(column.name, 80))),
                   printable(suggest_name(column.name, header))};
  }
  const auto first = std::ranges::find_if_not(header, &std::string::empty);
  return read_cells(path, saved->text, layout, static_cast<std::size_t>(first - header.begin()),
                    !cannot_be_heading(*first));
}

}  // namespace unrest
