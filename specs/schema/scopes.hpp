#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "specs/document/library.hpp"
#include "specs/schema/schema.hpp"

namespace unrest {

// Knows every $id and $anchor, and so what a schema's $ref means.
class Scopes {
 public:
  Scopes(Library& library, Dialect dialect) : library_(library), dialect_(dialect) {}

  // Learns the identifiers in a schema and below it.
  void index(const Node& schema);
  SchemaScope& scope_of(const Node& schema);
  Result<Node> resolve(const Node& from, const std::string& reference);

  struct DynamicAnchor {
    SchemaScope* scope;
    std::string name;  // empty for $recursiveAnchor
    Node schema;
  };
  // Those found since the last call.
  std::vector<DynamicAnchor> take_dynamic_anchors() { return std::exchange(dynamic_anchors_, {}); }

 private:
  void index(const Node& schema, SchemaScope& outer);
  SchemaScope& open_scope(const Node& top, std::string uri, SchemaScope inherited);
  SchemaScope& file_scope(const Source& source);

  Library& library_;
  Dialect dialect_;
  std::deque<SchemaScope> scopes_;
  std::unordered_map<const Json*, SchemaScope*> opened_at_;
  std::map<std::string, Node> identified_;  // by URI, with "#name" for an anchor
  std::vector<DynamicAnchor> dynamic_anchors_;
};

}  // namespace unrest
