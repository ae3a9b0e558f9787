#pragma once

#include <exception>
#include <limits>
#include <string>
#include <string_view>

namespace unrest {

struct UnusualYaml : std::exception {};

inline void require_ordinary(bool is_so) {
  if (!is_so) throw UnusualYaml();
}

// Reads the keys and scalars of ordinary YAML, and throws UnusualYaml at anything else. The text has no tab
// and ends in a line break. A scalar goes on over the lines that are indented more than its `parent`.
class YamlCursor {
 public:
  static constexpr int past_the_end = -1;
  static constexpr int one_line = std::numeric_limits<int>::max();

  explicit YamlCursor(std::string_view text) : text_(text) {}

  // Moves to the first content.
  void start();
  // If only a comment is left of the line, moves to the next content.
  bool leaves_line();

  std::size_t offset() const { return at_; }
  int column() const { return at_ < text_.size() ? static_cast<int>(at_ - line_) : past_the_end; }
  char peek() const { return text_[at_]; }
  bool is_at_dash() const;
  bool is_at_key() const { return key_length() > 0; }

  // These two also pass the spaces that follow.
  bool take(char wanted);
  std::string take_key();

  std::string take_word();  // unquoted, inside [ ]
  std::string take_plain(int parent);
  std::string take_quoted(int parent);
  std::string take_block(int parent);  // and moves to the next content

 private:
  // The next line that is not blank.
  struct Line {
    std::size_t start;
    std::size_t content;
    std::size_t breaks_before;

    int indent() const { return static_cast<int>(content - start); }
  };

  std::string_view rest_of_line() const;
  std::size_t key_length() const;
  Line line_from(std::size_t start) const;
  void move_to(const Line& line);
  void move_to_content(std::size_t start);
  void fold_into(std::string& text, const Line& line);
  std::string_view take_plain_line();
  void take_escape(std::string& text, int parent);
  void skip_spaces();

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t line_ = 0;  // where the line of `at_` starts
};

}  // namespace unrest
