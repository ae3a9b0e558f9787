#pragma once

#include "store/sqlite/sqlite_database.hpp"

namespace unrest {

// Brings an empty database or an older store to the current format. Throws Fatal, having written
// nothing, at a newer store or another program's file.
void migrate(SqliteDatabase& database);

}  // namespace unrest
