#pragma once

#include <string>
#include <vector>

#include "core/ledger.hpp"

// Telling our resources from others', by what the ledger holds.
namespace unrest {

// Whether the resource that `read_url` answers with is still the one that the entry is about.
bool matches_entry(const LedgerEntry& entry, const Response& read);

// The removals of the items in a listing that carry the entry's marker.
std::vector<Request> marked_in_listing(const LedgerEntry& entry, const Response& listing);

// Where a listing goes on, if it says so.
std::string next_page(const std::string& url, const Response& listing);

}  // namespace unrest
