#include "bots/tester/neighbours.hpp"

#include "bots/collector/pages.hpp"
#include "bots/tester/ledger_entries.hpp"
#include "core/json/pointer.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_pages_of_neighbours = 20;  // they come out of the run's budget

bool lands_among_strangers(const Case& creation, const World& world) {
  return world.policy.level_for(*creation.operation) < Writes::all &&
         (creation.target == nullptr || !creation.target->is_own()) &&
         world.model.part_of(*creation.operation).yields.front().evidence != Evidence::own_path;
}

HeldValues held_in(const Pages& listing, const Kind& kind) {
  HeldValues held;
  for (const Json& page : listing.bodies) {
    const Json* items = listed_resources(page, kind.noun);
    for (const Json& item : elements_of(items != nullptr ? *items : page)) held.absorb(item);
  }
  return held;
}

}  // namespace

Task<bool> spares_neighbours(Session* session, Case creation) {
  const World& world = session->world;
  if (!lands_among_strangers(creation, world) || world.inventory.held_beside(creation) != nullptr)
    co_return true;
  const Kind* kind = world.model.part_of(*creation.operation).yields.front().kind;
  const std::vector<const Operation*> listers = listers_beside(creation, *kind, world.model);
  const std::vector<Slot> keys = possible_keys(creation);
  if (listers.empty() || keys.empty()) co_return true;

  const Request request = listing_beside(*session, creation, *listers.front());
  const std::string user = session->courier.identities()[creation.user].name();
  const Pages listing =
      co_await read_pages(&session->courier, request, user, "survey", most_pages_of_neighbours);
  HeldValues held = held_in(listing, *kind);
  const bool repeats = std::ranges::any_of(keys, [&](const Slot& slot) {
    return held.holds(slot.name, *find_at(creation.inputs.values, slot.pointer));
  });
  world.inventory.set_held_beside(creation, std::move(held));
  co_return !repeats;
}

}  // namespace unrest
