#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "specs/document/source.hpp"

namespace unrest {

// Reads YAML as programs write it some times faster than the library does, to the same values and marks. It
// gives nothing for what is malformed or merely rare, such as an anchor, and leaves that to the library.
std::optional<Source> read_ordinary_yaml(const std::string& name, std::string_view text, Reading reading);

}  // namespace unrest
