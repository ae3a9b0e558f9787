#include "core/marker.hpp"

#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::string_view marker_start = "unr";
constexpr std::string_view marker_consonants = "bcdfghjklmnpqrstvwxz";
constexpr std::size_t consonants_a_marker = 4;
constexpr std::size_t letters_a_request = 4;

}  // namespace

Marker::Marker(Random& random)
    : run_(std::string(marker_start) + random.text(consonants_a_marker, marker_consonants)) {}

void Marker::vary(std::string_view salt) {
  Random other(stable_hash(salt, stable_hash(run_)));
  run_ = Marker(other).run();
}

std::string Marker::next() {
  std::string word = run_;
  for (std::size_t rest = serial_++; word.size() < run_.size() + letters_a_request; rest /= 26) {
    word.insert(run_.size(), 1, static_cast<char>('a' + rest % 26));
  }
  return word;
}

void Marker::renew(Json& values, const std::string& current) const {
  if (values.is_structured()) {
    for (Json& value : values) renew(value, current);
  } else if (values.is_string()) {
    auto& text = values.get_ref<std::string&>();
    for (auto at = text.find(run_); at != std::string::npos && at + current.size() <= text.size();
         at = text.find(run_, at + 1)) {
      text.replace(at, current.size(), current);
    }
  }
}

bool shows_any_marker(std::string_view text) {
  const auto is_consonant = [](char c) { return has(marker_consonants, static_cast<char>(c | 0x20)); };
  for (; text.size() >= marker_start.size() + consonants_a_marker; text.remove_prefix(1)) {
    if ((text.front() | 0x20) == marker_start.front() &&
        lower(text.substr(0, marker_start.size())) == marker_start &&
        std::ranges::all_of(text.substr(marker_start.size(), consonants_a_marker), is_consonant))
      return true;
  }
  return false;
}

std::vector<std::string> markers_in(std::string_view text) {
  constexpr std::size_t length = marker_start.size() + consonants_a_marker + letters_a_request;
  const std::string lowered = lower(text);
  std::vector<std::string> words;
  for (auto at = lowered.find(marker_start); at != std::string::npos;
       at = lowered.find(marker_start, at + 1)) {
    const std::string word = lowered.substr(at, length);
    if (word.size() == length && std::ranges::all_of(word, is_letter) &&
        shows_any_marker(word.substr(0, length - letters_a_request)))
      add_once(words, word);
  }
  return words;
}

bool carries_marker(const Json& value, std::string_view marker) {
  return value.is_string() && contains(lower(string_of(value)), marker);
}

std::vector<std::string> marked_members(const Json& object, std::string_view marker) {
  std::vector<std::string> names;
  for (const auto& [name, value] : members_of(object)) {
    if (carries_marker(value, marker)) names.push_back(name);
  }
  return names;
}

}  // namespace unrest
