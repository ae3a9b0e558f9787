#pragma once

#include <set>
#include <string>
#include <unordered_set>

#include "generator/cases/slots.hpp"
#include "generator/state/case.hpp"

namespace unrest {

// What the existing items of one collection hold. A server may key them by any field, such as a port
// number, and take a creation that repeats its value for an update.
class HeldValues {
 public:
  void absorb(const Json& item);
  // False for a field in which two items agree, since that is no key.
  bool holds(std::string_view field, const Json& value) const;

 private:
  std::unordered_set<std::uint64_t> items_;
  std::unordered_set<std::uint64_t> values_;
  std::set<std::string> repeating_;
};

// The inputs by which a server could match a creation to something that exists.
std::vector<Slot> possible_keys(const Case& creation);

}  // namespace unrest
