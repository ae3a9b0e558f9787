#pragma once

#include <cstdint>
#include <string>

#include "store/postgres/postgres_connection.hpp"

namespace unrest {

// Zero for an empty schema. Throws Fatal at a newer store, or at another program's tables.
std::int64_t stored_format(PostgresConnection& connection);

// Brings an empty schema or an older store to the current format, in one transaction, and gives the schema's
// name. It may leave the connection more patient than it was.
std::string migrate(PostgresConnection& connection);

}  // namespace unrest
