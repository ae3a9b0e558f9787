#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "generator/values/lexicon.hpp"
#include "generator/values/shapes.hpp"

namespace unrest {
namespace lexicon {
namespace {

constexpr std::size_t max_prose_characters = 8'000;
constexpr std::size_t max_prose_values = 20;
constexpr std::size_t max_value_bytes = 60;
constexpr std::size_t max_value_words = 3;

using Values = std::vector<std::string>;

constexpr std::pair<std::string_view, std::string_view> quotation_marks[] = {
    {"`", "`"}, {"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"<code>", "</code>"}, {"&quot;", "&quot;"},
};

// What announces values that may stand without quotes.
constexpr std::string_view list_cues[] = {
    "one of",    "any of",      "either ",     "values:",    "values are", "values include", "value is",
    "options:",  "options are", "e.g.",        "eg.",        "eg:",        "for example",    "example:",
    "examples:", "such as",     "defaults to", "default is", "default:",
};

constexpr std::string_view prose_words =
    "the an this that these those it its they them you your if when to of in on for with by is are be not as "
    "and or "
    "etc following below other others more some two three several see using";

struct Quotation {
  std::string_view inside;
  std::size_t size = 0;  // with its marks
};

// The one that `text` starts with. A closing mark before a letter is an apostrophe.
std::optional<Quotation> quotation_opening(std::string_view text) {
  for (const auto& [open, close] : quotation_marks) {
    if (!text.starts_with(open)) continue;
    const std::size_t end = text.find(close, open.size());
    if (end == std::string_view::npos) continue;
    const std::size_t size = end + close.size();
    if (open == "'" && size < text.size() && is_alphanumeric(text[size])) continue;
    return Quotation{text.substr(open.size(), end - open.size()), size};
  }
  return std::nullopt;
}

void add_value(Values& values, std::string_view value) {
  if (const auto inner = quotation_opening(value); inner && inner->size == value.size())
    value = inner->inside;
  const bool is_short = value.size() <= max_value_bytes && split(value, " ").size() <= max_value_words;
  const bool is_placeholder = contains_any(value, {"<", "{"});
  if (is_short && !is_placeholder && !value.empty() && trim(value) == value &&
      values.size() < max_prose_values) {
    add_once(values, std::string(value));
  }
}

// An item of a list, bare of emphasis and of the punctuation that follows it.
std::string_view bare_item(std::string_view item) {
  item = trim(item);
  while (item.starts_with('*')) item.remove_prefix(1);
  return item.substr(0, item.find_last_not_of("*.,:;") + 1);
}

bool could_be_value(std::string_view word) {
  return std::ranges::any_of(word, is_alphanumeric) && !lists_word(prose_words, lower(word)) &&
         !contains_any(word, {" ", "`", "\"", "'", "“", "‘", "<", "&quot;"});
}

// "2024-01-31", "en_US" or "EUR", as against a word of the sentence.
bool stands_out(std::string_view word) {
  return std::ranges::any_of(word.substr(1),
                             [](char c) { return is_digit(c) || is_upper(c) || c == '_' || c == '/'; });
}

// The rest of the sentence or parenthesis, without asides such as "(default)".
std::string clause_opening(std::string_view text) {
  std::string clause;
  int depth = 0;
  for (const char c : cut(cut(text, ". ").first, "; ").first) {
    if (c == ')' && depth == 0) break;
    if (c == '(') ++depth;
    if (depth == 0 && c != '[' && c != ']') clause += c;
    if (c == ')') --depth;
  }
  return clause;
}

// "a, b or c", up to where the sentence goes on.
void add_listed(Values& values, std::string_view after_cue) {
  std::string list = clause_opening(after_cue);
  if (const auto [lead, rest] = cut(list, ": "); !rest.empty()) {
    if (contains_any(lead, {"following", "these"})) list = std::string(rest);
  }
  list.erase(0, list.find_first_not_of(":, "));
  for (const std::string_view separator : {" or ", " and ", "|"}) list = replace_all(list, separator, ",");

  bool first = true;
  for (const std::string& piece : split(list, ",")) {
    const auto [start, more] = cut(bare_item(piece), " ");
    const std::string_view word = bare_item(start);
    if (word.empty()) continue;
    const bool goes_on = !more.empty();
    if (!could_be_value(word) || (goes_on && !stands_out(word) && (first || word == "a"))) return;
    add_value(values, word);
    if (goes_on) return;
    first = false;
  }
}

void add_from_sentences(Values& values, std::string_view line) {
  const std::string lowered = lower(line);
  for (std::size_t at = 0; at < line.size() && values.size() < max_prose_values; ++at) {
    if (at > 0 && is_alphanumeric(line[at - 1]) && line[at] != '<') continue;
    if (const auto quotation = quotation_opening(line.substr(at))) {
      add_value(values, quotation->inside);
      at += quotation->size - 1;
      continue;
    }
    for (const std::string_view cue : list_cues) {
      if (std::string_view(lowered).substr(at).starts_with(cue))
        add_listed(values, line.substr(at + cue.size()));
    }
  }
}

// "`open` - not yet closed" or "open: not yet closed". What follows the value only explains it.
bool add_from_bullet(Values& values, std::string_view item) {
  if (const auto quotation = quotation_opening(bare_item(item))) {
    add_value(values, quotation->inside);
    return true;
  }
  for (const std::string_view separator : {": ", " - ", " – ", " — ", " = ", " ("})
    item = cut(item, separator).first;
  const std::string_view word = bare_item(item);
  if (!could_be_value(word) || lists_word("note example default", lower(word))) return false;
  add_value(values, word);
  return true;
}

}  // namespace
}  // namespace lexicon

std::vector<std::string> values_in_prose(std::string_view prose) {
  std::string text(first_characters(prose, lexicon::max_prose_characters));
  text = replace_all(text, "<li>", "\n- ");
  for (const std::string_view tag : {"</li>", "<br>", "<br/>", "</p>", "```"})
    text = replace_all(text, tag, "\n");

  std::vector<std::string> values;
  for (const std::string& whole_line : split(text, "\n")) {
    const std::string_view line = trim(whole_line);
    const bool bullet = line.starts_with("* ") || line.starts_with("- ");
    if (!bullet || !lexicon::add_from_bullet(values, line.substr(2)))
      lexicon::add_from_sentences(values, line);
  }
  return values;
}

}  // namespace unrest
