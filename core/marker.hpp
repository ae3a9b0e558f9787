#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/json/json.hpp"
#include "core/random.hpp"

namespace unrest {

// Words that show what a run has written: the run's seven letters, and four more for each request. They
// are letters alone so that they pass as nearly any name, and the run's are consonants so that they start no
// real word.
class Marker {
 public:
  explicit Marker(Random& random);

  const std::string& run() const { return run_; }
  // Takes other letters for the run, and draws nothing from its randomness.
  void vary(std::string_view salt);
  std::string next();
  // Puts `current` in place of every earlier request's word.
  void renew(Json& values, const std::string& current) const;

 private:
  std::string run_;
  std::size_t serial_ = 0;
};

// Whether the text holds the marker of any run.
bool shows_any_marker(std::string_view text);
// The words of any run's requests that the text holds, in lower case.
std::vector<std::string> markers_in(std::string_view text);
// Whether it is a text with that word in it, in any letter case.
bool carries_marker(const Json& value, std::string_view marker);
// The names of an object's members that are.
std::vector<std::string> marked_members(const Json& object, std::string_view marker);

}  // namespace unrest
