#include "oracle/checks/wording.hpp"

#include <unordered_set>

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_echoed_phrases = 200;
constexpr std::size_t longest_echo_read = 2000;
constexpr std::size_t shortest_telling_word = 3;
constexpr std::size_t shortest_hex_id = 6;
constexpr std::size_t consonants_of_no_word = 6;  // as in a marker
constexpr std::size_t longest_proper_name = 4;    // in words

// Words that tell no error from another. Editing them changes the ids of faults.
constexpr std::string_view filler_words =
    // Grammar
    " the and for with was were has have had are been being not cannot can could couldn doesn didn isn does "
    "did"
    " will would should must may this that there these its your you our from while when during into but "
    "either"
    " some something any due because please again later more see than"
    // That something failed
    " error errors err exception exceptions internal server service services unexpected unexpectedly "
    "unhandled"
    " uncaught unknown occurred occured happened encountered fail failed failure fault fatal problem issue "
    "wrong"
    " went unable process processing handle handling complete completed fulfill request requests application"
    " app api system general generic runtime panic crash crashed condition prevented fulfilling overloaded"
    " misconfiguration temporarily unavailable bad gateway implemented whitelabel page html http https"
    " operation exit status code message detail details description success result stdout stderr java lang"
    " invalid valid validation required missing parameter parameters param field fields value values input"
    " body payload data argument unprocessable entity"
    // Null pointers, and the types that differ with the input
    " null nil none nonetype undefined pointer dereference memory address instance set true false str string"
    " text int integer float bool boolean number list dict array object type"
    // Where to look it up
    " trace reference ref correlation incident ticket log logs logged time timestamp utc gmt mon tue wed thu "
    "fri"
    " sat sun path method url get post put patch delete"
    // The same in other languages
    " interner fehler serverfehler ein ist aufgetreten unerwarteter erreur interne serveur une est survenue"
    " inattendue interno interna del servidor erro errore inesperado ocurrido ocorreu producido ";

// A quoted word after one of these is the program's, and any other is data.
constexpr std::string_view naming_words =
    " attribute column constraint field function keyerror method module property reading relation setting"
    " table variable ";
constexpr std::string_view words_before_ids = " id ref reference token ";
constexpr std::string_view token_ends = " \t\r\n:;,()[]{}<>\"`";

bool is_among(std::string_view words, const std::string& word) {
  return contains(words, " " + word + " ");
}

bool is_filler(const std::string& word) {
  static const std::vector<std::string> listed = split(trim(filler_words), " ");
  static const std::unordered_set<std::string> words(listed.begin(), listed.end());
  return words.contains(word);
}

bool is_telling_word(const std::string& word) {
  return word.size() >= shortest_telling_word && !is_filler(word);
}

bool is_beyond_ascii(char c) {
  return static_cast<unsigned char>(c) > 0x7f;
}

bool is_identifier(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return is_letter(c) || c == '_' || c == '.'; });
}

bool is_capitalised(std::string_view token) {
  return token.size() > 1 && is_upper(token.front()) &&
         std::ranges::all_of(token.substr(1), [](char c) { return is_letter(c) && !is_upper(c); });
}

bool is_gibberish(const std::string& word) {
  std::size_t run = 0;
  const auto ends_long_run = [&](char c) {
    run = is_letter(c) && !has(std::string_view("aeiouy"), c) ? run + 1 : 0;
    return run >= consonants_of_no_word;
  };
  return std::ranges::any_of(word, ends_long_run) ||
         (word.size() >= shortest_hex_id && word.find_first_not_of("abcdef") == std::string::npos);
}

// Numbers, ids, times, paths, addresses, and the name=value of a dump.
bool is_data(std::string_view token) {
  return token.find_first_of("0123456789/\\@%=") != std::string_view::npos;
}

class SentenceReader {
 public:
  SentenceReader(std::string_view text, const Echoes& echoes) : text_(text), echoes_(echoes) {}

  std::vector<Sentence> read() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      const bool before_space = at_ + 1 == text_.size() || text_[at_ + 1] == ' ' || text_[at_ + 1] == '\n';
      if (has(std::string_view("'\"`[{"), c)) {
        read_enclosed();
      } else if (is_alphanumeric(c) || is_beyond_ascii(c) || c == '/' || c == '_') {
        read_token();
      } else {
        ++at_;
        if (c == ':' && before_space) end_clause();
        if (c == '\n' || (before_space && has(std::string_view(".;!?"), c))) end_sentence();
      }
    }
    end_sentence();
    return std::move(sentences_);
  }

 private:
  std::size_t end_of_enclosed() const {
    const char open = text_[at_];
    const char close = open == '[' ? ']' : open == '{' ? '}' : open;
    std::size_t depth = 1;
    for (std::size_t end = at_ + 1; end < text_.size(); ++end) {
      const bool in_word = open == close && end + 1 < text_.size() && is_alphanumeric(text_[end + 1]);
      if (text_[end] == close && !in_word && --depth == 0) return end;
      if (text_[end] == open && open != close) ++depth;
    }
    return at_;
  }

  void read_enclosed() {
    const std::size_t end = end_of_enclosed();
    const std::string_view inside = text_.substr(at_ + 1, std::max(end, at_ + 1) - at_ - 1);
    // Python's KeyError is the quoted key alone.
    const bool is_all = at_ == 0 && end + 1 == text_.size();
    const bool names = is_among(naming_words, previous_) || is_all || (at_ == 0 && text_.front() == '[');
    if (names && is_identifier(inside) && !echoes_.was_sent(inside) && !is_gibberish(lower(inside))) {
      clause_.words.push_back(lower(inside));
      clause_.weight += is_all ? 2 : 1;
      clause_.has_name = true;
    }
    previous_.clear();
    at_ = end + 1;
  }

  void read_token() {
    std::string_view token = text_.substr(at_, text_.find_first_of(token_ends, at_) - at_);
    token = token.substr(0, token.find_last_not_of(".!?'") + 1);
    at_ += token.size();
    const bool is_id = is_among(words_before_ids, std::exchange(previous_, lower(token)));
    ++tokens_;
    if (is_gibberish(lower(token))) return drop_proper_name();
    if (tokens_ > 1 && is_capitalised(token) && !is_heading_) {
      if (proper_name_.token == 0) proper_name_ = {tokens_, clause_};
      return;
    }
    const bool is_echo = echoes_.was_sent(token) && !echoes_.is_in_path(token);
    if (!is_id && !is_echo && !is_data(token)) add_word(token);
  }

  void add_word(std::string_view token) {
    if (std::ranges::any_of(token, is_beyond_ascii)) return clause_.words.push_back(lower(token));
    const std::vector<std::string> parts = words_of(token);
    const auto telling = std::ranges::count_if(parts, is_telling_word);
    if (telling == 0) return;
    // The class of an exception says what happened, and not where.
    const bool is_class = token.ends_with("Error") || token.ends_with("Exception");
    clause_.words.push_back(lower(token));
    clause_.weight += telling > 1 && !is_class ? 2 : 1;
    clause_.has_name = clause_.has_name || (parts.size() > 1 && is_identifier(token));
  }

  // "Willow anchor 821 unrvgtzarqr" is one title that an earlier request stored.
  void drop_proper_name() {
    if (proper_name_.token != 0 && tokens_ - proper_name_.token <= longest_proper_name)
      clause_ = proper_name_.clause_before;
    proper_name_ = {};
  }

  void end_clause() {
    // A lone word after a colon is a value, unless it follows "error:" or the like.
    const bool is_value = tokens_ == 1 && !clause_.has_name && !sentence_.empty() && !after_filler_;
    sentence_.push_back(is_value ? Clause() : clause_);
    after_filler_ = is_filler(previous_) || previous_.ends_with("error") || previous_.ends_with("exception");
    clause_ = {};
    proper_name_ = {};
    tokens_ = 0;
  }

  void end_sentence() {
    end_clause();
    sentences_.push_back(std::exchange(sentence_, {}));
    previous_.clear();
  }

  static bool has_no_small_word(std::string_view text) {
    return std::ranges::none_of(split(text, " "), [](const std::string& word) {
      return !word.empty() && is_letter(word.front()) && !is_upper(word.front());
    });
  }

  struct ProperName {
    std::size_t token = 0;
    Clause clause_before;
  };

  std::string_view text_;
  const Echoes& echoes_;
  bool is_heading_ = has_no_small_word(text_);  // so a capital marks no name
  std::size_t at_ = 0;
  std::vector<Sentence> sentences_;
  Sentence sentence_;
  Clause clause_;
  std::size_t tokens_ = 0;  // of the clause, data included
  std::string previous_;
  bool after_filler_ = false;
  ProperName proper_name_;
};

}  // namespace

Echoes::Echoes(const Json& inputs, std::string_view path) {
  add(inputs);
  std::ranges::stable_sort(phrases_, std::greater(), [](const std::string& phrase) { return phrase.size(); });
  for (const std::string& word : words_of(path)) path_words_.insert(singular(word));
}

void Echoes::add(const Json& value) {
  if (value.is_structured()) {
    for (const Json& inner : value) add(inner);
  }
  if (!value.is_string()) return;
  const std::string text = string_of(value).substr(0, longest_echo_read);
  if (!is_identifier(text) && trim(text).size() >= shortest_telling_word &&
      phrases_.size() < most_echoed_phrases)
    phrases_.push_back(text);
  words_.insert(lower(text));
  for (const std::string& word : split(lower(text), " ")) words_.emplace(cut(word, ".").first);
}

std::string Echoes::without_phrases(std::string text) const {
  // A digit keeps the place of a word, and is then dropped as data.
  for (const std::string& phrase : phrases_) text = replace_all(text, phrase, "0");
  return text;
}

bool Echoes::was_sent(std::string_view word) const {
  return words_.contains(lower(word));
}

bool Echoes::is_in_path(std::string_view word) const {
  return path_words_.contains(singular(lower(word)));
}

std::vector<Sentence> sentences_of(const std::string& text, const Echoes& echoes) {
  return SentenceReader(echoes.without_phrases(text), echoes).read();
}

}  // namespace unrest
