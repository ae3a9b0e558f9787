#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "oracle/checks/check.hpp"

namespace unrest {

// Whether no resource could have the id that the path holds.
bool has_malformed_path(const Verdict& verdict);

// A body that cannot be read, or a malformed id in the path, is met before any operation's own code. A server
// that crashes on one does so in many operations and in many words, for one cause.
class SharedTriggers {
 public:
  // Gives a crash the cause of its request's trigger, if it has one. That needs the operation's other
  // requests to have shown that it does not crash so anyway, so every judged exchange must come here.
  void attribute(const Observation& seen, std::vector<Failure>& failures);

  // What `attribute` may make of the failure.
  static std::optional<Failure> as_triggered(const Failure& failure, const Observation& seen);

 private:
  struct Tally {
    double requests = 0;
    double crashes = 0;
  };
  struct Record {
    std::map<std::string_view, Tally> by_trigger;  // the empty one for ordinary requests
    std::set<std::string> ordinary_causes;
  };

  static bool is_no_chance(const Tally& triggered, const Tally& ordinary);

  std::map<std::string, Record> records_;  // by operation
};

}  // namespace unrest
