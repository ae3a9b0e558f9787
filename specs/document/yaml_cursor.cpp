#include "specs/document/yaml_cursor.hpp"

#include <charconv>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace unrest {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::size_t longest_quick_key = 1000;  // YAML allows 1,024

bool is_yaml_quote(char c) {
  return c == '"' || c == '\'';
}

// Whether the library would take just this for a scalar, and leave it as it is.
bool is_plainly_plain(std::string_view text) {
  constexpr std::string_view indicators = ",[]{}#&*!|>'\"%@`?:";
  return !text.empty() && !has(indicators, text.front()) && text != "-" && !text.starts_with("- ") &&
         !text.starts_with("\u00a0") && !text.ends_with("\u00a0");
}

}  // namespace

void YamlCursor::start() {
  move_to_content(text_.starts_with("---\n") ? 4 : 0);
}

bool YamlCursor::leaves_line() {
  skip_spaces();
  if (peek() != '\n' && (peek() != '#' || text_[at_ - 1] != ' ')) return false;
  move_to_content(text_.find('\n', at_) + 1);
  return true;
}

bool YamlCursor::is_at_dash() const {
  return peek() == '-' && (text_[at_ + 1] == ' ' || text_[at_ + 1] == '\n');
}

bool YamlCursor::take(char wanted) {
  skip_spaces();
  if (peek() != wanted) return false;
  ++at_;
  skip_spaces();
  return true;
}

std::string YamlCursor::take_key() {
  const std::size_t end = at_ + key_length();
  require_ordinary(end > at_ && end - at_ < longest_quick_key);
  std::string key;
  if (is_yaml_quote(peek())) {
    key = take_quoted(one_line);
  } else {
    key = text_.substr(at_, end - at_);
    require_ordinary(is_plainly_plain(key) && !key.ends_with(' ') && key != "<<");
    at_ = end;
  }
  require_ordinary(at_ == end && take(':'));
  return key;
}

std::string YamlCursor::take_word() {
  const std::string_view word = trim(text_.substr(at_, text_.find_first_of(",[]{}:#?\n", at_) - at_));
  require_ordinary(is_plainly_plain(word));
  at_ += word.size();
  return std::string(word);
}

std::string YamlCursor::take_plain(int parent) {
  std::string text(take_plain_line());
  require_ordinary(is_plainly_plain(text));
  while (peek() == '\n') {
    const Line next = line_from(at_ + 1);
    if (next.indent() <= parent || next.content == text_.size() || text_[next.content] == '#') break;
    fold_into(text, next);
    text += take_plain_line();
  }
  require_ordinary(is_plainly_plain(text));
  return text;
}

std::string YamlCursor::take_quoted(int parent) {
  const char quote = text_[at_++];
  std::string text;
  for (;;) {
    const std::size_t start = at_;
    while (peek() != quote && peek() != '\n' && (peek() != '\\' || quote != '"')) ++at_;
    const std::string_view piece = text_.substr(start, at_ - start);
    text += peek() == '\n' ? piece.substr(0, piece.find_last_not_of(' ') + 1) : piece;
    const char stop = text_[at_++];
    if (stop == '\\') {
      take_escape(text, parent);
    } else if (stop == '\n') {
      const Line next = line_from(at_);
      require_ordinary(next.indent() > parent && next.content < text_.size());
      fold_into(text, next);
    } else if (quote == '\'' && peek() == '\'') {
      text += text_[at_++];
    } else {
      return text;
    }
  }
}

std::string YamlCursor::take_block(int parent) {
  const std::string_view header = rest_of_line();
  require_ordinary(header.size() == 1 || header.substr(1) == "-");
  at_ += header.size() + 1;
  const Line first = line_from(at_);
  require_ordinary(first.indent() > parent && first.content < text_.size());
  const auto indent = static_cast<std::size_t>(first.indent());
  std::string text;
  std::size_t breaks = 0;
  bool folds_on = false;
  for (; at_ < text_.size(); ++breaks) {
    const std::string_view line = rest_of_line();
    const std::size_t content = line.find_first_not_of(' ');
    if (content < indent) break;
    at_ += line.size() + 1;
    if (content == nowhere) {
      require_ordinary(line.size() <= indent);
      continue;
    }
    const bool folds = header.front() == '>' && content == indent;
    const bool joins = std::exchange(folds_on, folds) && folds;
    text += joins && breaks == 1 ? " " : std::string(breaks - (joins ? 1 : 0), '\n');
    text += line.substr(indent);
    breaks = 0;
  }
  // There, the last line break may be none of the file's own.
  require_ordinary(at_ < text_.size() || header.size() > 1);
  move_to_content(at_);
  return header.size() == 1 ? text + '\n' : text;
}

std::string_view YamlCursor::rest_of_line() const {
  return text_.substr(at_, text_.find('\n', at_) - at_);
}

// Up to its colon. It is 0 where no key stands.
std::size_t YamlCursor::key_length() const {
  const std::string_view line = rest_of_line();
  const bool quoted = is_yaml_quote(line.front());
  for (std::size_t at = quoted ? line.find(line.front(), 1) : 1; at < line.size(); ++at) {
    if (line[at] == ':' && (at + 1 == line.size() || line[at + 1] == ' ')) return at;
    if (line[at] == '#' && line[at - 1] == ' ') break;
    if (quoted && line[at] != line.front()) break;
  }
  return 0;
}

YamlCursor::Line YamlCursor::line_from(std::size_t start) const {
  for (std::size_t breaks = 0;; ++breaks) {
    const std::size_t content = std::min(text_.find_first_not_of(' ', start), text_.size());
    if (content == text_.size() || text_[content] != '\n') return {start, content, breaks};
    start = content + 1;
  }
}

void YamlCursor::move_to(const Line& line) {
  line_ = line.start;
  at_ = line.content;
}

void YamlCursor::move_to_content(std::size_t start) {
  move_to(line_from(start));
  while (at_ < text_.size() && peek() == '#') move_to(line_from(text_.find('\n', at_) + 1));
  require_ordinary(column() != 0 || !is_one_of(text_.substr(at_, 3), {"---", "..."}));
}

void YamlCursor::fold_into(std::string& text, const Line& line) {
  text += line.breaks_before == 0 ? " " : std::string(line.breaks_before, '\n');
  move_to(line);
}

std::string_view YamlCursor::take_plain_line() {
  const std::string_view line = cut(rest_of_line(), " #").first;
  const std::string_view text = trim(line);
  require_ordinary(!contains(text, ": ") && !text.ends_with(':'));
  at_ += line.size();
  return text;
}

void YamlCursor::take_escape(std::string& text, int parent) {
  constexpr std::string_view escapes = "ntr\"\\/ ";
  constexpr std::string_view meanings = "\n\t\r\"\\/ ";
  const char escape = text_[at_++];
  if (escape == '\n') {
    const Line next = line_from(at_);
    require_ordinary(next.indent() > parent && next.breaks_before == 0 && next.content < text_.size());
    return move_to(next);
  }
  if (has(escapes, escape)) return text.push_back(meanings[escapes.find(escape)]);
  const std::string_view digits = text_.substr(at_, escape == 'U' ? 8 : 4);
  unsigned character = 0;
  const char* stop = std::from_chars(digits.data(), digits.data() + digits.size(), character, 16).ptr;
  const bool is_character = character < 0xd800 || (character > 0xdfff && character <= 0x10ffff);
  require_ordinary((escape == 'u' || escape == 'U') && stop == digits.data() + digits.size() && is_character);
  append_character(text, character);
  at_ += digits.size();
}

void YamlCursor::skip_spaces() {
  while (peek() == ' ') ++at_;
}

}  // namespace unrest
