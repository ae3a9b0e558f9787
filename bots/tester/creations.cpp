#include "bots/tester/creations.hpp"

#include <fmt/format.h>

#include "bots/tester/ledger_entries.hpp"
#include "core/text/text.hpp"
#include "generator/state/candidates.hpp"
#include "oracle/checks/lifecycle.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

// Enough that one spoiled resource does not block the operations under it.
constexpr std::size_t most_kept_of_a_kind = 6;
constexpr int most_route_misses = 3;
constexpr std::size_t most_unaccounted = 3;
// For a store that is only eventually consistent.
constexpr Duration wait_before_accusing = std::chrono::milliseconds(200);

std::vector<std::string> marked_members(const Json& resource, std::string_view marker) {
  std::vector<std::string> names;
  for (const auto& [name, value] : members_of(resource)) {
    if (value.is_string() && contains(lower(string_of(value)), marker)) names.push_back(name);
  }
  return names;
}

// The nearest resource above that the ledger holds.
std::string entry_above(const Thing* thing) {
  while (thing != nullptr && thing->entry.empty()) thing = thing->parent.get();
  return thing != nullptr ? thing->entry : "";
}

}  // namespace

bool Creations::may_create(const Operation& operation) const {
  const std::size_t cap = session_.settings.max_live_resources;
  const Writes level = session_.world.policy.level_for(operation);
  const auto lost = unaccounted_.find(operation.index);
  if (level == Writes::own && lost != unaccounted_.end() && lost->second >= most_unaccounted) return false;
  if (collector_.live() + unsettled_ >= cap) return false;
  return level == Writes::all ||
         (!collector_.is_failing(operation.name) && collector_.abandoned(operation.name) < cap);
}

Task<Outcome> Creations::send(Case sent, Handling handling, bool reserve) {
  const ResourceModel& model = session_.world.model;
  const std::string& method = sent.method.empty() ? sent.operation->method : sent.method;
  const bool changes_item =
      sent.target != nullptr && !is_read_method(method) && model.part_of(*sent.operation).on_item;
  const bool creates = sent.creates || (method == "POST" && sent.method.empty());
  const bool deletes = sent.deletes_target(model);
  Task<Outcome> sending = creates        ? create(sent, handling, reserve)
                          : deletes      ? remove(sent, handling)
                          : changes_item ? change(sent, handling)
                                         : session_.perform(sent, handling);
  Outcome outcome = co_await sending;
  co_return outcome;
}

Task<Outcome> Creations::remove(Case sent, Handling handling) {
  Thing& doomed = sent.target->primary();
  const bool was_reserved = std::exchange(doomed.reserved, true);
  // The children go first: a server that does not cascade would keep them out of our reach.
  for (const Kind& kind : session_.world.model.kinds()) {
    for (const ThingPtr& thing : session_.inventory.things_of(kind)) {
      const bool is_child =
          &thing->primary() != &doomed && !thing->primary().entry.empty() && thing->is_within(doomed);
      if (is_child && !doomed.entry.empty()) thing->collected = thing->gone = true;
    }
  }
  if (!doomed.entry.empty()) co_await collector_.release(doomed.entry, true);
  Outcome outcome = co_await session_.perform(sent, std::move(handling));
  doomed.reserved = was_reserved;
  co_return outcome;
}

// Keeps the ledger's idea of where the marker is true at every moment, since a kill may come at any.
Task<Outcome> Creations::change(Case sent, Handling handling) {
  const std::string id = sent.target->primary().entry;
  const auto expect_marker_in = [&](const std::vector<std::string>& fields) {
    const LedgerEntry* known = collector_.find(id);
    if (known == nullptr || known->marked_fields == fields) return;
    LedgerEntry entry = *known;
    entry.marked_fields = fields;
    collector_.record(entry);
  };
  const std::vector<std::string> before =
      collector_.find(id) != nullptr ? collector_.find(id)->marked_fields : std::vector<std::string>();
  std::vector<std::string> kept = before;
  const Json& body = member(sent.inputs.values, "body");
  std::erase_if(kept, [&](const std::string& name) {
    const bool untouched = sent.operation->method == "PATCH" && body.is_object() && !body.contains(name);
    return !untouched &&
           (sent.damage != nullptr || !contains(text_member(body, name), session_.marker.run()));
  });
  expect_marker_in(kept);
  Outcome outcome = co_await session_.perform(sent, std::move(handling));
  const Json& resource = outcome.resource(sent.target->kind->noun);
  if (outcome.response.refused() || !outcome.response.was_sent()) expect_marker_in(before);
  if (outcome.response.succeeded() && !fingerprint_of(resource).empty())
    expect_marker_in(marked_members(resource, session_.marker.run()));
  co_return outcome;
}

LedgerEntry Creations::open_entry(const Case& sent) {
  const Part& part = session_.world.model.part_of(*sent.operation);
  LedgerEntry entry{.id = fmt::format("{}-{}", session_.courier.producer(), ++serial_),
                    .parent = entry_above(sent.target.get()),
                    .order = serial_,
                    .operation = sent.operation->name,
                    .base_url = session_.settings.base_url_of(*sent.operation),
                    .user = session_.courier.identities()[sent.user].name(),
                    .marker = session_.marker.run(),
                    .marked_fields = sent.marked_fields};
  const Kind* kind = sent.creates ? part.deletable() : nullptr;
  if (kind == nullptr) return entry;
  if (part.yields.front().evidence == Evidence::own_path) {
    const Response none;
    const Json nothing;
    const auto candidates =
        candidates_for({sent, nullptr, none, nothing, entry.marker}, part.yields.front(), {});
    if (!sent.guessed || contains(json_text(candidates.front().thing->keys), entry.marker) ||
        session_.world.policy.level_for(*sent.operation) < Writes::all) {
      add_location(entry, session_, candidates.front().thing);
    }
  } else {
    add_search(entry, session_, sent, *kind, routes_[{sent.operation->index, kind->index}].key_pointers);
  }
  collector_.record(entry);
  return entry;
}

Task<Outcome> Creations::create(Case sent, Handling handling, bool reserve) {
  if (sent.creates && !may_create(*sent.operation))
    co_return Outcome{.response = {.trouble = Trouble::cancelled}};
  LedgerEntry entry = open_entry(sent);
  const std::size_t pending = sent.creates && !entry.located ? 1 : 0;
  unsettled_ += pending;
  session_.inventory.count_creations_in_flight(sent, 1);
  Outcome outcome = co_await session_.perform(sent, std::move(handling));
  std::vector<ThingPtr> addresses;
  if (outcome.response.succeeded()) addresses = co_await locate(sent, outcome);
  session_.inventory.count_creations_in_flight(sent, -1);

  unsettled_ -= pending;
  close_entry(std::move(entry), sent, outcome, addresses);
  for (const ThingPtr& thing : addresses) session_.inventory.add_created(thing, session_.sent());
  if (addresses.empty() || addresses.front()->gone) co_return outcome;
  outcome.created = addresses.front();
  outcome.created->reserved = true;
  co_await retire_surplus(outcome.created->kind);
  outcome.created->reserved = reserve;
  co_return outcome;
}

void Creations::close_entry(LedgerEntry entry, const Case& sent, const Outcome& outcome,
                            const std::vector<ThingPtr>& addresses) {
  const Response& response = outcome.response;
  const bool was_recorded = collector_.find(entry.id) != nullptr;
  const bool goes_with_parent = !entry.parent.empty();
  const bool unclear = response.was_sent() && (response.status == 0 || response.status >= 500);
  const auto deletable =
      std::ranges::find_if(addresses, [](const ThingPtr& thing) { return thing->kind->deleter != nullptr; });
  if (deletable != addresses.end() && !(*deletable)->key_pointers.empty())
    entry.key_pointers = (*deletable)->key_pointers;
  entry.answered = response.status != 0;

  // One standing search of each listing finds, at the end, whatever was created unseen or has moved.
  const bool searchable =
      !entry.list_urls.empty() && !entry.key_pointers.empty() && !entry.marked_fields.empty();
  if (searchable && (!goes_with_parent || unclear)) {
    const auto [search, fresh] = searches_.try_emplace(
        entry.operation + " " + std::string(cut(entry.list_urls.front(), "?").first), entry.id + "-search");
    const LedgerEntry* earlier = collector_.find(search->second);
    LedgerEntry standing = earlier != nullptr ? *earlier : entry;
    standing.id = search->second;
    standing.answered = standing.answered && !unclear;
    standing.key_pointers = entry.key_pointers;
    for (const std::string& name : entry.marked_fields) add_once(standing.marked_fields, name);
    if (earlier == nullptr || standing != *earlier) collector_.record(standing);
  }

  if (deletable != addresses.end() && add_location(entry, session_, *deletable)) {
    // The server may not have kept the marker where we put it.
    const Json& fields = (*deletable)->fields;
    if (!fingerprint_of(fields).empty() || sent.damage != nullptr)
      entry.marked_fields = marked_members(fields, entry.marker);
    addresses.front()->entry = entry.id;
    return collector_.record(entry);
  }
  if (entry.located && (unclear || (response.succeeded() && contains(entry.removal.url, sent.marker))))
    return collector_.record(entry);
  collector_.forget(entry.id);
  // A PUT where something already stood made nothing new.
  if (was_recorded && entry.removal_pattern.url == entry.removal.url && response.status != 201) return;
  if (goes_with_parent || (searchable && (unclear || addresses.empty()))) return;
  if (unclear && sent.creates && outcome.verdict.validity != Validity::invalid) {
    collector_.give_up(
        {entry.operation, "", "its creation failed in a way that does not say whether it took place", false});
  } else if (response.status == 201 || (response.succeeded() && (was_recorded || !addresses.empty()))) {
    ++unaccounted_[sent.operation->index];
    const bool readable = !addresses.empty() && addresses.front()->kind->reader != nullptr;
    const auto read =
        readable ? session_.case_about(*addresses.front()->kind->reader, addresses.front()) : std::nullopt;
    collector_.give_up(
        {entry.operation, read ? session_.encode(*read).url : "",
         was_recorded ? "its answer did not show a new resource's id" : "no operation deletes it",
         response.status == 201 || !was_recorded});
  }
}

Task<std::vector<ThingPtr>> Creations::locate(Case sent, Outcome outcome) {
  const Part& part = session_.world.model.part_of(*sent.operation);
  const CreationAnswer answer{sent, outcome.deed, outcome.response, outcome.body, session_.marker.run()};
  std::vector<Yield> yields = sent.creates ? part.yields : std::vector<Yield>();
  const Kind* pointed = yields.empty() && outcome.response.status == 201
                            ? kind_at_location(session_.world.model, outcome.response)
                            : nullptr;
  if (pointed != nullptr && lies_under(part.subject, pointed->parent))
    yields.push_back({pointed, Evidence::link, true});

  std::vector<ThingPtr> addresses;
  for (const Yield& yield : yields) {
    Route& route = routes_[{sent.operation->index, yield.kind->index}];
    const bool declared = yield.evidence <= Evidence::link;
    if (!yield.creates || (!declared && !route.proved && route.misses >= most_route_misses) ||
        answers_with_another(answer, yield.kind->noun))
      continue;
    const std::vector<Candidate> candidates = candidates_for(answer, yield, route.key_pointers);
    ThingPtr found;
    ThingPtr missing;
    for (const Candidate& candidate : candidates) {
      const Thing& thing = *candidate.thing;
      const ThingPtr known = session_.inventory.find(*thing.kind, thing.keys);
      if (session_.inventory.known_before(*thing.kind, thing.keys, outcome.number) ||
          (known != nullptr && known->is_own())) {
        if (candidate.sure) break;
        continue;
      }
      const bool under_own = yield.kind->parent != nullptr && sent.target != nullptr && sent.target->is_own();
      if (!declared && !candidate.marked && !under_own && !(route.proved && outcome.response.status == 201))
        continue;
      std::optional<bool> confirmed;
      // A new sort of creation may be the one that is not stored.
      const bool novel = declared && outcome.reward > 0 && outcome.response.status == 201;
      if (!route.proved || thing.key_pointers != route.key_pointers || novel)
        confirmed = co_await confirm(candidate.thing, sent, false);
      const bool presumed = candidate.sure && (declared || route.proved ||
                                               contains(plain_text(thing.keys.back()), answer.run_marker));
      if (confirmed == false && presumed && declared && missing == nullptr) missing = candidate.thing;
      if (!confirmed.value_or(presumed)) continue;
      found = candidate.thing;
      route = {thing.key_pointers, route.proved || confirmed.has_value(), 0};
      break;
    }
    if (found == nullptr && missing != nullptr && addresses.empty()) {
      const bool accuse = outcome.response.status == 201 && outcome.verdict.validity == Validity::valid &&
                          !outcome.verdict.exotic;
      const std::optional<bool> late = co_await confirm(missing, sent, accuse);
      // Still worth deleting: it may be only the read that is broken.
      missing->gone = late == false;
      if (!missing->gone || missing->absent) found = missing;
    }
    route.misses += found == nullptr ? 1 : 0;
    if (found == nullptr) continue;
    if (!addresses.empty()) std::tie(found->parent, found->alias) = std::pair(addresses.front(), true);
    addresses.push_back(found);
  }
  co_return addresses;
}

Task<std::optional<bool>> Creations::confirm(ThingPtr thing, Case sent, bool accuse) {
  const Operation* reader = thing->kind->reader;
  const auto read = reader != nullptr ? session_.case_about(*reader, thing) : std::nullopt;
  if (!read) co_return std::nullopt;
  const auto calm = session_.calm_around(*thing);
  if (accuse && !session_.has_reported(created_not_found(*sent.operation, *reader, 0)))
    co_await session_.courier.clock().sleep(wait_before_accusing);
  Handling handling;
  handling.judge = [&](const Outcome& outcome) {
    const bool fair =
        calm && calm == session_.calm_around(*thing) && !read->guessed && !outcome.verdict.may_miss;
    return accuse && fair && outcome.response.absent()
               ? std::optional(created_not_found(*sent.operation, *reader, outcome.response.status))
               : std::nullopt;
  };
  const Json made = thing->fields;
  const Outcome outcome = co_await session_.perform(*read, handling);
  thing->absent = outcome.response.absent();
  if (thing->absent || outcome.response.status == 400 || outcome.response.status == 422) co_return false;
  if (!outcome.response.succeeded() || outcome.body.is_null()) co_return std::nullopt;

  const Json& resource = outcome.resource(thing->kind->noun);
  const bool lost_marker = !contains(lower(outcome.response.body), sent.marker) &&
                           std::ranges::any_of(sent.marked_fields, [&](const std::string& name) {
                             return member(resource, name).is_string() &&
                                    (!made.contains(name) || contains(text_member(made, name), sent.marker));
                           });
  co_return fits_fingerprint(resource, fingerprint_of(made)) && !lost_marker;
}

Task<> Creations::retire_surplus(const Kind* kind) {
  std::vector<ThingPtr> kept = session_.inventory.things_of(*kind);
  std::erase_if(kept, [](const ThingPtr& thing) { return thing->origin != Origin::created; });
  const bool crowded = collector_.live() + most_kept_of_a_kind >= session_.settings.max_live_resources;
  if (kept.size() <= (crowded ? 1 : most_kept_of_a_kind)) co_return;
  // What a flow has reserved must keep all that it stands on.
  std::set<const Thing*> needed;
  for (const Kind& other : session_.world.model.kinds()) {
    for (const ThingPtr& thing : session_.inventory.things_of(other)) {
      for (const Thing* at = thing->reserved ? thing.get() : nullptr; at != nullptr; at = at->parent.get())
        needed.insert(at);
    }
  }
  std::erase_if(kept, [&](const ThingPtr& thing) {
    return thing->primary().in_use > 0 || needed.contains(&thing->primary());
  });
  if (kept.empty()) co_return;
  Thing& least = (*std::ranges::min_element(kept, {}, [](const ThingPtr& thing) {
                   return thing->primary().merit;
                 }))->primary();
  least.gone = true;
  ++least.changes;
  const std::string entry = least.entry;
  if (!entry.empty()) co_await collector_.release(entry);
}

}  // namespace unrest
