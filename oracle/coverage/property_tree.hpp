#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "specs/schema/schema.hpp"

namespace unrest {

// Those, and all that they include, offer as alternatives or hold as items.
Schemas with_parts(Schemas schemas);

// By name, each with its parts. `hidden` is readOnly for a request, and writeOnly for an answer.
std::map<std::string_view, Schemas> visible_properties(const Schemas& parts, bool Schema::* hidden);

// The properties that an answer may have, numbered from the shallowest. Lists are seen through, so that a
// list's items and a lone object have theirs alike. A large document has half a million, so each is kept
// small.
class PropertyTree {
 public:
  PropertyTree() = default;
  explicit PropertyTree(const Schemas& bodies);

  std::size_t size() const { return nodes_.size() - 1; }
  std::string pointer_of(std::size_t property) const;
  std::set<std::size_t> properties_of(const Json& body) const;

 private:
  struct Node {
    std::string_view name;  // lives in the schema
    std::uint16_t holder = 0;
    std::uint16_t members_begin = 0;
    std::uint16_t members_end = 0;
  };

  void find_below(const Node& holder, const Json& value, std::set<std::size_t>& found) const;

  std::vector<Node> nodes_ = std::vector<Node>(1);  // the first is the body itself
};

}  // namespace unrest
