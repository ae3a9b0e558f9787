#include "specs/document/yaml_indentation.hpp"

#include "core/text/text.hpp"
#include "specs/document/quick_yaml.hpp"
#include "specs/document/source_builder.hpp"
#include "specs/document/yaml_reader.hpp"

namespace unrest {
namespace {

constexpr std::string_view no_break_space = "\u00a0";
constexpr std::size_t usual_tab_widths[] = {2, 4, 8};

// Removes the first line from `text` and returns it, with its line end.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

// Replaces the no-break spaces that stand where YAML needs a space: in the indentation, after a list's
// dash, and after a key's colon.
std::string with_plain_spaces(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    const std::size_t indentation = std::min(line.find_first_not_of(" \t-\u00a0"), line.size());
    result += replace_all(line.substr(0, indentation), no_break_space, " ");
    line.remove_prefix(indentation);
    const std::size_t colon = line.find(":\u00a0");
    if (colon < line.find(": ")) {
      result.append(line.substr(0, colon)).append(": ");
      line.remove_prefix(colon + 1 + no_break_space.size());
    }
    result += line;
  }
  return result;
}

std::string with_tabs_expanded(std::string_view text, std::size_t width) {
  std::string result;
  while (!text.empty() && result.size() <= max_document_bytes) {
    const std::string_view line = take_line(text);
    const std::size_t indentation = std::min(line.find_first_not_of(" \t"), line.size());
    std::size_t column = 0;
    for (const char c : line.substr(0, indentation)) column += c == '\t' ? width - column % width : 1;
    result.append(column, ' ').append(line.substr(indentation));
  }
  return result;
}

bool have_same_structure(const Source& left, const Source& right) {
  return std::ranges::equal(left.marks, right.marks, {}, &SourceMark::pointer_hash,
                            &SourceMark::pointer_hash);
}

// The first tab in a line's indentation.
std::size_t find_indenting_tab(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t start = text.size() - rest.size();
    const std::string_view line = take_line(rest);
    const std::size_t first = line.find_first_not_of(' ');
    if (first != std::string_view::npos && line[first] == '\t') return start + first;
  }
  return std::string_view::npos;
}

// Tabs have a clear meaning when every width that can be read at all gives the same structure.
Result<Source> read_with_tabs(const std::string& name, std::string_view text, Reading reading) {
  if (std::optional<Source> ordinary = read_ordinary_yaml(name, text, reading)) return *std::move(ordinary);
  Result<Source> as_written = read_yaml_text(name, text, reading);
  const std::size_t tab = as_written ? std::string_view::npos : find_indenting_tab(text);
  if (tab == std::string_view::npos) return as_written;

  const std::string where = place_in_text(name, text, tab);
  std::optional<Source> agreed;
  for (const std::size_t width : usual_tab_widths) {
    const std::string expanded = with_tabs_expanded(text, width);
    if (expanded.size() > max_document_bytes) return as_written;
    Result<Source> attempt = read_yaml_text(name, expanded, reading);
    if (!attempt) continue;
    if (!agreed) {
      agreed = *std::move(attempt);
    } else if (!have_same_structure(*agreed, *attempt)) {
      return Problem{where, "tabs are used as indentation, and the meaning depends on their width",
                     "indent with spaces"};
    }
  }
  if (!agreed) {
    // A tab inside a block of text is allowed, and then the fault lies elsewhere.
    const bool tab_at_fault = as_written.problem().where.starts_with(where.substr(0, where.rfind(':') + 1));
    if (!tab_at_fault) return as_written;
    return Problem{where, "tabs are used as indentation, and no tab width makes the file valid YAML",
                   "indent with spaces"};
  }
  agreed->problems.push_back(
      {where, "tabs are used as indentation, which YAML forbids", "indent with spaces"});
  return std::move(*agreed);
}

}  // namespace

Result<Source> read_yaml_however_indented(const std::string& name, std::string_view text, Reading reading) {
  Result<Source> as_written = read_with_tabs(name, text, reading);
  if (!contains(text, no_break_space)) return as_written;
  const std::string mended_text = with_plain_spaces(text);
  if (mended_text == text) return as_written;

  // To YAML a no-break space is a letter, so a file indented with them may well be read, wrongly.
  Result<Source> mended = read_with_tabs(name, mended_text, reading);
  if (as_written && (!mended || have_same_structure(*as_written, *mended))) return as_written;
  if (mended) {
    const auto first = static_cast<std::size_t>(std::ranges::mismatch(text, mended_text).in1 - text.begin());
    mended->problems.push_back({place_in_text(name, text, first), "no-break spaces were read as spaces",
                                "replace them with spaces"});
  }
  return mended;
}

}  // namespace unrest
