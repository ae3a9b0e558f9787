#pragma once

#include <set>
#include <string>
#include <vector>

#include "specs/api/api.hpp"

namespace unrest {

// How one version of a document differs from another. Prose and examples do not count.
struct DocumentChanges {
  std::set<std::string> changed;  // operations, in themselves or in what they refer to
  std::set<std::string> removed;
  std::vector<std::string> lines;  // the first few hundred differences, for people; empty if there is none
};

DocumentChanges changes_between(Api& before, Api& after);

}  // namespace unrest
