#include "oracle/coverage/property_tree.hpp"

#include <deque>

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// Documents whose objects all embed each other have no end of properties. The shallowest are counted.
constexpr std::size_t most_properties_an_answer = 1000;
constexpr std::size_t deepest_property = 6;
constexpr std::size_t list_items_read = 50;

}  // namespace

Schemas with_parts(Schemas schemas) {
  std::erase(schemas, nullptr);
  for (std::size_t next = 0; next < schemas.size(); ++next) {
    const Schema& schema = *schemas[next];
    for (const Schemas* parts : {&schema.all_of, &schema.any_of, &schema.one_of, &schema.prefix_items}) {
      for (const Schema* part : *parts) add_once(schemas, part);
    }
    if (schema.items != nullptr) add_once(schemas, schema.items);
  }
  return schemas;
}

std::map<std::string_view, Schemas> visible_properties(const Schemas& parts, bool Schema::* hidden) {
  std::map<std::string_view, Schemas> properties;
  for (const Schema* part : parts) {
    for (const auto& [name, schema] : part->properties) properties[name].push_back(schema);
  }
  for (auto& [name, schemas] : properties) schemas = with_parts(std::move(schemas));
  std::erase_if(properties, [&](const auto& entry) { return std::ranges::any_of(entry.second, hidden); });
  return properties;
}

PropertyTree::PropertyTree(const Schemas& bodies) {
  struct Pending {
    std::uint16_t holder;
    Schemas parts;
    Schemas above;  // so that a schema that holds itself is counted once
    std::size_t depth;
  };
  const auto next_node = [&] { return static_cast<std::uint16_t>(nodes_.size()); };
  for (std::deque<Pending> queue = {{0, with_parts(bodies), {}, 1}};
       !queue.empty() && size() < most_properties_an_answer; queue.pop_front()) {
    Pending& next = queue.front();
    std::erase_if(next.parts, [&](const Schema* part) { return has(next.above, part); });
    next.above.insert(next.above.end(), next.parts.begin(), next.parts.end());
    nodes_[next.holder].members_begin = next_node();
    for (auto& [name, parts] : visible_properties(next.parts, &Schema::write_only)) {
      if (size() == most_properties_an_answer) break;
      const bool has_members =
          std::ranges::any_of(parts, [](const Schema* part) { return !part->properties.empty(); });
      if (has_members && next.depth < deepest_property)
        queue.push_back({next_node(), std::move(parts), next.above, next.depth + 1});
      nodes_.push_back({name, next.holder});
    }
    nodes_[next.holder].members_end = next_node();
  }
  nodes_.shrink_to_fit();
}

std::string PropertyTree::pointer_of(std::size_t property) const {
  const Node& node = nodes_[property + 1];
  return pointer_to(node.holder == 0 ? "" : pointer_of(node.holder - 1U), node.name);
}

std::set<std::size_t> PropertyTree::properties_of(const Json& body) const {
  std::set<std::size_t> found;
  find_below(nodes_.front(), body, found);
  return found;
}

void PropertyTree::find_below(const Node& holder, const Json& value, std::set<std::size_t>& found) const {
  if (holder.members_begin == holder.members_end) return;
  const Json::array_t& list = elements_of(value);
  for (std::size_t index = 0; index < std::min(list.size(), list_items_read); ++index)
    find_below(holder, list[index], found);
  if (!value.is_object()) return;
  for (std::size_t node = holder.members_begin; node < holder.members_end; ++node) {
    const Json* held = find_member(value, nodes_[node].name);
    if (held == nullptr) continue;
    found.insert(node - 1);
    find_below(nodes_[node], *held, found);
  }
}

}  // namespace unrest
