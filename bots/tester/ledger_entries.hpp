#pragma once

#include "bots/tester/session.hpp"

// Filling in ledger entries, so that the collector needs nothing else.
namespace unrest {

// The operations that would show what a creation makes, the likeliest first, and a plain request of one.
std::vector<const Operation*> listers_beside(const Case& creation, const Kind& kind,
                                             const ResourceModel& model);
Request listing_beside(Session& session, const Case& creation, const Operation& lister);

// How to search for what a creation makes. `key_pointers` may be empty if they are not known yet.
void add_search(LedgerEntry& entry, Session& session, const Case& creation, const Kind& kind,
                std::vector<std::string> key_pointers);

// How to read, recognise and delete the thing. Says whether a removal could be made.
bool add_location(LedgerEntry& entry, Session& session, const ThingPtr& thing);

}  // namespace unrest
