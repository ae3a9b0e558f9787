#pragma once

#include <string>
#include <string_view>

#include "specs/document/source.hpp"

namespace unrest {

struct JsonAttempt {
  Result<Source> source;
  bool may_be_yaml = false;  // it failed on something that YAML allows, such as an unquoted word
};

bool looks_like_json(std::string_view text);

// JSON as people write it, with comments, trailing commas and line breaks inside strings.
JsonAttempt read_json_text(const std::string& name, std::string_view text, Reading reading);

}  // namespace unrest
