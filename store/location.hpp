#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// About what `open_store` takes: a file's path, a postgresql:// URL, or "none".
namespace unrest {

constexpr std::string_view sqlite_signature = "SQLite format 3";  // how such a file starts

bool is_postgres_url(std::string_view location);
// For messages: a URL loses its password.
std::string store_name(const std::string& location);
// Makes nothing. Throws if a server cannot be asked.
bool store_exists(const std::string& location);

// Into a store that is new or empty, on either engine. Says how many rows were copied.
std::uint64_t copy_store(const std::string& from, const std::string& to);

}  // namespace unrest
