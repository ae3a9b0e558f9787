#include "core/text/names.hpp"

#include <numeric>
#include <tuple>

#include "core/text/text.hpp"

namespace unrest {
namespace {

std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : left) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (c == right[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, replaced}));
    }
  }
  return row.back();
}

bool starts_word(std::string_view name, std::size_t at) {
  if (at == 0 || !is_alphanumeric(name[at - 1])) return true;
  if (!is_upper(name[at])) return false;
  if (!is_upper(name[at - 1])) return true;
  // "URLPath" breaks before "Path"; "IDs" is one word.
  const std::string_view rest = name.substr(at + 1);
  return !rest.empty() && is_letter(rest[0]) && !is_upper(rest[0]) && rest != "s";
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_alphanumeric(name[at])) continue;
    if (starts_word(name, at)) words.emplace_back();
    words.back() += name[at];
  }
  for (std::string& word : words) word = lower(word);
  return words;
}

std::string plain_name(std::string_view name) {
  std::string plain = lower(name);
  std::erase_if(plain, [](char c) { return !is_alphanumeric(c); });
  return plain;
}

std::string singular(std::string_view word) {
  const auto without = [&](std::size_t count) { return std::string(word.substr(0, word.size() - count)); };
  if (word == "people") return "person";
  if (word == "children") return "child";
  if (is_one_of(word, {"movies", "cookies", "caches"})) return without(1);
  if (word.size() > 4 && word.ends_with("ies")) return without(3) + "y";
  if (word.size() > 5 && word.ends_with("elves")) return without(3) + "f";
  for (const std::string_view ending : {"sses", "xes", "ches", "shes", "tuses", "iases"}) {
    if (word.ends_with(ending)) return without(2);
  }
  const bool plural = word.size() > 2 && word.ends_with('s') && !word.ends_with("ss") &&
                      !word.ends_with("tus") && !word.ends_with("sis") && word != "alias";
  return without(plural ? 1 : 0);
}

std::string nearest_name(std::string_view wrong, const std::vector<std::string>& names) {
  const std::string plain = plain_name(wrong.substr(0, 200));
  std::string nearest;
  std::size_t least = std::clamp<std::size_t>(plain.size() / 2, 1, 3) + 1;
  for (const std::string& name : names) {
    const std::size_t distance = edit_distance(plain, plain_name(name));
    if (distance < least) std::tie(least, nearest) = std::pair(distance, name);
  }
  return nearest;
}

std::string suggest_name(std::string_view wrong, const std::vector<std::string>& names) {
  const std::string nearest = nearest_name(wrong, names);
  return nearest.empty() ? "use one of " + shorten(join(names, ", "), 400) : "did you mean " + nearest + "?";
}

}  // namespace unrest
