#include "generator/values/marker.hpp"

namespace unrest {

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

}  // namespace unrest
