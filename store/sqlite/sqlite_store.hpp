#pragma once

#include <memory>
#include <string>

#include "store/bounds.hpp"
#include "store/store.hpp"

namespace unrest {

// `file` is an absolute path in a folder that exists.
std::unique_ptr<Store> open_sqlite_store(const std::string& file, StoreBounds bounds = {});
std::unique_ptr<Store> open_memory_store(StoreBounds bounds = {});

}  // namespace unrest
