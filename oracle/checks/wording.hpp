#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/json.hpp"

// Reads an error's text for the words that a programmer wrote, apart from the data that was put between them.
namespace unrest {

// What a request said, and its answer may repeat.
class Echoes {
 public:
  // The words of the operation's `path` are the API's own, even where an input happens to be one.
  Echoes(const Json& inputs, std::string_view path);

  // Without the inputs whose punctuation would be taken for the text's.
  std::string without_phrases(std::string text) const;
  bool was_sent(std::string_view word) const;
  bool is_in_path(std::string_view word) const;

 private:
  void add(const Json& value);

  std::vector<std::string> phrases_;
  std::set<std::string> words_;
  std::set<std::string> path_words_;
};

// What stands between colons.
struct Clause {
  std::vector<std::string> words;  // in lower case; none that any error might have
  int weight = 0;                  // how much they tell: one a word, and two for a name of several
  bool has_name = false;           // from a program, as users.email and KeyError are
};

using Sentence = std::vector<Clause>;

std::vector<Sentence> sentences_of(const std::string& text, const Echoes& echoes);

}  // namespace unrest
