#pragma once

#include "oracle/checks/lifecycle.hpp"
#include "oracle/relations/relation.hpp"

// Relations between two showings of one resource. Each field is a relation of its own, so a field that
// a summary always shows differently costs the others no trust.
namespace unrest {

// An item of a list, and what `reader` says of it.
std::vector<RelationTrial> observe_agreement(const Operation& reader, const Json& listed, const Json& read);
// A creation, and the first read after it. `before` is not used.
std::vector<RelationTrial> observe_creation(const Change& change);
// An accepted PATCH.
std::vector<RelationTrial> observe_patch(const Change& change);

}  // namespace unrest
