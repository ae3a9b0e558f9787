#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "store/sql/database.hpp"

namespace unrest {

// A call fails after a silence of `patience`. With the search for a commit's outcome that makes 10 s, which
// leaves a worker that is cut off the time to stop before its lease ends.
constexpr std::chrono::seconds usual_postgres_patience(7);

// Makes or migrates the store in the URL's database, in the first schema of its search path. The connection
// is made again whenever it has been lost.
std::unique_ptr<Database> open_postgres_database(const std::string& url,
                                                 std::chrono::seconds patience = usual_postgres_patience);
// Writes nothing.
bool has_postgres_store(const std::string& url);

}  // namespace unrest
