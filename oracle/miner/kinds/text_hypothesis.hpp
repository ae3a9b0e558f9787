#pragma once

#include "oracle/miner/model/hypothesis.hpp"

namespace unrest::mining {

// About the look of one field's strings. Each thing that has the field is a witness, unless the request named
// the value.
class TextHypothesis : public Hypothesis {
 public:
  explicit TextHypothesis(const Field* field) : Hypothesis({field}) {}

  // Whether the document leaves its look open.
  static bool suits(const Field& field);

  Claims conclude(const Setting& setting) const final;

 protected:
  // Weakens it to fit the text; false if nothing is left. `is_new` unless this thing has had it before.
  virtual bool admit(std::string_view text, bool is_new) = 0;
  // Only asked about a field that is the server's own, and has shown some variety.
  virtual Claims describe(const Setting& setting, std::size_t things) const = 0;

 private:
  Outcome test(const Row& row) final;

  Distinct sightings_;
};

std::size_t common_start(std::string_view left, std::string_view right);
std::size_t common_end(std::string_view left, std::string_view right);
// What texts happen to share stops anywhere. These give up the word, or the character, that it stops in.
std::string_view without_last_word(std::string_view text);
std::string_view without_first_word(std::string_view text);

}  // namespace unrest::mining
