#include "bots/replayer/casting.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "specs/resources/naming.hpp"

namespace unrest {
namespace {

Problem not_ours(const Operation& operation) {
  return {"", operation.name + " would write to something that this replay did not create",
          "run fuzz again or, on a disposable server, pass --writes all"};
}

// What stands at that kind's place in the path. One that we know nothing of is a stranger's.
ThingPtr thing_in_path(const Kind* kind, const Draft& draft, Inventory& inventory) {
  if (kind == nullptr || kind->keys.empty()) return nullptr;
  const std::vector<Json> keys = path_keys(draft, kind->keys.size());
  if (ThingPtr known = inventory.find(*kind, keys)) return known;
  return std::make_shared<Thing>(Thing{.kind = kind,
                                       .keys = keys,
                                       .provenance = std::vector<Provenance>(keys.size()),
                                       .parent = thing_in_path(kind->parent, draft, inventory)});
}

// What the binder is to bind a write around.
Aim aim_of(Case& write, const World& world) {
  const Part& part = world.model.part_of(*write.operation);
  if (const Json* id = part.addressed != nullptr ? find_at(write.inputs.values, part.address) : nullptr) {
    const ThingPtr named = world.inventory.find(*part.addressed, {*id});
    if (named != nullptr && named->is_own()) return {named};
  }
  ThingPtr focus = thing_in_path(part.subject, write, world.inventory);
  const bool creates = part.creates() && write.method.empty();
  write.must_create =
      creates && part.yields.front().evidence == Evidence::own_path && focus != nullptr && !focus->is_own();
  if (write.must_create) focus = focus->parent;
  const Writes level = world.policy.level_for(*write.operation);
  if (level == Writes::all || (level == Writes::add && creates && part.deletable() != nullptr))
    return {focus};
  ThingPtr own = focus;
  while (own != nullptr && !own->is_own()) own = own->parent;
  // Under a resource of ours, a listing may yet show that what the path names came with it.
  return {.focus = own, .keeps_path = focus != nullptr && own == nullptr};
}

std::vector<std::string> changed_inputs(const Inputs& before, const Inputs& after) {
  std::vector<std::string> pointers;
  for (const Json& change : Json::diff(before.values, after.values))
    pointers.push_back(text_member(change, "path"));
  return pointers;
}

// The binder passed this request once. So if it would now put a marker somewhere, that input was the one
// that had been varied on purpose.
std::string varied_input(const Case& write, const Verdict& verdict, const World& world,
                         const ThingPtr& focus) {
  if (!verdict.pointer.empty() && verdict.validity == Validity::invalid) return verdict.pointer;
  Case bound = write;
  bind_case(bound, world, focus);
  for (const std::string& pointer : changed_inputs(write.inputs, bound.inputs)) {
    const Json* value = find_at(bound.inputs.values, pointer);
    // The step may have been recorded under a higher --writes, with the name of something that exists.
    const bool may_name = world.policy.level_for(*write.operation) < Writes::all &&
                          is_handle_name(pointer_steps(pointer).back());
    if (value != nullptr && carries_marker(*value, write.marker) && !may_name) return pointer;
  }
  return "";
}

// The binder names any resource of ours, and the scene means a certain one.
void name_own(Case& bound, const Case& wanted, const Cue& cue) {
  for (const auto& [pointer, thing] : cue.own) {
    const Json* value = find_at(wanted.inputs.values, pointer);
    if (value == nullptr || pointer.starts_with("/path/") || !thing->exists()) continue;
    apply_edit(bound.inputs.values, {pointer, *value}, wanted.inputs.values);
    if (bound.target == nullptr || !bound.target->is_within(*thing)) add_once(bound.referred, thing);
  }
}

bool differs_only_in_ids(const Case& wanted, const Case& bound) {
  const std::vector<Slot> slots = slots_of(*bound.operation, bound.inputs);
  return std::ranges::all_of(changed_inputs(wanted.inputs, bound.inputs), [&](const std::string& pointer) {
    const auto slot = std::ranges::find(slots, pointer, &Slot::pointer);
    if (slot == slots.end() || pointer == wanted.varied) return false;
    return std::ranges::any_of(bound.uses, [&](const auto& use) { return use.first == pointer; }) ||
           slot->in_path() || (is_id_name(slot->name) && !bound.guessed) ||
           may_have_to_be_unique(slot->shape, slot->name) || lower(pointer) == "/header/if-match";
  });
}

bool goes_to_same_place(const Case& wanted, const Case& bound, const ResourceModel& model) {
  const Part& part = model.part_of(*wanted.operation);
  const bool renamed = bound.creates && wanted.must_create;
  const std::size_t keys = renamed                   ? part.subject->first_own_key()
                           : part.subject != nullptr ? part.subject->keys.size()
                                                     : 0;
  if (!std::ranges::equal(path_keys(wanted, keys), path_keys(bound, keys), {}, plain_text, plain_text))
    return false;
  if (part.addressed != nullptr && has(changed_inputs(wanted.inputs, bound.inputs), part.address))
    return false;
  // A server that takes any method may act on it, so at every level it goes only to what we created.
  return wanted.method.empty() || (bound.target != nullptr && bound.target->origin == Origin::created &&
                                   bound.target->kind == part.subject);
}

// The binder has not seen what is in a body that a server can read and we cannot.
bool hides_inputs(const Case& write, const Request& request) {
  if (std::ranges::none_of(request.body.value_or(""), is_alphanumeric) || write.inputs.body() != nullptr ||
      write.damage != nullptr)
    return false;
  const ParsedJson parsed = parse_json(*request.body);
  const bool broken_json =
      !parsed.value && !parsed.beyond_limits && has(std::string_view("{[\""), request.body->front());
  return !broken_json;
}

Casting casting_of(Case bound, const Case& wanted, const Cue& cue, const Session& session) {
  Request request = session.encode(bound);
  const Request unbound = session.encode(wanted);
  bool faithful = differs_only_in_ids(wanted, bound) && unbound.url == cue.request.url;
  if (request.body == unbound.body) {
    request.body = cue.request.body;
    request.headers.remove("Content-Type");
    if (const std::string* type = cue.request.headers.find("Content-Type"))
      request.headers.add("Content-Type", *type);
  } else {
    faithful = faithful && unbound.body == cue.request.body;
  }
  return {std::move(bound), std::move(request), faithful};
}

// What exists before we write is never ours, whatever a creation answers. So the top level is read first, as
// in a run's survey, and so is what a stranger's resource holds before we add to it.
Task<> look_around(Session* session, const Operation* writer, ThingPtr focus) {
  const World& world = session->world;
  for (const Operation* operation : session->settings.operations) {
    if (operation->method != "GET" || has(operation->path, '{') ||
        session->standing_of(*operation).requests > 0)
      continue;
    Case read = session->memory_of(*operation).fresh_case(world, fill::least);
    read.strategy = "replay";
    if (bind_case(read, world).usable && !session->exhausted()) co_await session->perform(std::move(read));
  }
  const Kind* created = world.model.part_of(*writer).deletable();
  if (created == nullptr || focus == nullptr || focus->is_own()) co_return;
  for (const Operation* lister : created->listers) {
    const auto listing = session->tests(lister) ? session->case_about(*lister, focus) : std::nullopt;
    if (listing && listing->is_read()) co_await session->perform(*listing);
  }
}

}  // namespace

Task<Result<Casting>> cast(Crew crew, Cue cue) {
  const World& world = crew.session.world;
  const Operation& operation = *cue.scene.operation;
  Case wanted{draft_of(cue.scene, cue.request)};
  wanted.strategy = "replay";
  wanted.marker = cue.marker;
  wanted.settled = true;
  wanted.ordinary = false;
  const bool harmless =
      wanted.method == "TRACE" && is_read_method(operation.method) && world.policy.writes() >= Writes::add;
  if (harmless || (wanted.is_read() && wanted.method.empty())) {
    const ThingPtr thing = thing_in_path(world.model.part_of(operation).subject, wanted, world.inventory);
    if (thing != nullptr && thing->is_own()) wanted.target = thing;
    co_return Casting{std::move(wanted), cue.request};
  }
  if (hides_inputs(wanted, cue.request) && world.policy.level_for(operation) < Writes::all)
    co_return not_ours(operation);

  for (const auto& [pointer, thing] : cue.own) wanted.references.push_back(pointer);
  const Aim aim = aim_of(wanted, world);
  co_await look_around(&crew.session, &operation, aim.focus);
  wanted.varied =
      varied_input(wanted, judge_request(operation, cue.request, cue.scene.base_url), world, aim.focus);
  Effort effort;
  std::optional<Case> bound = co_await crew.explorer.prepare(wanted, aim, &effort);
  if (!bound || !goes_to_same_place(wanted, *bound, world.model)) co_return not_ours(operation);
  name_own(*bound, wanted, cue);
  co_return casting_of(std::move(*bound), wanted, cue, crew.session);
}

}  // namespace unrest
