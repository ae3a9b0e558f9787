#include "specs/document/quick_yaml.hpp"

#include "core/text/text.hpp"
#include "specs/document/source_builder.hpp"
#include "specs/document/yaml_cursor.hpp"

namespace unrest {
namespace {

// The structure of a document. Each `read_` leaves the cursor at the next line that has content.
class QuickYaml {
 public:
  QuickYaml(const std::string& name, std::string_view text, Reading reading)
      : cursor_(text), builder_(name, text, reading) {}

  Source read() {
    cursor_.start();
    require_ordinary(cursor_.column() == 0);
    read_mapping();
    require_ordinary(cursor_.column() == YamlCursor::past_the_end);
    return builder_.take();
  }

 private:
  void open(Json container) {
    builder_.move_to(cursor_.offset());
    builder_.open(std::move(container));
  }

  void read_node(int parent) {
    if (cursor_.is_at_dash()) return read_sequence();
    if (cursor_.is_at_key()) return read_mapping();
    read_inline(parent);
  }

  void read_mapping() {
    open(Json::object());
    for (const int column = cursor_.column(); cursor_.column() == column;) {
      builder_.move_to(cursor_.offset());
      builder_.key(cursor_.take_key());
      if (!cursor_.leaves_line()) {
        read_inline(column);
      } else if (cursor_.column() > column || (cursor_.column() == column && cursor_.is_at_dash())) {
        read_node(column);
      } else {
        builder_.scalar(Json());
      }
      require_ordinary(cursor_.column() <= column);
    }
    builder_.attach(builder_.close());
  }

  void read_sequence() {
    open(Json::array());
    for (const int column = cursor_.column(); cursor_.column() == column && cursor_.is_at_dash();) {
      cursor_.take('-');
      require_ordinary(!cursor_.leaves_line() || cursor_.column() > column);
      read_node(column);
      require_ordinary(cursor_.column() <= column);
    }
    builder_.attach(builder_.close());
  }

  void read_inline(int parent) {
    builder_.move_to(cursor_.offset());
    switch (cursor_.peek()) {
      case '|':
      case '>': return builder_.scalar(cursor_.take_block(parent));
      case '"':
      case '\'': builder_.scalar(cursor_.take_quoted(parent)); break;
      case '[': read_list(); break;
      case '{':
        require_ordinary(cursor_.take('{') && cursor_.take('}'));
        builder_.require_room_for(1);
        builder_.scalar(Json::object());
        break;
      default: builder_.scalar(builder_.unquoted(cursor_.take_plain(parent)));
    }
    require_ordinary(cursor_.leaves_line());
  }

  // Of scalars, on one line.
  void read_list() {
    open(Json::array());
    cursor_.take('[');
    for (bool first = true; !cursor_.take(']'); first = false) {
      require_ordinary(first || cursor_.take(','));
      builder_.move_to(cursor_.offset());
      const bool quoted = cursor_.peek() == '"' || cursor_.peek() == '\'';
      builder_.scalar(quoted ? Json(cursor_.take_quoted(YamlCursor::one_line))
                             : builder_.unquoted(cursor_.take_word()));
    }
    builder_.attach(builder_.close());
  }

  YamlCursor cursor_;
  SourceBuilder builder_;
};

}  // namespace

std::optional<Source> read_ordinary_yaml(const std::string& name, std::string_view text, Reading reading) {
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\n'; };
  if (std::ranges::any_of(text, is_control)) return std::nullopt;
  if (!text.ends_with('\n')) return read_ordinary_yaml(name, std::string(text) + '\n', reading);
  try {
    return QuickYaml(name, text, reading).read();
  } catch (const UnusualYaml&) {
    return std::nullopt;
  } catch (const Fatal&) {
    return std::nullopt;
  }
}

}  // namespace unrest
