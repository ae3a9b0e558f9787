#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/findings/oracle.hpp"
#include "core/secrets.hpp"
#include "oracle/invariants/call.hpp"

namespace unrest {

// The credentials that a request or its answer seems to carry, by the names that they go under.
void find_secrets(const Request& request, Secrets& secrets);
void find_secrets(const Headers& headers, Secrets& secrets);
void find_secrets(const Json& value, Secrets& secrets);

// Keeps secrets and run markers out of what is mined, which people commit.
class Discretion {
 public:
  // `given` are the user's own, and may grow.
  explicit Discretion(const Secrets& given) : given_(given) {}

  void notice(const Request& request, const Call& call);

  std::vector<Oracle> screen(std::vector<Oracle> oracles) const;
  std::vector<Note> screen(std::vector<Note> notes) const;

 private:
  std::string mask(const std::string& operation, std::string_view text) const;
  bool gives_away(const Oracle& oracle) const;

  struct Noticed {
    Secrets secrets;
    std::map<int, std::size_t> calls;  // by status
  };

  const Secrets& given_;
  std::map<std::string, Noticed> by_operation_;
};

}  // namespace unrest
