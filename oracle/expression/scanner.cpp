#include "oracle/expression/scanner.hpp"

#include <charconv>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace unrest::expression {
namespace {

// Longest first. Some are here only so that the parser can say what to write in their place.
constexpr std::string_view symbols[] = {"===", "!==", "==", "!=", "<=", ">=", "&&", "||", "=>", "<>",
                                        "<",   ">",   "!",  "+",  "-",  "*",  "/",  "%",  "?",  ":",
                                        ".",   ",",   "(",  ")",  "[",  "]",  "=",  "&",  "|"};

constexpr std::string_view escape_letters = "abfnrtv\\'\"`?/";
constexpr std::string_view escape_meanings = "\a\b\f\n\r\t\v\\'\"`?/";

bool is_name_part(char c) {
  return is_alphanumeric(c) || c == '_';
}

template <class Number>
bool read_whole(std::string_view digits, Number& number, int base) {
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return error == std::errc() && end == digits.data() + digits.size();
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  Token next() {
    while (has(std::string_view(" \t\r\n"), peek())) ++at_;
    Token token{.begin = at_};
    if (at_ == text_.size()) return token;
    const bool raw = (peek() == 'r' || peek() == 'R') && is_quote(peek(1));
    if (raw || is_quote(peek())) {
      token.kind = Token::Kind::literal;
      token.value = read_string(raw);
    } else if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)) && !follows_value())) {
      token.kind = Token::Kind::literal;
      token.value = read_number();
    } else if (is_name_part(peek())) {
      token.kind = Token::Kind::name;
      skip(is_name_part);
    } else {
      token.kind = Token::Kind::symbol;
      read_symbol();
    }
    token.text = text_.substr(token.begin, at_ - token.begin);
    return token;
  }

 private:
  static bool is_quote(char c) { return c == '"' || c == '\''; }
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool follows_value() const { return at_ > 0 && (is_name_part(text_[at_ - 1]) || text_[at_ - 1] == ']'); }

  void skip(bool (*fits)(char)) {
    while (fits(peek())) ++at_;
  }

  void read_symbol() {
    const std::string_view rest = text_.substr(at_);
    const auto* symbol =
        std::ranges::find_if(symbols, [&](std::string_view known) { return rest.starts_with(known); });
    if (symbol == std::end(symbols)) {
      throw Mistake(at_, "\"" + std::string(first_characters(rest, 1)) + "\" means nothing here",
                    R"(put text in straight quotes, and write an unusual field's name as x["name"])");
    }
    at_ += symbol->size();
  }

  Json read_number() {
    const std::size_t begin = at_;
    const bool hex = peek() == '0' && peek(1) == 'x';
    skip(hex ? is_alphanumeric : is_digit);
    if (peek() == '.' && is_digit(peek(1))) {
      ++at_;
      skip(is_digit);
    }
    const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) at_ += 1 + sign;
    skip(is_name_part);
    const std::string_view digits = text_.substr(begin, at_ - begin);
    if (std::uint64_t whole = 0; read_whole(digits.substr(hex ? 2 : 0), whole, hex ? 16 : 10)) return whole;
    if (const auto number = parse_number(digits)) return *number;
    throw Mistake(begin, std::string(digits) + " is not a number",
                  R"(write it like 12, 0.5 or 1e6, or a field's name as x["name"])");
  }

  std::string read_string(bool raw) {
    const std::size_t begin = at_;
    at_ += raw ? 1 : 0;
    const char quote = text_[at_++];
    std::string value;
    while (peek() != quote) {
      if (at_ >= text_.size() || peek() == '\n')
        throw Mistake(begin, "the string does not end", std::string("close it with ") + quote);
      if (peek() == '\\' && !raw) {
        append_character(value, read_escape());
      } else {
        value += text_[at_++];
      }
    }
    ++at_;
    return value;
  }

  char32_t read_escape() {
    if (const std::size_t index = escape_letters.find(peek(1)); index != std::string_view::npos) {
      at_ += 2;
      return static_cast<char32_t>(escape_meanings[index]);
    }
    const std::size_t begin = at_;
    std::uint32_t code = read_code();
    // As JSON writes a character beyond the first 65,536.
    if (code >> 10 == 0x36 && peek() == '\\' && peek(1) == 'u') {
      const std::uint32_t low = read_code();
      if (low >> 10 == 0x37) code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
    }
    if (code > 0x10ffff || code >> 11 == 0x1b)
      throw Mistake(begin, "the escape names no character", R"(write it like \u00e9 or \U0001f600)");
    return code;
  }

  std::uint32_t read_code() {
    const std::size_t letter = std::string_view("xuU").find(peek(1));
    const std::size_t width = letter == std::string_view::npos ? 0 : std::size_t{2} << letter;
    std::uint32_t code = 0;
    if (at_ + 2 + width > text_.size() || !read_whole(text_.substr(at_ + 2, width), code, 16)) {
      throw Mistake(at_, std::string(first_characters(text_.substr(at_), 2)) + " is not an escape",
                    R"(double the backslash, or write a raw string such as r"\d+")");
    }
    at_ += 2 + width;
    return code;
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Token> scan(std::string_view text) {
  Scanner scanner(text);
  std::vector<Token> tokens;
  while (tokens.empty() || tokens.back().kind != Token::Kind::end) tokens.push_back(scanner.next());
  return tokens;
}

bool is_name(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_name_part);
}

}  // namespace unrest::expression
