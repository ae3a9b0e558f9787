#pragma once

#include <string>
#include <vector>

#include "core/json/json.hpp"
#include "core/ledger.hpp"

// Telling our resources from others', by what the ledger holds.
namespace unrest {

// Whether the resource that `read_url` answers with is still the one that the entry is about.
bool matches_entry(const LedgerEntry& entry, const Json& body);

// The URL of its removal, without whatever in the query is not the resource's id.
std::string address_of(const LedgerEntry& entry);

// A located entry for each item in a listing that carries the search's marker.
std::vector<LedgerEntry> marked_in_listing(const LedgerEntry& search, const Json& listing);

// Whether the listing shows, at the entry's address, a resource that does not match it.
bool lists_another_in_place_of(const LedgerEntry& entry, const Json& listing);

}  // namespace unrest
