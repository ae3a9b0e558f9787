#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/problem.hpp"

namespace unrest {

struct SavedText {
  std::string text;               // UTF-8 with "\n" line ends, and no other control character but the tab
  std::vector<Problem> problems;  // about control characters that were dropped
};

// Undoes what editors and spreadsheets do to text: byte-order marks, UTF-16 and UTF-32, Windows-1252,
// line ends and a Markdown fence around it all. A file that is not text is refused, by name where its first
// bytes give one.
Result<SavedText> decode_saved_text(const std::string& name, std::string_view bytes);

}  // namespace unrest
