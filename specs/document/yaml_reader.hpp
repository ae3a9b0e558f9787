#pragma once

#include <string>
#include <string_view>

#include "specs/document/source.hpp"

namespace unrest {

// Of several documents in one file, it reads the OpenAPI one, or else the first that is not empty.
Result<Source> read_yaml_text(const std::string& name, std::string_view text, Reading reading);

}  // namespace unrest
