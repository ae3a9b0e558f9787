#include "generator/state/held_values.hpp"

#include "core/json/pointer.hpp"
#include "core/marker.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr int deepest_held_field = 2;  // enough for an envelope, or for "attributes"

using HeldFields = std::set<std::pair<std::string, std::uint64_t>>;

// Servers read "80" as 80, and may ignore letter case.
std::uint64_t hash_of_field(const std::string& field, const Json& value) {
  return stable_hash(lower(trim(plain_text(value))), stable_hash(field + "="));
}

void gather_fields(const Json& object, int depth, HeldFields& fields) {
  for (const auto& [name, value] : members_of(object)) {
    const std::string field = plain_name(name);
    if (value.is_number() || (value.is_string() && !string_of(value).empty()))
      fields.emplace(field, hash_of_field(field, value));
    if (depth < deepest_held_field) gather_fields(value, depth + 1, fields);
  }
}

// Servers allow few values for these, whatever the document says, and all resources share them.
bool names_a_category(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return !words.empty() && is_one_of(words.back(), {"type", "kind", "status", "state", "mode", "role",
                                                    "format", "unit", "category", "currency", "country",
                                                    "language", "locale", "timezone", "visibility"});
}

}  // namespace

void HeldValues::absorb(const Json& item) {
  // Pages may overlap.
  if (!items_.insert(stable_hash(json_text(item))).second) return;
  HeldFields fields;
  gather_fields(item, 0, fields);
  for (const auto& [field, hash] : fields) {
    if (!values_.insert(hash).second) repeating_.insert(field);
  }
}

bool HeldValues::holds(std::string_view field, const Json& value) const {
  const std::string plain = plain_name(field);
  return !repeating_.contains(plain) && values_.contains(hash_of_field(plain, value));
}

std::vector<Slot> possible_keys(const Case& creation) {
  std::vector<Slot> slots = slots_of(*creation.operation, creation.inputs);
  std::erase_if(slots, [&](const Slot& slot) {
    const Json& value = *find_at(creation.inputs.values, slot.pointer);
    const bool refers =
        std::ranges::any_of(creation.uses, [&](const auto& use) { return use.first == slot.pointer; });
    const bool is_field = (slot.in_body() || slot.pointer.starts_with("/query/")) && !slot.name.empty() &&
                          find_at(creation.inputs.values, pointer_parent(slot.pointer))->is_object();
    return !is_field || refers || slot.shape.choices || !(value.is_string() || value.is_number()) ||
           carries_marker(value, creation.marker) || names_a_category(slot.name);
  });
  return slots;
}

}  // namespace unrest
