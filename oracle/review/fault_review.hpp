#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"

namespace unrest::review {

// A person's word on whether two faults have one cause.
struct Pairing {
  std::string first;
  std::string second;
  bool same = false;
};

// The faults that pairings join, directly or through others.
class FaultGroups {
 public:
  explicit FaultGroups(const std::vector<Pairing>& pairings);

  // The same for all of a group: the least of its ids.
  std::string group_of(const std::string& id) const;
  std::vector<std::string> others_with(const std::string& id) const;

 private:
  std::map<std::string, std::string> groups_;
};

// "Do these two have one cause?"
struct PairQuestion {
  std::string id() const { return first->id + "-" + second->id; }

  const Fault* first = nullptr;  // the one with the lesser id
  const Fault* second = nullptr;
  std::vector<std::string> likenesses;  // "the same trigger"
  double likelihood = 0;
};

// Among the open faults. Nothing is asked that the pairings imply, and no fault is in two questions.
std::vector<PairQuestion> choose_pairs(const std::vector<Fault>& faults, const std::vector<Pairing>& pairings,
                                       const std::set<std::string>& skipped, std::size_t count);

}  // namespace unrest::review
