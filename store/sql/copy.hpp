#pragma once

#include <cstdint>

#include "store/sql/database.hpp"

namespace unrest {

// Copies one moment of a store into one that is empty, all or nothing, and says how many rows that took.
// Leases stay behind, so no bot of the copy is held.
std::uint64_t copy_tables(Database& from, Database& to);

}  // namespace unrest
