#pragma once

#include "specs/api/operation_reader.hpp"

// Reading the parts that requests and responses share.
namespace unrest {

// Also for a response's header, and for a field of a 2.0 form.
Parameter read_parameter(ReadContext context, const Node& node, std::string name, Location in);

// The entries of a 3.x `content` map.
std::vector<Content> read_contents(ReadContext context, const Node& content);

// The schema at `schema`, with the examples and description that `holder` gives it.
const Schema* read_described_schema(ReadContext context, const Node& schema, const Node& holder);

}  // namespace unrest
