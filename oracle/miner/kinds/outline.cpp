// Strings that follow a few outlines of words, numbers and punctuation: "107 min", "18 Dec 2002", "ORD-0042".

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/kinds/text_hypothesis.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

constexpr std::size_t max_outlines = 10;
constexpr std::size_t max_outline_length = 32;
constexpr std::size_t max_slot_words = 3;
// A slot keeps to its words, case or width only once this many things have shown them.
constexpr std::size_t settled_slot = 6;
// Such a slot may still surprise, though far less often than an outline seen once does.
constexpr double rarity_of_a_settled_slot = 0.02;
constexpr std::string_view list_separator = ", ";
constexpr std::string_view month_names = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec";
constexpr char word_mark = 'a';
constexpr char number_mark = '9';

std::size_t run_of(std::string_view text, bool (*belongs)(char)) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, belongs) - text.begin());
}

// With its groups of thousands.
std::size_t number_length(std::string_view text) {
  std::size_t length = run_of(text, is_digit);
  while (text.substr(length).starts_with(',') && run_of(text.substr(length + 1), is_digit) == 3) length += 4;
  return length;
}

// One word or number of an outline.
struct Slot {
  void admit(std::string_view text, bool is_new) {
    shortest = std::min(shortest, text.size());
    longest = std::max(longest, text.size());
    if (is_digit(text[0])) {
      padded = padded || (text.size() > 1 && text[0] == '0');
      grouped = grouped || has(text, ',');
      years = years && text.size() == 4 && text >= "1800" && text < "2200";
    } else {
      const auto capitals = static_cast<std::size_t>(std::ranges::count_if(text, is_upper));
      lower = lower && capitals == 0;
      upper = upper && capitals == text.size();
      capitalised = capitalised && is_upper(text[0]) && capitals == 1;
      months = months && text.size() == 3 && contains(month_names, text);
    }
    auto word = std::ranges::find(words, text, &Word::first);
    if (word == words.end() && words.size() <= max_slot_words) word = words.emplace(word, text, 0);
    if (word != words.end() && is_new) ++word->second;
  }

  bool has_settled_words() const {
    return words.size() <= max_slot_words &&
           std::ranges::all_of(words, [](const Word& word) { return word.second >= settled_slot; });
  }

  std::string word_pattern(bool settled, bool may_quote) const {
    if (months && words.size() > 1) return fmt::format("({})", month_names);
    if (may_quote && has_settled_words()) {
      std::vector<std::string> choices;
      for (const Word& word : words) choices.push_back(word.first);
      std::ranges::sort(choices);
      return choices.size() == 1 ? choices[0] : "(" + join(choices, "|") + ")";
    }
    if (!settled || words.size() <= max_slot_words) return "[A-Za-z]+";
    return lower ? "[a-z]+" : upper ? "[A-Z]+" : capitalised ? "[A-Z][a-z]*" : "[A-Za-z]+";
  }

  // Any other number may gain a digit.
  std::string number_pattern(bool settled, bool any_grouped, char before) const {
    if (any_grouped) return "[0-9]+(,[0-9]{3})*";
    if (!settled) return "[0-9]+";
    if (before == '/' && words.size() == 1 && !years && words[0].first.starts_with("10"))
      return words[0].first;
    if (shortest == longest && (years || (padded && longest == 2)))
      return fmt::format("[0-9]{{{}}}", longest);
    return padded && shortest > 2 ? fmt::format("[0-9]{{{},}}", shortest) : "[0-9]+";
  }

  using Word = std::pair<std::string, std::size_t>;
  std::vector<Word> words;  // one too many when there are more
  std::size_t shortest = unlimited;
  std::size_t longest = 0;
  bool padded = false, grouped = false, years = true;
  bool lower = true, upper = true, capitalised = true, months = true;
};

struct Outline {
  std::string marks;  // the text, with one mark for each word and number
  std::vector<Slot> slots;
  std::size_t things = 0;
};

class Outlines : public TextHypothesis {
 public:
  using TextHypothesis::TextHypothesis;

 private:
  bool admit(std::string_view text, bool is_new) override {
    for (;; is_list_ = true) {
      const std::size_t end = text.find(list_separator);
      if (!admit_part(text.substr(0, end), is_new)) return false;
      if (end == std::string_view::npos) return true;
      text.remove_prefix(end + list_separator.size());
    }
  }

  bool admit_part(std::string_view text, bool is_new) {
    std::string marks;
    std::array<std::string_view, max_outline_length> pieces;
    std::size_t count = 0;
    while (!text.empty()) {
      if (marks.size() == max_outline_length || static_cast<unsigned char>(text[0]) < ' ') return false;
      const std::size_t length = is_digit(text[0]) ? number_length(text) : run_of(text, is_letter);
      marks += length == 0 ? text[0] : is_digit(text[0]) ? number_mark : word_mark;
      if (length > 0) pieces.at(count++) = text.substr(0, length);
      text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    auto outline = std::ranges::find(outlines_, marks, &Outline::marks);
    if (outline == outlines_.end()) {
      if (outlines_.size() == max_outlines) return false;
      outline = outlines_.insert(outline, {marks, std::vector<Slot>(count)});
    }
    if (is_new) ++outline->things;
    for (std::size_t i = 0; i < count; ++i) outline->slots[i].admit(pieces.at(i), is_new);
    return true;
  }

  static std::string pattern_of(const Outline& outline, const Provenance& provenance) {
    const bool settled = outline.things >= settled_slot;
    std::string pattern;
    auto slot = outline.slots.begin();
    char before = ' ';
    for (const char mark : outline.marks) {
      if (mark == word_mark) {
        const bool portable = std::ranges::all_of(
            slot->words, [&](const Slot::Word& word) { return provenance.is_portable(word.first); });
        pattern += slot++->word_pattern(settled, portable && outline.slots.size() > 1);
      } else if (mark == number_mark) {
        pattern += slot->number_pattern(settled, slot->grouped || (!settled && before == '$'), before);
        ++slot;
      } else {
        pattern += escape_pattern({&mark, 1});
      }
      before = mark;
    }
    return pattern;
  }

  Claims describe(const Setting& setting, std::size_t things) const override {
    const Field& field = subject();
    // Plain numbers have formats of their own.
    if (field.reading == Reading::decimal) return {};
    std::vector<std::string> patterns;
    double rarities = 0;
    bool has_numbers = true;
    for (const Outline& outline : outlines_) {
      patterns.push_back(pattern_of(outline, setting.provenance));
      rarities +=
          outline.things < 2 ? 1 : rarity_of_a_settled_slot * static_cast<double>(outline.slots.size());
      has_numbers = has_numbers && has(outline.marks, number_mark);
    }
    std::ranges::sort(patterns);
    const std::string pattern =
        patterns.size() == 1 ? "^" + patterns[0] + "$" : "^(" + join(patterns, "|") + ")$";
    const std::string condition = is_list_ ? fmt::format("{}.split({}).all(part, {})", field.expression,
                                                         literal(list_separator), matches("part", pattern))
                                           : matches(field.expression, pattern);
    // A program lays out numbers, and people write words.
    const double belief = !has_numbers ? odds::weak : patterns.size() == 1 ? odds::good : odds::fair;
    return {{condition, belief, things, rarities, aspect::outline, aspect::alphabet | aspect::numeral}};
  }

  std::vector<Outline> outlines_;
  bool is_list_ = false;
};

}  // namespace

void propose_outlines(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (TextHypothesis::suits(*field) && !contains(field->cell.text, "://")) meeting.propose<Outlines>(field);
  }
}

}  // namespace unrest::mining
