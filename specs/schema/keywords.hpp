#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "specs/document/library.hpp"
#include "specs/schema/schema.hpp"

// What JSON Schema's keywords hold, apart from what they mean.
namespace unrest {

// The dialect that a standard meta-schema's URI stands for.
std::optional<Dialect> dialect_of_uri(std::string_view uri);

void for_each_subschema(const Node& schema, const std::function<void(const Node&)>& visit);

// What validating against the dialect's meta-schema would say. Documents refer to those by URL, and
// this saves fetching them.
bool is_well_formed_schema(const Json& schema, Dialect dialect);

}  // namespace unrest
