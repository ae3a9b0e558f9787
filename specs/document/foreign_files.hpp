#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/json/json.hpp"
#include "core/problem.hpp"

namespace unrest {

// Says what a file is that was given in place of an OpenAPI document, if that can be told. `root` is
// null when the text is neither JSON nor YAML.
std::optional<Problem> name_foreign_file(std::string name, std::string_view text, const Json& root);

}  // namespace unrest
