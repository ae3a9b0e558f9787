#pragma once

#include <map>
#include <set>

#include "bots/tester/session.hpp"
#include "generator/state/candidates.hpp"

namespace unrest {

// A file that was created on a branch is found only by a read that names the branch.
bool may_be_scoped(const Draft& creation, const Operation& reader);

// What an accepted creation made.
struct Whereabouts {
  std::vector<ThingPtr> addresses;  // of one resource; the rest are aliases of the first
  ThingPtr strangers;               // an existing resource that it answered with instead
};

// Finds what a creation made, and proves that it is ours. It learns which fields hold the keys by reading
// resources back.
class Locator {
 public:
  explicit Locator(Session& session) : session_(session) {}

  Task<Whereabouts> locate(Case sent, Outcome outcome);
  // Empty until an answer has shown them.
  const std::vector<std::string>& key_pointers(const Operation& creator, const Kind& kind) {
    return routes_[{creator.index, kind.index}].key_pointers;
  }

 private:
  enum class Reading { same, other, absent, unknown };

  struct Route {
    std::vector<std::string> key_pointers;
    bool proved = false;  // by a read
    int misses = 0;
  };

  std::vector<Yield> yields_of(const Case& sent, const Response& response) const;
  bool was_there(const Thing& thing, const Outcome& outcome);
  Task<ThingPtr> locate_as(Yield yield, const CreationAnswer* answer, const Outcome* outcome, bool first);
  Task<Reading> read_back(ThingPtr thing, const Case* sent, bool last_chance, bool accuse);

  Session& session_;
  std::map<std::pair<std::size_t, std::size_t>, Route> routes_;  // by operation and kind
  std::set<std::size_t> answering_201_;
};

}  // namespace unrest
