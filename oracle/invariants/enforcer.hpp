#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/findings/oracle.hpp"
#include "oracle/expression/predicate.hpp"

namespace unrest {

// Holds calls to the confirmed and the trusted oracles.
class Enforcer {
 public:
  // Throws Fatal at an expression that cannot be read.
  explicit Enforcer(const std::vector<Oracle>& oracles);

  bool covers(const std::string& operation) const { return by_operation_.contains(operation); }
  // A root that is null was not recorded, is not JSON or cannot be relied on. Oracles that name it are
  // skipped.
  std::vector<const Oracle*> broken_by(const Roots& roots);
  // One for each broken oracle, less the trusted ones that only blame a value again.
  std::vector<Failure> judge(const Roots& roots);

  // Of oracles that could not do their work.
  std::vector<Note> notes() const;

 private:
  struct Rule {
    Oracle oracle;
    Predicate predicate;
    bool needs_inputs = false;
    bool needs_headers = false;
    bool needs_body = false;
    bool tried = false;
    bool applied = false;
    bool given_up = false;
  };

  std::vector<const Rule*> broken_rules(const Roots& roots);

  std::map<std::string, std::vector<Rule>> by_operation_;
};

}  // namespace unrest
