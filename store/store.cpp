#include "store/store.hpp"

#include <filesystem>
#include <fstream>

#include <unistd.h>

#include "core/problem.hpp"
#include "core/text/text.hpp"
#include "store/location.hpp"
#include "store/postgres/address.hpp"
#include "store/postgres/postgres_database.hpp"
#include "store/sql/copy.hpp"
#include "store/sql/sql_store.hpp"
#include "store/sqlite/sqlite_store.hpp"

namespace unrest {
namespace {

namespace fs = std::filesystem;

constexpr const char* use_another_store =
    "choose another file with --store, or keep nothing with --store none";

// A store holds pieces of real answers, which have no place in the user's repository.
void make_store_folder(const fs::path& folder) {
  std::error_code error;
  const bool made = fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0) error.assign(errno, std::generic_category());
  if (error) {
    throw Fatal({folder.string(), "cannot write the store in this folder: " + lower(error.message()),
                 use_another_store});
  }
  if (made && folder.filename() == ".unrest") std::ofstream(folder / ".gitignore") << "*\n";
}

std::unique_ptr<Database> open_database(const std::string& location) {
  if (location == "none") return open_sqlite_database(":memory:");
  if (is_postgres_url(location)) return open_postgres_database(location);
  if (contains(location, "://")) {
    throw Fatal({store_name(location), "a store cannot be such a URL",
                 "give a postgresql:// URL, or the path of an SQLite file such as .unrest/unrest.db"});
  }
  // Absolute, so that SQLite takes no name for a URI or for ":memory:".
  std::error_code error;
  const fs::path file = fs::absolute(location, error);
  if (error || !file.has_filename() || fs::is_directory(file, error)) {
    throw Fatal({location, "the store must be a file", use_another_store});
  }
  make_store_folder(file.parent_path());
  return open_sqlite_database(file.string());
}

}  // namespace

std::unique_ptr<Store> open_store(const std::string& location) {
  return make_sql_store(open_database(location), {});
}

bool is_postgres_url(std::string_view location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

std::string store_name(const std::string& location) {
  if (!contains(location, "://")) return location;
  std::string scheme = std::string(cut(location, "://").first) + "://…";
  if (!is_postgres_url(location)) return scheme;
  const Result<std::string> address = public_address(location);
  return address ? *address : scheme;
}

bool store_exists(const std::string& location) {
  if (is_postgres_url(location)) return has_postgres_store(location);
  // Any other URL is for `open_store` to refuse.
  std::error_code unreadable;
  return contains(location, "://") || fs::exists(location, unreadable);
}

std::uint64_t copy_store(const std::string& from, const std::string& to) {
  if (!store_exists(from))
    throw Fatal({store_name(from), "there is no store here", "name the store to copy first"});
  if (to == "none") throw Fatal({to, "a copy must be kept somewhere", "give a file or a postgresql:// URL"});
  const std::unique_ptr<Database> source = open_database(from);
  return copy_tables(*source, *open_database(to));
}

}  // namespace unrest
