#pragma once

#include <string>
#include <string_view>

#include "specs/api/api.hpp"

// What `init` writes.
namespace unrest {

constexpr std::string_view config_schema_file = "unrest.schema.json";

// The JSON Schema of unrest.yaml, for editors.
std::string_view config_schema();
// A short unrest.yaml that works as it stands, with the usual settings as comments. `url` may be empty.
std::string starter_config(const Api& api, const std::string& spec, const std::string& url);

}  // namespace unrest
