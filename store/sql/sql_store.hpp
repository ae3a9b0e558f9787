#pragma once

#include <memory>

#include "store/bounds.hpp"
#include "store/sql/database.hpp"
#include "store/store.hpp"

namespace unrest {

// The database must be of the current format.
std::unique_ptr<Store> make_sql_store(std::unique_ptr<Database> database, StoreBounds bounds);

}  // namespace unrest
