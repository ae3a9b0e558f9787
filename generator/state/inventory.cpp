#include "generator/state/inventory.hpp"

#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "specs/resources/naming.hpp"
#include "specs/resources/representation.hpp"
#include "specs/schema/shape.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_seen_of_a_kind = 24;
constexpr std::size_t most_taken_from_a_list = 6;
constexpr std::size_t most_read_from_a_list = 1000;
constexpr double least_merit = 0.02;
constexpr double most_merit = 10;
constexpr int worst_luck = -4;
constexpr std::size_t most_sightings = 1'000'000;

std::uint64_t address_of(const Kind& kind, const std::vector<Json>& keys) {
  std::uint64_t hash = stable_hash(kind.path);
  for (const Json& key : keys) hash = stable_hash(plain_text(key) + "\n", hash);
  return hash;
}

// The same under any parent, for servers that look a child up by its own id alone.
std::uint64_t bare_address_of(const Kind& kind, const std::vector<Json>& keys) {
  return stable_hash(plain_text(keys.back()), stable_hash(kind.noun));
}

std::uint64_t collection_of(const Case& creation, const ResourceModel& model) {
  const Kind& kind = *model.part_of(*creation.operation).yields.front().kind;
  return address_of(kind, path_keys(creation, kind.first_own_key()));
}

}  // namespace

std::vector<Json> path_keys(const Draft& draft, std::size_t count) {
  std::vector<Json> keys;
  for (std::size_t i = 0; i < count; ++i) {
    const Json* key = draft.inputs.find(draft.operation->parameters.at(i));
    keys.push_back(key != nullptr ? *key : Json());
  }
  return keys;
}

const std::vector<ThingPtr>& Inventory::things_of(const Kind& kind) {
  std::vector<ThingPtr>& things = shelves_[kind.index].things;
  std::erase_if(things, [](const ThingPtr& thing) {
    if (thing->exists()) return false;
    thing->referred.clear();  // or each would keep alive all that came before it
    return true;
  });
  return things;
}

ThingPtr Inventory::find(const Kind& kind, const std::vector<Json>& keys) {
  for (const ThingPtr& thing : things_of(kind)) {
    if (std::ranges::equal(thing->keys, keys, {}, plain_text, plain_text)) return thing;
  }
  return nullptr;
}

bool Inventory::known_before(const Kind& kind, const std::vector<Json>& keys, std::uint64_t moment) const {
  const auto sighting = sightings_.find(address_of(kind, keys));
  return sighting != sightings_.end() && sighting->second.first < moment && !sighting->second.last_creation;
}

void Inventory::count_creations_in_flight(const Case& creating, int change) {
  for (const Yield& yield : model_.part_of(*creating.operation).yields) {
    shelves_[yield.kind->index].creations_in_flight += change;
    ++shelves_[yield.kind->index].stirrings;
  }
}

std::optional<std::uint64_t> Inventory::lull_in(const Kind& kind) const {
  const Shelf& shelf = shelves_[kind.index];
  return shelf.creations_in_flight == 0 ? std::optional(shelf.stirrings) : std::nullopt;
}

bool Inventory::may_be_replaced(const Thing& thing, std::uint64_t moment) const {
  const auto sighting = sightings_.find(address_of(*thing.kind, thing.keys));
  return !lull_in(*thing.kind) || sighting == sightings_.end() || sighting->second.last_creation >= moment;
}

void Inventory::sight(std::uint64_t address, Sighting sighting) {
  if (sightings_.size() >= most_sightings)
    std::erase_if(sightings_, [](const auto& entry) { return entry.second.last_creation.has_value(); });
  if (sightings_.size() >= most_sightings) return;
  Sighting& known = sightings_.try_emplace(address, sighting).first->second;
  known.last_creation = std::max(known.last_creation, sighting.last_creation);
}

void Inventory::add_created(ThingPtr thing, std::uint64_t now) {
  if (const ThingPtr listed = find(*thing->kind, thing->keys)) listed->gone = true;
  sight(address_of(*thing->kind, thing->keys), {now, now});
  shelves_[thing->kind->index].things.push_back(std::move(thing));
}

const HeldValues* Inventory::held_beside(const Case& creation) const {
  const auto found = held_.find(collection_of(creation, model_));
  return found != held_.end() ? &found->second : nullptr;
}

void Inventory::set_held_beside(const Case& creation, HeldValues held) {
  held_.emplace(collection_of(creation, model_), std::move(held));
}

void Inventory::observe(const Case& sent, const Response& response, const Json& body, std::uint64_t now) {
  if (!sent.method.empty()) return;
  weigh(sent, response, body);
  if (!response.succeeded()) return;
  glossary_.absorb(body);
  if (sent.is_about_target(model_)) sent.target->etag = response.headers.get("ETag");
  for (Thing* thing = sent.target.get(); thing != nullptr; thing = thing->parent.get())
    thing->glossary.absorb(body);
  if (sent.operation->method != "GET") return;

  const Part& part = model_.part_of(*sent.operation);
  for (const Yield& yield : part.yields) harvest(sent, yield, body, now);
  const bool found_by_chance = part.on_item &&
                               (sent.target == nullptr || sent.target->kind != part.subject) &&
                               !sent.varied.starts_with("/path");
  if (found_by_chance && !Shape::of(part.subject->keys.back()->schema).choices)
    add_seen(sent, {.kind = part.subject, .keys = path_keys(sent, part.subject->keys.size()), .fields = body},
             false, now);
}

void Inventory::weigh(const Case& sent, const Response& response, const Json& body) {
  const Part& part = model_.part_of(*sent.operation);
  Thing* target = sent.target.get();
  if (target == nullptr || !sent.varied.empty() || sent.damage != nullptr ||
      !lies_under(part.subject, target->kind))
    return;
  const bool reads_it = target->kind == part.subject && part.subject->reader == sent.operation;
  int& luck = target->luck[sent.operation->index];
  if (response.succeeded()) {
    // What works here after failing elsewhere shows that this resource is the richer one.
    const double gain = luck > 0 ? 0 : failing_.erase(sent.operation->index) > 0 ? 0.5 : 0.02;
    for (Thing* thing = target; thing != nullptr; thing = thing->parent.get())
      thing->merit = std::min(thing->merit + gain, most_merit);
    luck = 1;
  } else if (luck = std::max(luck - 1, worst_luck); luck < 0) {
    failing_.insert(sent.operation->index);
  }
  if (response.status / 100 == 3 && response.status != 304 && target->is_own() &&
      !contains(response.headers.get("Location"), percent_encode(plain_text(target->keys.front())))) {
    target->merit = least_merit;
  } else if (!sent.guessed && (response.absent() || response.status == 403 || response.status == 423)) {
    target->merit = std::max(target->merit * (reads_it ? 0.1 : 0.97), least_merit);
  }
  if (!reads_it || !response.succeeded() || !body.is_object()) return;
  const Json& resource = *find_at(body, single_resource(body, target->kind->noun));
  const auto again = read_keys(*target->kind, resource, target->key_pointers);
  if (again && again->values.back() == target->keys.back())
    shelves_[target->kind->index].key_pointers = target->key_pointers;
  target->fields = resource;
}

void Inventory::harvest(const Case& sent, const Yield& yield, const Json& body, std::uint64_t now) {
  const Kind& kind = *yield.kind;
  const Json* list = yield.linked.empty() ? listed_resources(body, kind.noun) : nullptr;
  const Json single =
      list != nullptr
          ? Json()
          : Json::array({yield.linked.empty() ? *find_at(body, single_resource(body, kind.noun)) : body});
  const std::vector<Json> prefix = path_keys(sent, kind.first_own_key());
  std::size_t read = 0;
  for (const Json& item : list != nullptr ? *list : single) {
    if (++read > most_read_from_a_list) break;
    const auto proved =
        read_keys(kind, item, yield.linked.empty() ? shelves_[kind.index].key_pointers : yield.linked);
    for (KeyGuess& guess : proved ? std::vector{*proved} : guess_keys(kind, item)) {
      std::vector<Json> keys = prefix;
      keys.insert(keys.end(), guess.values.begin(), guess.values.end());
      // Every id is remembered, since none of them can then be taken for ours; few are kept for use.
      if (read <= most_taken_from_a_list || things_of(kind).size() < most_seen_of_a_kind / 2) {
        const double merit = guess.likelihood / (yield.evidence <= Evidence::link ? 100.0 : 150.0);
        const bool sure = guess.likelihood >= sure_key_likelihood ||
                          (yield.evidence == Evidence::collection && !is_id_name(kind.keys.back()->name) &&
                           guess.values.back().is_string());
        add_seen(sent,
                 {.kind = &kind,
                  .keys = keys,
                  .key_pointers = guess.pointers,
                  .fields = item,
                  .merit = merit * merit},
                 sure, now);
      }
      sight(address_of(kind, keys), {now});
      if (sent.target == nullptr || !sent.target->is_own()) sight(bare_address_of(kind, keys), {now});
      if (guess.likelihood >= sure_key_likelihood) break;
    }
  }
}

void Inventory::add_seen(const Case& sent, Thing thing, bool sure, std::uint64_t now) {
  const Kind& kind = *thing.kind;
  Shelf& shelf = shelves_[kind.index];
  const auto sighting = sightings_.find(address_of(kind, thing.keys));
  const bool was_ours = sighting != sightings_.end() && sighting->second.last_creation;
  if (thing.keys.empty() || was_ours || shelf.creations_in_flight > 0 || find(kind, thing.keys) != nullptr)
    return;

  if (kind.parent != nullptr) thing.parent = find(*kind.parent, path_keys(sent, kind.first_own_key()));
  if (kind.parent != nullptr && thing.parent == nullptr && sent.target != nullptr && sent.target->is_own())
    thing.parent = sent.target;
  if (sent.target != nullptr && !sent.target->exists()) return;
  if (thing.parent != nullptr) thing.provenance = thing.parent->provenance;
  thing.provenance.resize(thing.keys.size());
  const bool under_own = thing.parent != nullptr && thing.parent->is_own();
  // An id may be that of something shared, which a server finds whatever parent the path names.
  const bool scoped = !is_id_name(kind.keys.back()->name) && thing.keys.back().is_string();
  if (under_own && sure && (scoped || contains(json_text(thing.fields), run_marker_)) &&
      !sightings_.contains(bare_address_of(kind, thing.keys)))
    thing.origin = Origin::inherited;
  if (!under_own) sight(bare_address_of(kind, thing.keys), {now});
  sight(address_of(kind, thing.keys), {now});

  const auto is_seen = [](const ThingPtr& other) { return other->origin != Origin::created; };
  if (static_cast<std::size_t>(std::ranges::count_if(shelf.things, is_seen)) >= most_seen_of_a_kind) {
    const auto worst = std::ranges::min_element(
        shelf.things, {}, [&](const ThingPtr& other) { return is_seen(other) ? other->merit : 1e9; });
    if ((*worst)->merit > thing.merit) return;
    shelf.things.erase(worst);
  }
  shelf.things.push_back(std::make_shared<Thing>(std::move(thing)));
}

}  // namespace unrest
