#include <fmt/format.h>

#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "oracle/traffic/recording.hpp"
#include "specs/api/path_template.hpp"
#include "specs/schema/shape.hpp"
#include "specs/wire/request.hpp"

namespace unrest {
namespace {

// The format records no host.
constexpr std::string_view beet_origin = "http://recorded.invalid";

struct BeetRow {
  std::string method, path, status, response, path_values, query, headers, form, body;
};

struct BeetColumn {
  std::string_view name;
  std::string BeetRow::* cell;
  bool required;
};

constexpr BeetColumn beet_columns[] = {
    {"httpMethod", &BeetRow::method, true},           {"path", &BeetRow::path, true},
    {"statusCode", &BeetRow::status, true},           {"responseBody", &BeetRow::response, true},
    {"pathParameters", &BeetRow::path_values, false}, {"queryParameters", &BeetRow::query, false},
    {"headerParameters", &BeetRow::headers, false},   {"formParameters", &BeetRow::form, false},
    {"bodyParameter", &BeetRow::body, false},
};

// Appends the text up to a quote that is not doubled, or that may yet be. Gives how much it read.
std::size_t append_unquoted(std::string& cell, std::string_view text) {
  const std::size_t start = cell.size();
  cell.append(text.substr(0, std::max<std::size_t>(text.find('\n'), 1)));
  char* const first = cell.data() + start;
  const std::size_t size = cell.size() - start;
  std::size_t read = 0;
  std::size_t written = 0;
  for (; read < size; ++read) {
    if (first[read] == '"') {
      if (read + 1 == size || first[read + 1] != '"') break;
      ++read;
    }
    first[written++] = first[read];
  }
  cell.resize(start + written);
  return read;
}

// From after the opening quote. False if the file ends first, or the cell is too large.
bool read_quoted_cell(Recording& recording, std::string& cell) {
  // Short cells would pay for copying a long line.
  for (std::size_t stride = 256; !recording.ahead().empty() && cell.size() <= max_record_size;) {
    recording.advance(append_unquoted(cell, recording.ahead().substr(0, stride)));
    stride = std::min<std::size_t>(stride * 2, 8192);
    if (!recording.skip("\"")) continue;
    if (!recording.skip("\"")) return true;
    cell += '"';
  }
  return false;
}

Result<std::vector<std::string>> read_cells(Recording& recording) {
  const std::size_t line = recording.line();
  std::vector<std::string> cells;
  std::size_t size = 0;
  for (bool more = true; more; more = recording.skip(",")) {
    std::string& cell = cells.emplace_back();
    if (recording.skip("\"") && !read_quoted_cell(recording, cell) && cell.size() <= max_record_size)
      return recording.problem(line, "a quoted cell never ends", "close its quote, or export the file again");
    for (std::string_view text = recording.ahead(); !text.empty() && cell.size() <= max_record_size;
         text = recording.ahead()) {
      const std::size_t end = std::min(text.find_first_of(",\r\n"), text.size());
      cell.append(text.substr(0, end));
      recording.advance(end);
      if (end < text.size()) break;
    }
    size += cell.size() + sizeof(std::string);
    if (size > max_record_size) return recording.too_large(line);
  }
  return cells;
}

// "name=value;name=value;", with form-encoded values.
NamedValues beet_pairs(std::string_view cell) {
  NamedValues pairs;
  for (const std::string& pair : split(cell, ";")) {
    const auto [name, value] = cut(pair, "=");
    if (!name.empty()) pairs.emplace_back(decode_query_text(name), decode_query_text(value));
  }
  return pairs;
}

// The format joins an array with commas, whatever its style on the wire.
std::string beet_query(std::string_view cell, const Operation* operation) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : beet_pairs(cell)) {
    const std::string start = percent_encode(name, "[]") + "=";
    std::string text = percent_encode(value, ",");
    for (std::size_t i = 0; operation != nullptr && has(text, ',') && i < operation->parameters.size(); ++i) {
      const Parameter& parameter = operation->parameters[i];
      if (parameter.in == Location::query && parameter.name == name && parameter.serialization.explode &&
          (Shape::of(parameter.schema).likely_types() & ~type::null) == type::array)
        text = replace_all(text, ",", "&" + start);
    }
    pairs.push_back(start + text);
  }
  return join(pairs, "&");
}

Request beet_request(BeetRow& row, const Operation* operation) {
  const std::string& path = operation != nullptr ? operation->path : row.path;
  const NamedValues given = beet_pairs(row.path_values);
  std::vector<std::string> values;
  for (const std::string& name : path_parameter_names(path)) {
    const auto found = std::ranges::find(given, name, &NamedValue::first);
    values.push_back(found != given.end() ? percent_encode(found->second, ",") : "");
  }
  Request request{row.method, std::string(beet_origin) + fill_path(path, values)};
  if (!row.query.empty()) request.url += "?" + beet_query(row.query, operation);
  for (auto& [name, value] : beet_pairs(row.headers)) request.headers.add(name, std::move(value));
  if (row.body.empty() && row.form.empty()) return request;
  if (request.headers.find("Content-Type") == nullptr)
    request.headers.add("Content-Type",
                        row.body.empty() ? "application/x-www-form-urlencoded" : "application/json");
  request.body = row.body.empty() ? beet_query(row.form, nullptr) : std::move(row.body);
  return request;
}

Record beet_record(BeetRow row, int status, const Router& router) {
  row.method = upper(row.method);
  const Operation* operation = router.find(row.method, row.path);
  Request request = beet_request(row, operation);
  Response response{.status = status, .body = std::move(row.response)};
  if (!response.body.empty()) response.headers.add("Content-Type", "application/json");
  // A path that is no template of the document's may be one filled in.
  Record record =
      operation == nullptr
          ? make_record(router, std::move(request), std::move(response))
          : Record{operation, std::move(request), std::move(response), {}, std::string(beet_origin)};
  if (operation != nullptr)
    record.values = decode_request(*operation, record.request, record.base_url).inputs.values;
  record.has_response_headers = false;
  return record;
}

}  // namespace

std::optional<Problem> read_beet_csv(Recording& recording, const Router& router, const TakeRecord& take) {
  const std::size_t header_line = recording.line();
  const auto header = read_cells(recording);
  if (!header) return header.problem();
  std::vector<std::string BeetRow::*> targets(header->size());
  for (const BeetColumn& column : beet_columns) {
    const auto found = std::ranges::find_if(
        *header, [&](const std::string& name) { return equal_ignoring_case(trim(name), column.name); });
    if (found != header->end()) {
      targets[static_cast<std::size_t>(found - header->begin())] = column.cell;
    } else if (column.required) {
      return recording.problem(header_line,
                               fmt::format("this is neither HAR nor CSV with a column {}", column.name),
                               "give HAR, or CSV with Beet's columns");
    }
  }
  for (recording.skip_space(); !recording.ahead().empty(); recording.skip_space()) {
    const std::size_t line = recording.line();
    auto cells = read_cells(recording);
    if (!cells) return cells.problem();
    if (cells->size() != targets.size()) {
      return recording.problem(
          line,
          fmt::format("the row has {} and the header {}", counted(cells->size(), "cell"), targets.size()),
          "quote each cell that holds a comma, and double the quotes in it");
    }
    BeetRow row;
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (targets[i] != nullptr) row.*targets[i] = std::move((*cells)[i]);
    }
    const std::int64_t status = parse_integer(trim(row.status)).value_or(0);
    if (status < 100 || status > 999) {
      return recording.problem(
          line, fmt::format("the statusCode \"{}\" is no status", printable(shorten(row.status, 20))),
          "write one like 200");
    }
    Record record = beet_record(std::move(row), static_cast<int>(status), router);
    record.line = line;
    take(std::move(record));
  }
  return std::nullopt;
}

}  // namespace unrest
