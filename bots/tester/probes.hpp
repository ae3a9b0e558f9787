#pragma once

#include <set>

#include "bots/tester/explorer.hpp"

namespace unrest {

// Requests that must not work: an accepted one sent again without credentials, as another user, or with
// a method that the document does not list.
class Probes {
 public:
  Probes(Session& session, Bookkeeper& bookkeeper, Explorer& explorer)
      : session_(session), bookkeeper_(bookkeeper), explorer_(explorer) {}

  // Runs each that applies to an operation that has been reached, once.
  Task<> probe(const Operation* operation, Effort* effort);

 private:
  Task<> probe_credentials(const Operation* operation, Effort* effort);
  Task<> probe_strangers(const Operation* operation, Effort* effort);
  Task<> probe_methods(const Operation* operation, Effort* effort);
  Task<std::optional<Case>> accepted_case(const Operation* operation, Effort* effort);

  Session& session_;
  Bookkeeper& bookkeeper_;
  Explorer& explorer_;
  std::set<std::size_t> probed_;
  std::set<std::string> probed_paths_;
};

}  // namespace unrest
