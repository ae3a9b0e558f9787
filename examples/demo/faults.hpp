#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace unrest::demo {

// The planted faults that are switched on. Each one's code is a single `if (planted("name") ...)`.
class Planted {
 public:
  // Throws Fatal for a name that is not a planted fault's or "all".
  explicit Planted(std::vector<std::string> names);

  bool operator()(std::string_view name) const;
  // Says whether there is such a fault.
  bool turn(std::string_view name, bool on);

 private:
  std::vector<std::string> names_;
};

}  // namespace unrest::demo
