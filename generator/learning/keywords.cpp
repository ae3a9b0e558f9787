#include "generator/learning/keywords.hpp"

#include <map>

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/values/lexicon.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_keywords = 6;
constexpr std::size_t shortest_stem = 3;

bool is_selector(const std::vector<std::string>& words) {
  return !words.empty() &&
         is_one_of(singular(words.back()), {"type", "kind", "mode", "method", "provider", "strategy"});
}

// The first words that several names share, the commonest first.
std::vector<std::string> shared_stems(const std::vector<std::string>& names) {
  std::map<std::string, int> counts;
  for (const std::string& name : names) {
    const std::vector<std::string> words = words_of(name);
    if (!words.empty() && words.front().size() >= shortest_stem &&
        !is_one_of(words.front(),
                   {"for", "has", "max", "min", "use", "with", "include", "exclude", "start", "end"}))
      ++counts[words.front()];
  }
  std::vector<std::string> stems;
  for (const auto& [stem, count] : counts) {
    if (count > 1) stems.push_back(stem);
  }
  std::ranges::stable_sort(stems, std::greater(), [&](const std::string& stem) { return counts[stem]; });
  return stems;
}

}  // namespace

std::vector<std::string> likely_keywords(std::string_view name, const Shape& text,
                                         const std::vector<std::string>& neighbours) {
  if (!text.format.empty() || !text.patterns.empty()) return {};
  std::vector<std::string> keywords = values_in_prose(text.description);
  const bool all_words = std::ranges::all_of(keywords, [](const std::string& keyword) {
    return std::ranges::all_of(keyword, [](char c) { return is_letter(c) || c == '_' || c == '-'; });
  });
  if (keywords.size() < 2 || !all_words) keywords.clear();
  const std::vector<std::string> words = words_of(name);
  if (keywords.empty() && is_selector(words)) {
    keywords = shared_stems(neighbours);
    // `videoType` describes a video; it does not choose between one and something else.
    if (has(keywords, words.front())) return {};
  }
  std::erase_if(keywords, [&](const std::string& keyword) {
    return fit_of(text.roots, keyword, Role::request) != Fit::yes;
  });
  keywords.resize(std::min(keywords.size(), most_keywords));
  return keywords;
}

}  // namespace unrest
