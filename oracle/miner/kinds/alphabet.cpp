// The sorts of character that a field's strings are made of, start with, and never lack.

#include <bit>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/kinds/text_hypothesis.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

// A bit for each sort: those below, and then one for each of `marks`.
using Sorts = std::uint64_t;
constexpr std::string_view named_sorts[] = {"a-f",          "g-z", "A-Z", "0-9", R"(\x00-\x1f\x7f)",
                                            R"(\x80-\xbf)", ""};
constexpr Sorts hex_letters = 1, late_letters = 2, capitals = 4, figures = 8, controls = 16, latin_signs = 32,
                beyond_latin = 64, small_letters = hex_letters | late_letters;
constexpr std::string_view marks = " !\"#$%&'()*+,./:;<=>?@[\\]^_`{|}~-";
constexpr std::size_t sort_count = std::size(named_sorts) + marks.size();
constexpr Sorts all_sorts = (Sorts{1} << sort_count) - 1;

constexpr Sorts sorts_of_marks(std::string_view some) {
  Sorts sorts = 0;
  for (const char mark : some) sorts |= Sorts{1} << (std::size(named_sorts) + marks.find(mark));
  return sorts;
}

constexpr Sorts space = sorts_of_marks(" ");
// Whoever writes names will come to use these, and whoever writes sentences those.
constexpr Sorts in_names = small_letters | capitals | beyond_latin | sorts_of_marks(" .,'-()");
constexpr Sorts in_sentences = in_names | figures | sorts_of_marks("!\"#$%&+/:;?");

// By a character's first byte in UTF-8; the later ones add nothing.
constexpr std::array<Sorts, 256> sort_of_byte = [] {
  std::array<Sorts, 256> sorts{};
  for (std::size_t byte = 0; byte < sorts.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    if (byte >= 0x80) {
      sorts.at(byte) = byte > 0xc2 ? beyond_latin : byte == 0xc2 ? latin_signs : 0;
    } else if (is_letter(c)) {
      sorts.at(byte) = is_upper(c) ? capitals : c <= 'f' ? hex_letters : late_letters;
    } else {
      sorts.at(byte) = is_digit(c) ? figures : has(marks, c) ? sorts_of_marks({&c, 1}) : controls;
    }
  }
  return sorts;
}();

std::string character_class(Sorts sorts) {
  // What lies beyond Latin-1 is easiest named by what it is not.
  const bool negated = (sorts & beyond_latin) != 0;
  if (negated) sorts = all_sorts & ~sorts;
  std::string members;
  for (std::size_t sort = 0; sort < sort_count; ++sort) {
    if ((sorts >> sort & 1) == 0) continue;
    if (sort < std::size(named_sorts)) {
      members += named_sorts[sort];
    } else {
      const char mark = marks[sort - std::size(named_sorts)];
      members += contains("[\\]^", {&mark, 1}) ? std::string{'\\', mark} : std::string{mark};
    }
  }
  return (negated ? "[^" : "[") +
         replace_all(replace_all(members, "a-fg-z", "a-z"), R"(\x7f\x80-)", R"(\x7f-)") + "]";
}

// Which sorts have been seen, and which of them in more than one thing.
struct SortsSeen {
  void add(Sorts sorts, bool is_new) {
    if (is_new) again |= once & sorts;
    once |= sorts;
  }
  double rarities(Sorts expected) const { return std::popcount(once & ~again & ~expected); }

  Sorts once = 0;
  Sorts again = 0;
};

class Alphabet : public TextHypothesis {
 public:
  using TextHypothesis::TextHypothesis;

 private:
  bool admit(std::string_view text, bool is_new) override {
    Sorts sorts = 0;
    for (const char c : text) sorts |= sort_of_byte[static_cast<unsigned char>(c)];
    within_.add(sorts, is_new);
    first_.add(sort_of_byte[static_cast<unsigned char>(text[0])], is_new);
    always_words_ = always_words_ && (sorts & space) != 0 && (sorts & small_letters) != 0;
    // Text with markup or code in it may hold anything.
    return (within_.once & sorts_of_marks("<>\\")) == 0 && (within_.once & controls) == 0;
  }

  Claims describe(const Setting& /*setting*/, std::size_t things) const override {
    const Field& field = subject();
    if (field.reading == Reading::decimal) return {};
    if ((within_.once & space) == 0 && !field.is(role::prose)) {
      const Sorts sorts = within_.once | ((within_.once & late_letters) != 0 ? small_letters : 0);
      return {{matches(field.expression, "^" + character_class(sorts) + "+$"),
               has_token(field.first_text) ? odds::fair : odds::even, things, within_.rarities(0),
               aspect::alphabet}};
    }
    const Sorts expected =
        (within_.once & ~in_names) == 0 && !field.is(role::prose) ? in_names : in_sentences;
    Claims claims = {{matches(field.expression, "^" + character_class(within_.once | expected) + "+$"),
                      odds::even, things, within_.rarities(expected), aspect::alphabet}};
    if ((first_.once & small_letters) == 0) {
      const Sorts usual = capitals | (expected & (figures | sorts_of_marks("\"'")));
      const std::string start = character_class((first_.once | usual) & ~beyond_latin);
      claims.push_back({matches(field.expression, "^(" + start + R"(|[^\x00-\xbf]))"), odds::even, things,
                        first_.rarities(usual | beyond_latin), aspect::alphabet});
    }
    if (always_words_) {
      claims.push_back(
          {fmt::format("{}.contains(\" \") && {}", field.expression, matches(field.expression, "[a-z]")),
           odds::even, things, 0, aspect::alphabet});
    }
    return claims;
  }

  SortsSeen within_;
  SortsSeen first_;
  bool always_words_ = true;
};

}  // namespace

void propose_alphabets(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (TextHypothesis::suits(*field) && !contains(field->cell.text, "://")) meeting.propose<Alphabet>(field);
  }
}

}  // namespace unrest::mining
