#pragma once

#include "specs/document/library.hpp"
#include "specs/schema/schema.hpp"

// Reading the keywords of a schema that hold no other schema.
namespace unrest {

void read_annotations(const Node& node, Schema& schema);
void read_assertions(const Node& node, Schema& schema, Library& library);

// Reports a pattern that cannot be read, and marks its schema unknown.
std::optional<Pattern> read_pattern(const std::string& source, const Node& at, Schema& schema,
                                    Library& library);

}  // namespace unrest
