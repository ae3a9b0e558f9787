#pragma once

#include <string>
#include <string_view>

#include "core/json/json.hpp"
#include "core/random.hpp"

namespace unrest {

// Words that show what a run has written: the run's seven letters, and four more for each request. They
// are letters alone so that they pass as nearly any name, and the run's are consonants so that they start no
// real word.
class Marker {
 public:
  explicit Marker(Random& random) : run_("unr" + random.text(4, "bcdfghjklmnpqrstvwxz")) {}

  const std::string& run() const { return run_; }
  std::string next();
  // Puts `current` in place of every earlier request's word.
  void renew(Json& values, const std::string& current) const;

 private:
  std::string run_;
  std::size_t serial_ = 0;
};

}  // namespace unrest
