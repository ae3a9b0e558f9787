#include "specs/document/json_reader.hpp"

#include "core/text/text.hpp"
#include "specs/document/code_units.hpp"
#include "specs/document/source_builder.hpp"

namespace unrest {
namespace {

// The JSON library gives no positions and forgives nothing, so a document has a scanner of its own.
class JsonScanner {
 public:
  JsonScanner(const std::string& name, std::string_view text, Reading reading)
      : name_(name), text_(text), builder_(name, text, reading) {}

  Source read() {
    read_value();
    if (peek() != end_of_text) {
      may_be_yaml_ = next_is("#") || next_is(":") || next_is("---") || next_is("...");
      fail(at_, "more text follows the end of the JSON value",
           "remove it, or look before it for a closing bracket too many");
    }
    return builder_.take();
  }

  bool may_be_yaml() const { return may_be_yaml_; }

 private:
  static constexpr char end_of_text = '\0';  // decoded text holds none

  bool next_is(std::string_view part) const { return text_.substr(at_).starts_with(part); }

  // The next character that is neither space nor comment.
  char peek() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == ' ' || c == '\n' || c == '\t') {
        ++at_;
      } else if (next_is("\u00a0")) {
        at_ += 2;
      } else if (next_is("//")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (next_is("/*")) {
        const std::size_t end = text_.find("*/", at_ + 2);
        if (end == std::string_view::npos) fail(at_, "this comment is never closed", "end it with */");
        at_ = end + 2;
      } else {
        return c;
      }
    }
    return end_of_text;
  }

  bool accept(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }

  void read_value() {
    const char first = peek();
    builder_.move_to(at_);
    if (first == '{' || first == '[') {
      read_container(first == '{');
    } else {
      builder_.scalar(first == '"' ? Json(read_string()) : read_literal());
    }
  }

  void read_container(bool is_object) {
    const char closer = is_object ? '}' : ']';
    builder_.open(is_object ? Json::object() : Json::array());
    ++at_;
    while (!accept(closer)) {
      if (is_object) read_key();
      read_value();
      if (!accept(',') && peek() != closer) {
        may_be_yaml_ = next_is("#");
        expected(std::string("a comma or ") + closer, "add it, or write a quote inside a string as \\\"");
      }
    }
    builder_.attach(builder_.close());
  }

  void read_key() {
    if (peek() != '"') {
      may_be_yaml_ = starts_yaml_node();
      expected("a key in double quotes", "write it like \"name\": value");
    }
    builder_.move_to(at_);
    builder_.key(read_string());
    if (!accept(':')) expected("a colon after the key", "write it like \"name\": value");
  }

  Json read_literal() {
    const std::string_view word = text_.substr(at_, text_.find_first_of(" \t\n,]}/\xc2", at_) - at_);
    const bool is_number = word.find_first_not_of("0123456789+-.eE") == std::string_view::npos &&
                           std::ranges::any_of(word, is_digit);
    if (!is_number && !is_one_of(word, {"true", "false", "null"})) {
      may_be_yaml_ = starts_yaml_node();
      expected("a value", "put text in double quotes, and remove any comma too many");
    }
    at_ += word.size();
    return builder_.unquoted(std::string(word));
  }

  std::string read_string() {
    const std::size_t start = at_++;
    std::string value;
    while (true) {
      const std::size_t from = at_;
      while (at_ < text_.size() && text_[at_] != '"' && text_[at_] != '\\') ++at_;
      value += text_.substr(from, at_ - from);
      if (at_ == text_.size()) fail(start, "this string is never closed", "check that the file is complete");
      if (text_[at_] == '"') break;
      read_escape(value);
    }
    // A line break is text only if the string then ends where a string can.
    const bool spans_lines = contains(text_.substr(start, at_++ - start), "\n");
    if (spans_lines && !has(std::string_view(",]}"), peek())) {
      fail(start, "this string is not closed on its line", "add the missing quote");
    }
    return value;
  }

  void read_escape(std::string& value) {
    constexpr std::string_view letters = "\"\\/bfnrt'";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t'";
    const std::size_t letter = at_ + 1 < text_.size() ? letters.find(text_[at_ + 1]) : std::string_view::npos;
    if (letter != std::string_view::npos) {
      value += meanings[letter];
      at_ += 2;
    } else if (const std::size_t length = append_unicode_escape(value, text_.substr(at_))) {
      at_ += length;
    } else {
      // Nearly always a pattern such as "\d+".
      builder_.move_to(at_++);
      builder_.forgive("this backslash starts no JSON escape", "write it twice");
      value += '\\';
    }
  }

  bool starts_yaml_node() const {
    return at_ < text_.size() &&
           (is_alphanumeric(text_[at_]) || has(std::string_view("'#&*!$_/~<"), text_[at_]));
  }

  [[noreturn]] void expected(const std::string& what, const std::string& remedy) const {
    if (at_ == text_.size()) fail(at_, "the JSON ends too early", "check that the file is complete");
    if (next_is("“") || next_is("”")) fail(at_, "JSON does not allow curly quotes", "replace them with \"");
    fail(at_, "invalid JSON: expected " + what, remedy);
  }

  [[noreturn]] void fail(std::size_t offset, const std::string& message, const std::string& remedy) const {
    throw Fatal({place_in_text(name_, text_, offset), message, remedy});
  }

  std::string_view name_;
  std::string_view text_;
  SourceBuilder builder_;
  std::size_t at_ = 0;
  bool may_be_yaml_ = false;
};

}  // namespace

bool looks_like_json(std::string_view text) {
  text = trim(text);
  return text.starts_with('{') || text.starts_with('[') || text.starts_with("//") || text.starts_with("/*");
}

JsonAttempt read_json_text(const std::string& name, std::string_view text, Reading reading) {
  JsonScanner scanner(name, text, reading);
  try {
    return {.source = scanner.read()};
  } catch (const Fatal& fatal) {
    return {.source = fatal.problem(), .may_be_yaml = scanner.may_be_yaml()};
  }
}

}  // namespace unrest
