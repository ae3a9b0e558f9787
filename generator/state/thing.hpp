#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "generator/cases/draft.hpp"
#include "generator/state/glossary.hpp"
#include "specs/resources/model.hpp"

namespace unrest {

enum class Origin {
  foreign,    // it was there before us, or we cannot tell
  inherited,  // it came with a resource of ours, as a repository's first branch does
  created,
};

struct Thing;
using ThingPtr = std::shared_ptr<Thing>;

// One resource, at one address.
struct Thing {
  const Kind* kind = nullptr;
  std::vector<Json> keys;                 // one for each of the kind's
  std::vector<Provenance> provenance;     // likewise
  std::vector<std::string> key_pointers;  // where its own keys were read from
  Origin origin = Origin::foreign;
  ThingPtr parent;                 // what it was created or listed under
  bool alias = false;              // it is its parent, at another address
  std::vector<ThingPtr> referred;  // what its creation named
  Json fields;                     // as it was last seen
  std::string etag;
  Glossary glossary;  // of the answers about it

  std::shared_ptr<const Deed> creation;
  std::string answer_pointer;                        // where `fields` stood in the creation's answer
  std::vector<std::shared_ptr<const Deed>> history;  // the later writes on it
  bool history_lost = false;                         // there were too many to keep them all
  std::vector<std::shared_ptr<const Deed>> firsts;   // of each operation that added to it or acted on it
  std::string entry;                                 // in the ledger

  bool gone = false;
  bool collected = false;  // handed to the collector while it may have been in use

  bool reserved = false;  // for one flow, or about to be deleted: nobody else may pick it
  int in_use = 0;         // requests in flight about it or its children
  int changing = 0;       // those of them that may change it
  std::uint64_t changes = 0;
  double merit = 1;  // rises when requests about it succeed

  std::map<std::size_t, int>
      luck;  // by operation: rises with its successes here, and falls with its refusals

  bool is_own() const { return origin != Origin::foreign; }
  bool exists() const { return !gone && (parent == nullptr || parent->exists()); }
  // Deleting what it refers to may have taken it along.
  bool is_orphaned() const {
    return std::ranges::any_of(referred, [](const ThingPtr& other) { return !other->exists(); }) ||
           (parent != nullptr && parent->is_orphaned());
  }
  // The one of its addresses that holds what they share.
  Thing& primary() { return alias ? *parent : *this; }
  bool is_within(const Thing& other) const {
    return this == &other || (parent != nullptr && parent->is_within(other));
  }
};

}  // namespace unrest
