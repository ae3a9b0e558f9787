#include "core/json/quick_parser.hpp"

#include <array>
#include <charconv>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace unrest {
namespace {

// The bytes that stand for themselves in a string, and need no check.
constexpr std::array<bool, 256> is_plain_in_string = [] {
  std::array<bool, 256> plain{};
  for (std::size_t byte = ' '; byte < 0x80; ++byte) plain.at(byte) = byte != '"' && byte != '\\';
  return plain;
}();

// Each method gives false where it gives up.
class QuickParser {
 public:
  explicit QuickParser(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  bool read_whole(Json& value) {
    if (!read_value(value, 0)) return false;
    skip_space();
    return at_ == end_;
  }

 private:
  char next() const { return at_ != end_ ? *at_ : '\0'; }
  std::string_view rest() const { return {at_, end_}; }

  void skip_space() {
    while (at_ != end_ && (*at_ == ' ' || *at_ == '\n' || *at_ == '\r' || *at_ == '\t')) ++at_;
  }

  bool take(char c) {
    skip_space();
    if (next() != c) return false;
    ++at_;
    return true;
  }

  bool take_word(std::string_view word) {
    if (!rest().starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  bool take_digits() {
    const char* const start = at_;
    while (is_digit(next())) ++at_;
    return at_ != start;
  }

  bool read_value(Json& value, std::size_t depth) {
    if (take('"')) {
      value = Json::string_t();
      return read_string(value.get_ref<Json::string_t&>());
    }
    if (take('{')) return depth < max_json_depth && read_object(value, depth + 1);
    if (take('[')) return depth < max_json_depth && read_array(value, depth + 1);
    if (take_word("null")) return true;
    if (next() != 't' && next() != 'f') return read_number(value);
    value = next() == 't';
    return take_word("true") || take_word("false");
  }

  bool read_object(Json& value, std::size_t depth) {
    value = Json::object_t();
    auto& members = value.get_ref<Json::object_t&>();
    if (take('}')) return true;
    for (bool more = true; more; more = take(',')) {
      std::string name;
      if (!take('"') || !read_string(name) || !take(':')) return false;
      const auto [member, is_new] = members.try_emplace(std::move(name));
      if (!is_new || !read_value(member->second, depth)) return false;
    }
    return take('}');
  }

  bool read_array(Json& value, std::size_t depth) {
    value = Json::array_t();
    auto& elements = value.get_ref<Json::array_t&>();
    if (take(']')) return true;
    for (bool more = true; more; more = take(',')) {
      if (!read_value(elements.emplace_back(), depth)) return false;
    }
    return take(']');
  }

  bool read_string(std::string& text) {
    for (;;) {
      const char* const start = at_;
      while (at_ != end_ && is_plain_in_string[static_cast<unsigned char>(*at_)]) ++at_;
      text.append(start, static_cast<std::size_t>(at_ - start));
      if (take_word("\"")) return true;
      if (!(take_word("\\") ? read_escape(text) : read_beyond_ascii(text))) return false;
    }
  }

  bool read_beyond_ascii(std::string& text) {
    const char* const start = at_;
    while (static_cast<unsigned char>(next()) >= 0x80) ++at_;
    text.append(start, at_);
    return at_ != start && is_utf8({start, at_});
  }

  bool read_escape(std::string& text) {
    if (take_word("u")) return read_code_point(text);
    const std::size_t which = std::string_view("\"\\/bfnrt").find(next());
    if (which == std::string_view::npos) return false;
    text += std::string_view("\"\\/\b\f\n\r\t")[which];
    ++at_;
    return true;
  }

  bool read_code_unit(std::uint32_t& unit) {
    constexpr std::size_t digits = 4;
    if (rest().size() < digits || std::from_chars(at_, at_ + digits, unit, 16).ptr != at_ + digits)
      return false;
    at_ += digits;
    return true;
  }

  bool read_code_point(std::string& text) {
    std::uint32_t point = 0;
    if (!read_code_unit(point) || point >> 10 == 0xdc00 >> 10) return false;
    if (point >> 10 == 0xd800 >> 10) {
      std::uint32_t low = 0;
      if (!take_word("\\u") || !read_code_unit(low) || low >> 10 != 0xdc00 >> 10) return false;
      point = 0x10000 + ((point & 0x3ff) << 10) + (low & 0x3ff);
    }
    append_character(text, point);
    return true;
  }

  template <class Number>
  bool convert(const char* start, Json& value) const {
    Number number{};
    if (std::from_chars(start, at_, number).ec != std::errc()) return false;
    value = number;
    return true;
  }

  bool read_number(Json& value) {
    const char* const start = at_;
    const bool negative = take_word("-");
    if (!take_word("0") && !take_digits()) return false;
    const char* const whole_end = at_;
    if (take_word(".") && !take_digits()) return false;
    if (take_word("e") || take_word("E")) {
      if (next() == '+' || next() == '-') ++at_;
      if (!take_digits()) return false;
    }
    if (at_ != whole_end) return convert<double>(start, value);
    return negative ? convert<std::int64_t>(start, value) : convert<std::uint64_t>(start, value);
  }

  const char* at_;
  const char* end_;
};

}  // namespace

std::optional<Json> parse_ordinary_json(std::string_view text) {
  std::optional<Json> value(std::in_place);
  if (!QuickParser(text).read_whole(*value)) value.reset();
  return value;
}

}  // namespace unrest
