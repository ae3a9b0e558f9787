#pragma once

#include <string>
#include <string_view>

#include "specs/document/source.hpp"

namespace unrest {

// Reads YAML that may be indented with tabs or no-break spaces, as long as that has only one meaning.
Result<Source> read_yaml_however_indented(const std::string& name, std::string_view text, Reading reading);

}  // namespace unrest
