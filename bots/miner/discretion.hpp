#pragma once

#include <map>
#include <set>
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

// Masks the `given` secrets, and those that the exchange seems to carry. `parsed` is the body, if it is at
// hand.
void mask_for_keeping(Request& request, Headers& headers, std::string& body, const Secrets& given,
                      const Json* parsed = nullptr);

// Keeps secrets and run markers out of what is mined, which people commit.
class Discretion {
 public:
  // `given` are the user's own, and may grow.
  explicit Discretion(const Secrets& given) : given_(given) {}

  void notice(const Request& request, const Call& call);
  // No oracle is to name that field.
  void shun(std::string_view name);
  // Shuns the fields that were masked, since what holds of a mask says nothing of the value.
  void shun_masked(const Json& value, const std::string& name = "");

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
  std::set<std::string> shunned_;  // plain names
};

}  // namespace unrest
