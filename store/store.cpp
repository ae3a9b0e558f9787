#include "store/store.hpp"

#include <filesystem>
#include <fstream>

#include <unistd.h>

#include "core/problem.hpp"
#include "core/text/text.hpp"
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

}  // namespace

std::unique_ptr<Store> open_store(const std::string& location) {
  if (location == "none") return open_memory_store();
  if (contains(location, "://")) {
    // The rest of the URL may hold a password.
    const std::string scheme = lower(cut(location, "://").first);
    const bool postgres = is_one_of(scheme, {"postgresql", "postgres"});
    throw Fatal({scheme + "://…",
                 postgres ? "PostgreSQL stores are not supported yet" : "a store cannot be such a URL",
                 "give the path of an SQLite file, such as .unrest/unrest.db"});
  }
  // Absolute, so that SQLite takes no name for a URI or for ":memory:".
  std::error_code error;
  const fs::path file = fs::absolute(location, error);
  if (error || !file.has_filename() || fs::is_directory(file, error)) {
    throw Fatal({location, "the store must be a file", use_another_store});
  }
  make_store_folder(file.parent_path());
  return open_sqlite_store(file.string());
}

}  // namespace unrest
