#include <fmt/format.h>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "oracle/invariants/oracle_file.hpp"

namespace unrest {
namespace {

bool needs_yaml_escape(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c <= 0xa0) || c == 0x2028 || c == 0x2029 || c == 0xfeff || c == 0xfffe ||
         c == 0xffff;
}

std::string yaml_quoted(std::string_view text) {
  std::string escaped;
  bool plain = true;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at).value_or(0xfffd);
    if (needs_yaml_escape(character)) {
      plain = false;
      escaped += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character));
      continue;
    }
    if (character == '"' || character == '\\') escaped += '\\';
    append_character(escaped, character);
  }
  return plain ? "'" + replace_all(text, "'", "''") + "'" : '"' + escaped + '"';
}

bool needs_no_escapes(std::string_view text) {
  return yaml_quoted(text).starts_with('\'');
}

// Outside braces.
std::string yaml_scalar(const std::string& text) {
  const bool plain = !text.empty() && (is_letter(text.front()) || text.front() == '(') &&
                     trim(text) == text && !contains_any(text, {": ", " #"}) && !text.ends_with(':') &&
                     needs_no_escapes(text);
  return plain ? text : yaml_quoted(text);
}

std::uint64_t rounded_count(std::uint64_t count) {
  std::uint64_t unit = 1;
  while (count / unit >= 10) unit *= 10;
  const std::uint64_t digit = count / unit;
  return unit * (digit >= 5 ? 5 : std::min<std::uint64_t>(digit, 2));
}

std::string mined_entry(const Oracle& oracle) {
  std::string text = fmt::format("{{{}: {}", name_of(oracle.state), yaml_quoted(oracle.expression));
  const bool is_word = std::ranges::all_of(oracle.kind, [](char c) { return is_letter(c) || c == '_'; });
  if (!oracle.kind.empty()) text += ", kind: " + (is_word ? oracle.kind : yaml_quoted(oracle.kind));
  if (oracle.support > 0) text += fmt::format(", support: {}", rounded_count(oracle.support));
  if (oracle.challenges > 0) text += fmt::format(", challenges: {}", rounded_count(oracle.challenges));
  return text + "}";
}

class OracleFileWriter {
 public:
  explicit OracleFileWriter(const OracleFile& file) : file_(file), above_(file.above), beside_(file.beside) {}

  std::string write() && {
    add_lines(0, file_.head);
    text_ += fmt::format("format: {}\noracles:\n", oracle_file_format);
    const Oracle* last = nullptr;
    for (const Oracle* oracle : in_order()) {
      const bool same_operation = last != nullptr && last->operation == oracle->operation;
      if (!same_operation) {
        if (last != nullptr) end_operation(last->operation);
        text_ += last != nullptr ? "\n" : "";
        add_line(operation_indent, {oracle->operation, OracleFile::of_operation, ""},
                 yaml_scalar(oracle->operation) + ":");
      }
      if (!same_operation || last->status != oracle->status)
        add_line(status_indent, {oracle->operation, oracle->status, ""}, status_text(*oracle) + ":");
      add_entry(*oracle);
      last = oracle;
    }
    if (last != nullptr) end_operation(last->operation);
    for (const OracleFile::Comments* left : {&above_, &beside_}) {
      for (const auto& [key, comments] : *left) add_lines(0, comments);
    }
    add_lines(0, file_.tail);
    return std::move(text_);
  }

 private:
  static constexpr std::size_t operation_indent = 2, status_indent = 4, entry_indent = 6, block_indent = 8;

  // A person's own stay in their order. No state decides a place, so a verdict changes one line.
  std::vector<const Oracle*> in_order() const {
    std::vector<const Oracle*> oracles;
    oracles.reserve(file_.oracles.size());
    for (const Oracle& oracle : file_.oracles) oracles.push_back(&oracle);
    std::ranges::stable_sort(oracles, {}, [](const Oracle* oracle) {
      const auto [method, path] = cut(oracle->operation, " ");
      return std::tuple(path, method, oracle->status,
                        oracle->kind.empty() ? std::string_view() : oracle->expression);
    });
    return oracles;
  }

  void add_lines(std::size_t indent, const std::vector<std::string>& lines) {
    for (const std::string& line : lines) text_ += std::string(indent, ' ') + line + "\n";
  }

  void add_line(std::size_t indent, const OracleKey& key, std::string line) {
    if (const auto comments = above_.extract(key)) add_lines(indent, comments.mapped());
    if (const auto comments = beside_.extract(key)) line += "  " + join(comments.mapped(), "  ");
    add_lines(indent, {line});
  }

  void add_entry(const Oracle& oracle) {
    if (!is_hand_written(oracle)) return add_line(entry_indent, key_of(oracle), "- " + mined_entry(oracle));
    const std::vector<std::string> lines = split(oracle.expression, "\n");
    const bool block = lines.size() > 1 && std::ranges::all_of(lines, needs_no_escapes);
    add_line(entry_indent, key_of(oracle), block ? "- |-" : "- " + yaml_scalar(oracle.expression));
    if (block) add_lines(block_indent, lines);
  }

  // Comments outlive the oracles that they were about.
  void end_operation(const std::string& operation) {
    for (OracleFile::Comments* left : {&above_, &beside_}) {
      auto at = left->lower_bound({operation, OracleFile::of_operation, ""});
      for (; at != left->end() && std::get<0>(at->first) == operation; at = left->erase(at))
        add_lines(entry_indent, at->second);
    }
  }

  const OracleFile& file_;
  OracleFile::Comments above_;  // those not yet written
  OracleFile::Comments beside_;
  std::string text_;
};

}  // namespace

std::string write_oracle_file(const OracleFile& file) {
  return OracleFileWriter(file).write();
}

}  // namespace unrest
