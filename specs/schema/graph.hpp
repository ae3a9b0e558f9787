#pragma once

#include <deque>
#include <unordered_map>

#include "specs/schema/scopes.hpp"

namespace unrest {

// Compiles schemas, each once, and owns them. What cannot be read is reported to the library and
// leaves its schema `unknown`; nothing here fails.
class SchemaGraph {
 public:
  SchemaGraph(Library& library, Dialect dialect) : library_(library), scopes_(library, dialect) {}

  // The schema at that node, with all that it refers to.
  const Schema* compile(const Node& node);
  // For a schema that no document spells out. It starts by accepting anything.
  Schema& invent() { return schemas_.emplace_back(); }

 private:
  const Schema* schedule(const Node& node);
  const Schema* schedule_member(const Node& node, std::string_view keyword);
  Schemas schedule_list(const Node& node, std::string_view keyword);
  const Schema* schedule_reference(const Node& node, std::string_view keyword, Schema& schema);

  void read(const Node& node, Schema& schema);
  void read_array_parts(const Node& node, Schema& schema);
  void read_object_parts(const Node& node, Schema& schema);
  void read_compositions(const Node& node, Schema& schema);
  void read_discriminator(const Node& node, Schema& schema);
  Node definitions() const;
  const std::vector<Node>& heirs_of(const Node& parent);

  Library& library_;
  Scopes scopes_;
  std::deque<Schema> schemas_;
  std::unordered_map<const Json*, const Schema*> compiled_;
  // A work list, not recursion: chains of references in real documents are thousands long.
  std::vector<std::pair<Node, Schema*>> unread_;
  std::optional<std::unordered_map<const Json*, std::vector<Node>>> heirs_;
};

}  // namespace unrest
