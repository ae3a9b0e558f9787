#include <fmt/format.h>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "specs/document/code_units.hpp"
#include "specs/document/json_path.hpp"

namespace unrest {
namespace {

// Parsing and selecting both recurse through filters and parentheses.
constexpr std::size_t max_filter_depth = 32;
constexpr std::int64_t max_path_index = (std::int64_t{1} << 53) - 1;  // as in the standard

class JsonPathParser {
 public:
  explicit JsonPathParser(std::string_view text) : text_(text) {}

  JsonPath parse() {
    if (!next_is("$")) fail("it must start with $", "write it like $.paths['/pets'].get");
    JsonPath path = parse_path();
    if (next_is("~"))
      fail("selecting keys with ~ is not standard JSONPath", "copy the value, then remove the old one");
    if (at_ < text_.size()) fail("expected . or [", quote_names);
    return path;
  }

 private:
  using Filter = JsonPath::Filter;
  using Selector = JsonPath::Segment::Selector;

  static constexpr const char* quote_names = "write a name that holds other characters like ['a name']";
  // Longer signs come before those that they start with. JavaScript's are common in overlays.
  static constexpr std::pair<std::string_view, Filter::Kind> comparisons[] = {
      {"===", Filter::Kind::equal},        {"!==", Filter::Kind::not_equal},
      {"==", Filter::Kind::equal},         {"!=", Filter::Kind::not_equal},
      {"<=", Filter::Kind::less_or_equal}, {">=", Filter::Kind::greater_or_equal},
      {"<", Filter::Kind::less},           {">", Filter::Kind::greater}};

  // Skips any space first.
  bool next_is(std::string_view part) {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return text_.substr(at_).starts_with(part);
  }

  bool accept(std::string_view part) {
    if (!next_is(part)) return false;
    at_ += part.size();
    return true;
  }

  std::string_view take_while(bool (*belongs)(char)) {
    const std::size_t start = at_;
    while (at_ < text_.size() && belongs(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  JsonPath parse_path() {
    JsonPath path{.relative = text_[at_++] == '@'};
    while (next_is(".") || next_is("[")) {
      JsonPath::Segment segment{.descends = accept("..")};
      if (!segment.descends) accept(".");
      if (accept("[")) {
        segment.selectors = parse_selectors();
      } else if (accept("*")) {
        segment.selectors.emplace_back(JsonPath::Wildcard{});
      } else {
        segment.selectors.emplace_back(parse_bare_name());
      }
      path.segments.push_back(std::move(segment));
    }
    return path;
  }

  std::string parse_bare_name() {
    const std::string_view name = take_while(
        [](char c) { return is_alphanumeric(c) || has(std::string_view("_-$/{}"), c) || (c & 0x80) != 0; });
    if (name.empty()) fail("expected a name or * after the dot", quote_names);
    return std::string(name);
  }

  std::vector<Selector> parse_selectors() {
    std::vector<Selector> selectors;
    do {
      selectors.push_back(parse_selector());
    } while (accept(","));
    if (!accept("]")) fail_in_filter("expected a comma or ]");
    return selectors;
  }

  Selector parse_selector() {
    if (next_is("'") || next_is("\"")) return parse_string();
    if (accept("*")) return JsonPath::Wildcard{};
    if (accept("?")) return parse_any();
    const std::optional<std::int64_t> index = parse_index();
    if (!accept(":")) {
      if (!index)
        fail("expected a quoted name, an index, a slice, * or a filter", "put a name in quotes: ['/pets']");
      return *index;
    }
    JsonPath::Slice slice{.start = index, .end = parse_index()};
    if (accept(":")) slice.step = parse_index().value_or(1);
    return slice;
  }

  std::optional<std::int64_t> parse_index() {
    const bool negative = accept("-");
    const std::string_view digits = take_while(is_digit);
    if (digits.empty() && !negative) return std::nullopt;
    const auto index = parse_integer(digits);
    if (!index || *index > max_path_index) fail("this is not a valid index", "use a whole number below 2^53");
    return negative ? -*index : *index;
  }

  std::string parse_string() {
    constexpr std::string_view letters = "'\"\\/bfnrt";
    constexpr std::string_view meanings = "'\"\\/\b\f\n\r\t";
    const char quote = text_[at_++];
    std::string value;
    while (at_ < text_.size() && text_[at_] != quote) {
      if (text_[at_] != '\\') {
        value += text_[at_++];
      } else if (const std::size_t length = append_unicode_escape(value, text_.substr(at_))) {
        at_ += length;
      } else {
        if (++at_ == text_.size() || !has(letters, text_[at_]))
          fail("unknown escape", "write a backslash twice");
        value += meanings[letters.find(text_[at_++])];
      }
    }
    if (at_ == text_.size()) fail("a quote is never closed", "add the missing quote");
    ++at_;
    return value;
  }

  Filter parse_any() {
    if (++depth_ > max_filter_depth) {
      fail("filters are nested deeper than the limit of " + counted(max_filter_depth, "level"),
           "simplify it");
    }
    Filter any{.kind = Filter::Kind::any};
    do {
      any.parts.push_back(parse_all());
    } while (accept("||"));
    --depth_;
    return any;
  }

  Filter parse_all() {
    Filter all{.kind = Filter::Kind::all};
    do {
      if (accept("!")) {
        all.parts.push_back({.kind = Filter::Kind::negation});
        all.parts.back().parts.push_back(parse_test());
      } else {
        all.parts.push_back(parse_test());
      }
    } while (accept("&&"));
    return all;
  }

  Filter parse_test() {
    if (accept("(")) {
      Filter inner = parse_any();
      if (!accept(")")) fail_in_filter("expected )");
      return inner;
    }
    Filter test;
    test.operands.push_back(parse_operand());
    for (const auto& [sign, kind] : comparisons) {
      if (!accept(sign)) continue;
      test.kind = kind;
      test.operands.push_back(parse_operand());
      for (const Filter::Operand& operand : test.operands) require_singular(operand.path);
      return test;
    }
    if (test.operands[0].literal) fail_in_filter("expected a comparison after the literal");
    return test;
  }

  Filter::Operand parse_operand() {
    if (next_is("@property") || next_is("@path") || next_is("@parent")) {
      fail("@property, @path and @parent are not standard JSONPath", "select by name instead: ['a', 'b']");
    }
    if (next_is("@") || next_is("$")) return {.path = parse_path()};
    if (next_is("'") || next_is("\"")) return {.literal = Json(parse_string())};
    const std::string_view word =
        take_while([](char c) { return is_alphanumeric(c) || has(std::string_view("_+-."), c); });
    const bool is_call = !word.empty() && next_is("(");
    ParsedJson literal = parse_json(word);
    if (literal.value) return {.literal = std::move(literal.value)};
    at_ = static_cast<std::size_t>(word.data() - text_.data());
    if (is_call)
      fail(fmt::format("functions such as {}() are not supported", shorten(word, 40)), use_operators);
    fail("expected @, $ or a literal", "put text in quotes, as in [?@.in == 'query']");
  }

  void require_singular(const JsonPath& path) const {
    for (const JsonPath::Segment& segment : path.segments) {
      const Selector& first = segment.selectors[0];
      const bool by_name_or_index =
          std::holds_alternative<std::string>(first) || std::holds_alternative<std::int64_t>(first);
      if (segment.descends || segment.selectors.size() > 1 || !by_name_or_index) {
        fail("only a path to a single value can be compared",
             "nest a filter instead: [?@.tags[?@ == 'pets']]");
      }
    }
  }

  static constexpr const char* use_operators = "a filter can use == != < <= > >= && || ! and parentheses";

  [[noreturn]] void fail_in_filter(const char* expectation) {
    if (next_is("=~")) fail("regular expressions are not supported", use_operators);
    if (next_is("(")) fail("method calls are not standard JSONPath", use_operators);
    fail(expectation, use_operators);
  }

  [[noreturn]] void fail(const std::string& message, const char* remedy) const {
    const std::size_t character = count_characters(text_.substr(0, at_)) + 1;
    throw Fatal({"", fmt::format("at character {} of the JSONPath: {}", character, message), remedy});
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

Result<JsonPath> parse_json_path(std::string_view text) {
  // Parsed, a path takes some hundred times the room of its text.
  constexpr std::size_t max_length = 100'000;
  if (text.size() > max_length) {
    return Problem{"", "the JSONPath is longer than the limit of " + counted(max_length, "byte"),
                   "split the action"};
  }
  try {
    return JsonPathParser(text).parse();
  } catch (const Fatal& fatal) {
    return fatal.problem();
  }
}

}  // namespace unrest
