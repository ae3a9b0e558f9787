#include "specs/document/overlay.hpp"

#include <map>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "specs/document/json_path.hpp"
#include "specs/document/source_marks.hpp"
#include "specs/document/value_extent.hpp"

namespace unrest {
namespace {

// For all of an overlay's paths: enough to search the largest public documents from end to end many times.
constexpr std::size_t max_overlay_steps = 50'000'000;

std::size_t pointer_depth(std::string_view pointer) {
  return static_cast<std::size_t>(std::ranges::count(pointer, '/'));
}

// Takes the elements at `steps` out of an array, and notes where the others go.
void remove_elements(Json& array, const std::string& pointer, const std::set<std::string>& steps,
                     std::vector<MovedValue>& moves) {
  Json kept = Json::array();
  for (std::size_t index = 0; index < array.size(); ++index) {
    if (steps.contains(std::to_string(index))) continue;
    if (index != kept.size()) moves.push_back({pointer_to(pointer, index), pointer_to(pointer, kept.size())});
    kept.push_back(std::move(array[index]));
  }
  array = std::move(kept);
}

// The deepest go first, since removing an element changes the pointers into those after it.
void remove_values(Source& document, const std::set<std::string>& pointers) {
  using StepsByParent = std::map<std::string, std::set<std::string>>;
  std::map<std::size_t, StepsByParent, std::greater<>> levels;
  for (const std::string& pointer : pointers) {
    levels[pointer_depth(pointer)][std::string(pointer_parent(pointer))].insert(
        pointer_steps(pointer).back());
  }
  for (const auto& [depth, parents] : levels) {
    std::vector<MovedValue> moves;
    for (const auto& [pointer, steps] : parents) {
      Json& parent = *find_at(document.root, pointer);
      if (parent.is_array()) {
        remove_elements(parent, pointer, steps, moves);
      } else {
        for (const std::string& name : steps) parent.erase(name);
      }
    }
    move_marks(document, moves);
  }
}

class OverlayApplier {
 public:
  OverlayApplier(const Source& overlay, Source& document) : overlay_(overlay), document_(document) {}

  void apply() {
    read_version();
    const Json& actions = member(overlay_.root, "actions");
    if (!actions.is_array()) {
      fail("/actions", "the overlay has no list of actions", "add actions: [{target: $.info, update: {…}}]");
    }
    for (std::size_t index = 0; index < actions.size(); ++index) {
      apply_action(actions[index], pointer_to("/actions", index));
    }
  }

 private:
  void read_version() {
    const Json* declared = find_member(overlay_.root, "overlay");
    if (declared == nullptr) {
      fail("", "this is not an OpenAPI Overlay: it has no top-level \"overlay\" key",
           "start it with overlay: 1.1.0");
    }
    const std::vector<std::string> version = split(plain_text(*declared), ".");
    if (version[0] != "1")
      fail("/overlay", "this is not a version that Unrest reads", "use Overlay 1.0 or 1.1");
    kinds_must_agree_ = version.size() > 1 && version[1] != "0";
  }

  void check_keys(const Json& action, const std::string& at) const {
    const std::vector<std::string> keys = {"target", "description", "update", "copy", "remove"};
    if (!action.is_object())
      fail(at, "an action must be an object", "give it a target, and update, copy or remove");
    for (const auto& [key, value] : members_of(action)) {
      if (key == "$ref")
        fail(pointer_to(at, key), "reusable actions are not supported", "write the action in place");
      if (has(keys, key) || key.starts_with("x-")) continue;
      fail(pointer_to(at, key), fmt::format("an action has no key \"{}\"", printable(shorten(key, 80))),
           suggest_name(key, keys));
    }
    if (action.contains("remove") && !action["remove"].is_boolean()) {
      fail(at + "/remove", "remove must be true or false", "name what to remove in the target");
    }
    if (action.contains("update") && action.contains("copy")) {
      fail(at, "an action cannot both update and copy", "make two actions of it");
    }
  }

  void apply_action(const Json& action, const std::string& at) {
    check_keys(action, at);
    const std::set<std::string> targets = select(action, at, "target");
    if (targets.empty()) {
      note(at + "/target", "the target selects nothing, so the action has no effect",
           "check it against the document");
    } else if (member(action, "remove") == true) {
      if (targets.contains(""))
        fail(at + "/target", "the whole document cannot be removed", "select a part of it");
      remove_values(document_, targets);
    } else if (action.contains("copy")) {
      update(targets, value_to_copy(action, at), at + "/copy");
    } else if (action.contains("update")) {
      update(targets, action["update"], at + "/update");
    } else if (!action.contains("remove")) {
      note(at, "the action has no effect", "give it update, copy or remove");
    }
  }

  std::set<std::string> select(const Json& action, const std::string& at, const std::string& key) {
    const std::string place = pointer_to(at, key);
    const Json& text = member(action, key);
    if (!text.is_string())
      fail(place, "the action needs a JSONPath as its " + key, "write it like $.paths['/pets'].get");
    const Result<JsonPath> path = parse_json_path(string_of(text));
    if (!path) fail(place, path.problem().message, path.problem().remedy);
    auto matches = select_json_path(*path, document_.root, steps_left_);
    if (!matches) {
      fail(place, "the overlay's paths take more than the limit of " + counted(max_overlay_steps, "step"),
           "name the way down in place of ..");
    }
    std::set<std::string> pointers;
    for (JsonPathMatch& match : *matches) pointers.insert(std::move(match.pointer));
    return pointers;
  }

  // A copy, since the original may lie inside a target.
  Json value_to_copy(const Json& action, const std::string& at) {
    const std::set<std::string> originals = select(action, at, "copy");
    if (originals.size() != 1) {
      fail(at + "/copy", "copy selects " + counted(originals.size(), "value"), "make it select exactly one");
    }
    return *find_at(document_.root, *originals.begin());
  }

  void update(const std::set<std::string>& targets, const Json& change, const std::string& at) {
    const ValueExtent extent = extent_of(change);
    copied_bytes_ += extent.bytes * targets.size();
    if (copied_bytes_ > max_copied_bytes) {
      fail(at, fmt::format("the overlay adds more than the limit of {} MiB", max_copied_bytes >> 20),
           "add a large value once, and refer to it with $ref");
    }
    // Inner targets go first, since updating an outer one may replace them.
    for (const std::string& pointer : std::views::reverse(targets)) {
      Json& target = *find_at(document_.root, pointer);
      const bool appends = target.is_array() && !change.is_array();
      if (pointer_depth(pointer) + extent.levels + (appends ? 1 : 0) > max_json_depth) {
        fail(at, "the result is nested deeper than the limit of " + counted(max_json_depth, "level"),
             "refer to the value with $ref");
      }
      if (appends) {
        target.push_back(change);
      } else {
        merge(target, change, pointer, at, true);
      }
    }
  }

  void merge(Json& target, const Json& change, const std::string& pointer, const std::string& at,
             bool is_selected) {
    if (target.is_object() && change.is_object()) {
      for (const auto& [name, value] : members_of(change)) {
        merge(target[name], value, pointer_to(pointer, name), at, false);
      }
    } else if (target.is_array() && change.is_array()) {
      target.insert(target.end(), change.begin(), change.end());
    } else if (!target.is_structured() || !change.is_null()) {  // an empty key, as in "tags:", adds nothing
      const bool agree = target.is_null() || (target.is_primitive() && change.is_primitive());
      if (!agree && (is_selected || kinds_must_agree_)) {
        fail(at,
             fmt::format("cannot merge this {} into the {} at #{}", change.type_name(), target.type_name(),
                         printable(shorten(pointer, 200))),
             "to replace a value, remove it in one action and update its parent in the next");
      }
      target = change;
    }
  }

  void note(const std::string& pointer, std::string message, std::string remedy) {
    document_.problems.push_back({overlay_.where(pointer), std::move(message), std::move(remedy)});
  }

  [[noreturn]] void fail(const std::string& pointer, std::string message, std::string remedy) const {
    throw Fatal({overlay_.where(pointer), std::move(message), std::move(remedy)});
  }

  const Source& overlay_;
  Source& document_;
  bool kinds_must_agree_ = true;  // Overlay 1.0 lets a property be replaced by a value of another kind
  std::size_t steps_left_ = max_overlay_steps;
  std::size_t copied_bytes_ = 0;
};

}  // namespace

std::optional<Problem> apply_overlay(const Source& overlay, Source& document) {
  try {
    OverlayApplier(overlay, document).apply();
    return std::nullopt;
  } catch (const Fatal& fatal) {
    return fatal.problem();
  }
}

}  // namespace unrest
