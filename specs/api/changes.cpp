#include "specs/api/changes.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_differences_listed = 200;
constexpr std::size_t longest_value_listed = 60;

// An operation, or something that is referred to, as its plain values by their paths.
struct Unit {
  std::map<std::string, std::string> values;
  std::set<std::string> references;  // the names of other units
};

// All of a document that its operations depend on.
class Outline {
 public:
  explicit Outline(Api& api) : library_(api.library()) {
    for (const char* key : {"servers", "host", "basePath", "security", "securityDefinitions"})
      flatten(library_.root()[key], key, units[whole]);
    flatten(library_.root()["components"]["securitySchemes"], "securitySchemes", units[whole]);
    for (const Heading& heading : api.headings()) {
      const auto [operation, path] = api.definition(heading.index);
      operations.insert(heading.name);
      flatten(operation, "", units[heading.name]);
      flatten(path["parameters"], "parameters", units[heading.name]);
    }
    for (; !pending_.empty(); pending_.pop_front())
      flatten(pending_.front().second, "", units[pending_.front().first]);
  }

  static constexpr const char* whole = "the document";

  std::map<std::string, Unit> units;
  std::set<std::string> operations;

 private:
  void flatten(const Node& node, const std::string& path, Unit& unit) {
    if (!node) return;
    const std::string prefix = path.empty() ? "" : path + "/";
    if (!node.value->is_structured()) unit.values[path] = json_text(*node.value);
    if (node.value->is_array()) flatten_list(node, prefix, unit);
    if (!node.value->is_object()) return;
    if (node.value->empty()) unit.values[path] = "{}";
    for (const auto& [key, inner] : node.members()) {
      const bool is_prose =
          is_one_of(key, {"description", "summary", "title", "example", "examples", "externalDocs"});
      if (is_prose && !path.ends_with("properties")) continue;
      if (key == "$ref" && inner.value->is_string()) refer(node, inner.text(), unit);
      flatten(inner, prefix + key, unit);
    }
  }

  // Items go by their names or values, so that one more of them does not shift the rest.
  void flatten_list(const Node& list, const std::string& prefix, Unit& unit) {
    std::size_t index = 0;
    for (const Node& item : list.elements()) {
      const std::string name = item["name"].text();
      if (item.value->is_structured()) {
        flatten(item, prefix + (name.empty() ? std::to_string(index++) : name), unit);
      } else {
        unit.values[prefix + plain_text(*item.value)] = "";
      }
    }
  }

  void refer(const Node& from, const std::string& reference, Unit& unit) {
    const Result<Node> target = library_.resolve(from, reference);
    if (!target) return;
    const std::string name =
        (target->source == library_.root().source ? "" : target->source->name) + "#" + target->pointer;
    unit.references.insert(name);
    if (units.try_emplace(name).second) pending_.emplace_back(name, *target);
  }

  Library& library_;
  std::deque<std::pair<std::string, Node>> pending_;
};

void list_differences(const std::string& name, const Unit& before, const Unit& after,
                      std::vector<std::string>& lines) {
  const auto shown = [](const std::string& value) { return shorten(value, longest_value_listed); };
  for (const auto& [path, value] : before.values) {
    const auto now = after.values.find(path);
    if (now == after.values.end()) {
      lines.push_back(fmt::format("{}: removed {}", name, path));
    } else if (now->second != value) {
      lines.push_back(fmt::format("{}: {} went from {} to {}", name, path, shown(value), shown(now->second)));
    }
  }
  for (const auto& [path, value] : after.values) {
    if (!before.values.contains(path))
      lines.push_back(fmt::format("{}: added {}{}", name, path, value.empty() ? "" : " as " + shown(value)));
  }
}

// Adds the units that refer to any of them, however indirectly.
void add_dependents(std::set<std::string>& names, const Outline& outline) {
  std::map<std::string, std::vector<std::string>> users;
  for (const auto& [name, unit] : outline.units) {
    for (const std::string& reference : unit.references) users[reference].push_back(name);
  }
  for (std::deque<std::string> pending(names.begin(), names.end()); !pending.empty(); pending.pop_front()) {
    for (const std::string& user : users[pending.front()]) {
      if (names.insert(user).second) pending.push_back(user);
    }
  }
}

}  // namespace

DocumentChanges changes_between(Api& before, Api& after) {
  const Outline old_outline(before);
  const Outline new_outline(after);
  DocumentChanges changes;
  for (const std::string& operation : old_outline.operations) {
    if (new_outline.operations.contains(operation)) continue;
    changes.removed.insert(operation);
    changes.lines.push_back("removed " + operation);
  }
  for (const std::string& operation : new_outline.operations) {
    if (!old_outline.operations.contains(operation)) changes.lines.push_back("added " + operation);
  }
  for (const auto& [name, unit] : new_outline.units) {
    const auto earlier = old_outline.units.find(name);
    if (earlier == old_outline.units.end() || earlier->second.values == unit.values) continue;
    changes.changed.insert(name);
    list_differences(name, earlier->second, unit, changes.lines);
  }
  add_dependents(changes.changed, new_outline);
  std::erase_if(changes.changed,
                [&](const std::string& name) { return !new_outline.operations.contains(name); });

  if (const std::size_t all = changes.lines.size(); all > most_differences_listed) {
    changes.lines.resize(most_differences_listed);
    changes.lines.push_back(fmt::format("and {} more", all - most_differences_listed));
  }
  return changes;
}

}  // namespace unrest
