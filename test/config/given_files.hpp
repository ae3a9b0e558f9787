#pragma once

#include <map>
#include <string>

#include "config/config.hpp"

namespace unrest::test {

using TextByName = std::map<std::string, std::string>;

inline Surroundings given_files(const TextByName& files, const TextByName& variables = {}) {
  Surroundings surroundings;
  surroundings.read_file = [files](const std::string& path) -> Result<std::string> {
    if (!files.contains(path)) return Problem{path, "no such file"};
    return files.at(path);
  };
  surroundings.variable = [variables](const std::string& name) {
    return variables.contains(name) ? std::optional(variables.at(name)) : std::nullopt;
  };
  return surroundings;
}

}  // namespace unrest::test
