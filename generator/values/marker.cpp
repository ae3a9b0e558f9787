#include "generator/values/marker.hpp"

#include "core/text/text.hpp"

namespace unrest {

Marker::Marker(Random& random) : run_("unr" + random.text(4, "bcdfghjklmnpqrstvwxz")) {}

void Marker::vary(std::string_view salt) {
  Random other(stable_hash(salt, stable_hash(run_)));
  run_ = Marker(other).run();
}

std::string Marker::next() {
  std::string word = run_;
  for (std::size_t rest = serial_++; word.size() < run_.size() + 4; rest /= 26) {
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
