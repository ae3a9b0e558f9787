#pragma once

#include "specs/api/operation.hpp"
#include "specs/document/library.hpp"
#include "specs/schema/graph.hpp"

namespace unrest {

struct ReadContext {
  Library& library;
  SchemaGraph& graph;
  int version;
};

// Fails only when no sensible request could be made. Lesser problems go to the library.
Result<Operation> read_operation(ReadContext context, const Heading& heading, const Node& path_item,
                                 const Node& node);

}  // namespace unrest
