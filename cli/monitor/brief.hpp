#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "config/config.hpp"

namespace unrest {

// A configuration as the monitor read it. Its bots get this and never read the files again, so a file that
// has been spoiled since harms none that restarts.
struct Brief {
  std::string path;                          // absolute
  std::string store;                         // likewise, unless it is a URL
  std::map<std::string, std::string> files;  // it, and those that it names for credentials and values

  // These throw Fatal. `store` overrides the file's unless it is empty.
  static Brief read(const std::string& path, const std::string& store);
  Config config() const;

  std::string encode(std::int64_t token) const;
  static std::pair<Brief, std::int64_t> decode(std::string_view text);
};

// Where the monitor of that configuration keeps its store.
std::string monitor_store(const std::string& config_path, const std::string& configured,
                          const std::string& flag);

}  // namespace unrest
