#pragma once

#include <memory>
#include <string>

#include "store/bounds.hpp"
#include "store/sql/database.hpp"
#include "store/store.hpp"

namespace unrest {

// `file` is an absolute path in a folder that exists. The store is made and migrated as needed.
std::unique_ptr<Database> open_sqlite_database(const std::string& file);
std::unique_ptr<Store> open_memory_store(StoreBounds bounds = {});

}  // namespace unrest
