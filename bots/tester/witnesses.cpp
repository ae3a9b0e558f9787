#include "bots/tester/witnesses.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_witnesses = 3;

// The outermost item on the way to the field that the message names, if it names one.
const Json* item_named_by(const Failure& failure, const Json& body) {
  const std::string_view path = cut(failure.message, " /").second;
  std::string pointer;
  for (const std::string& step : split(path.substr(0, path.find_first_of(" ,")), "/")) {
    const Json* parent = find_at(body, pointer);
    pointer += "/" + step;
    if (parent != nullptr && parent->is_array() && !step.empty()) return find_at(body, pointer);
  }
  return nullptr;
}

// Ids repeat from kind to kind, so one alone counts only among the kinds that the list is known to show.
ThingPtr own_thing_shown_as(const Json& item, const Operation& lister, const World& world) {
  for (const Yield& yield : world.model.part_of(lister).yields) {
    for (const ThingPtr& thing : world.inventory.things_of(*yield.kind)) {
      const auto keys = thing->is_own() ? read_keys(*yield.kind, item, thing->key_pointers) : std::nullopt;
      if (keys && !keys->values.empty() &&
          plain_text(keys->values.back()) == plain_text(thing->keys.back()) &&
          fits_fingerprint(item, fingerprint_of(thing->fields)))
        return thing;
    }
  }
  const NamedValues fingerprint = fingerprint_of(item);
  const std::vector<std::string> markers = markers_in(json_text(item));
  for (const Kind& kind : world.model.kinds()) {
    for (const ThingPtr& thing : world.inventory.things_of(kind)) {
      if (thing->creation != nullptr && !fingerprint.empty() &&
          fingerprint_of(thing->fields) == fingerprint &&
          (fingerprint.size() > 1 || (!markers.empty() && markers_in(json_text(thing->fields)) == markers)))
        return thing;
    }
  }
  return nullptr;
}

bool may_be_of_this_run(const Json& item, const Operation& lister, const World& world,
                        std::uint64_t first_write) {
  if (contains(lower(json_text(item)), world.marker.run())) return true;
  return std::ranges::any_of(world.model.part_of(lister).yields, [&](const Yield& yield) {
    const std::vector<KeyGuess> guesses = guess_keys(*yield.kind, item);
    return yield.kind->parent == nullptr && !guesses.empty() &&
           !world.inventory.known_before(*yield.kind, guesses.front().values, first_write);
  });
}

}  // namespace

Witnesses witnesses_in(const Json& body, const std::vector<Failure>& failures, const Operation& lister,
                       const World& world, std::uint64_t first_write) {
  Witnesses witnesses;
  std::vector<const Json*> items;
  for (const Failure& failure : failures) {
    const Json* item = item_named_by(failure, body);
    if (item != nullptr && item->is_object()) add_once(items, item);
  }
  for (const Json* item : items) {
    const ThingPtr thing =
        witnesses.own.size() < most_witnesses ? own_thing_shown_as(*item, lister, world) : nullptr;
    if (thing != nullptr) witnesses.own.push_back(thing);
    if (thing == nullptr && may_be_of_this_run(*item, lister, world, first_write)) witnesses.complete = false;
  }
  return witnesses;
}

}  // namespace unrest
