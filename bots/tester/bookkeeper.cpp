#include "bots/tester/bookkeeper.hpp"

#include <fmt/format.h>

#include "bots/collector/matching.hpp"
#include "bots/tester/ledger_entries.hpp"
#include "bots/tester/neighbours.hpp"
#include "core/text/text.hpp"
#include "specs/resources/naming.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

// Enough that one spoiled resource does not block the operations under it.
constexpr std::size_t most_kept_of_a_kind = 6;

constexpr std::size_t most_unaccounted = 3;

// What a creation will make where the client chooses the id.
ThingPtr thing_at_own_path(const Case& creation, const Kind& kind) {
  return std::make_shared<Thing>(Thing{.kind = &kind,
                                       .keys = path_keys(creation, kind.keys.size()),
                                       .provenance = std::vector<Provenance>(kind.keys.size()),
                                       .origin = Origin::created,
                                       .parent = creation.target});
}

// The nearest resource above that the ledger holds.
std::string entry_above(const Thing* thing) {
  while (thing != nullptr && thing->entry.empty()) thing = thing->parent.get();
  return thing != nullptr ? thing->entry : "";
}

}  // namespace

// Runs that shared a marker would each take the other's resources for its own. So the seed alone decides it
// only in a run that can be repeated, and only if no other run is known to have it.
Bookkeeper::Bookkeeper(Session& session, Collector& collector)
    : session_(session), collector_(collector), locator_(session), lulls_(session) {
  const bool repeatable = session.settings.workers == 1 && session.settings.budget.requests;
  if (!repeatable || collector.is_marker_taken(session.marker.run()))
    session.marker.vary(session.courier.producer());
}

void Bookkeeper::give_way_to_twin(const Case& sent, const Response& response) {
  const std::string& run = session_.marker.run();
  if (!has_written_ && contains(lower(response.body), run) && !contains(json_text(sent.inputs.values), run))
    session_.marker.vary(session_.courier.producer());
}

bool Bookkeeper::may_create(const Operation& operation) const {
  const std::size_t cap = session_.settings.max_live_resources;
  const Writes level = session_.world.policy.level_for(operation);
  const auto lost = unaccounted_.find(operation.index);
  if (level == Writes::own && lost != unaccounted_.end() && lost->second >= most_unaccounted) return false;
  if (collector_.live() + unsettled_ >= cap ||
      (level < Writes::all && overwriting_.contains(operation.index)))
    return false;
  return level == Writes::all ||
         (!collector_.is_failing(operation.name) && collector_.abandoned(operation.name) < cap);
}

Task<Outcome> Bookkeeper::send(Case sent, Handling handling, bool reserve) {
  const ResourceModel& model = session_.world.model;
  const bool doomed =
      session_.settings.mode == Mode::positive && session_.judge(sent).validity == Validity::invalid;
  // Any POST may turn out to have created something.
  const bool creates = sent.creates || (sent.operation->method == "POST" && sent.method.empty());
  bool allowed = !doomed;
  if (allowed && creates) co_await lulls_.wait_out(sent.operation);
  if (allowed && sent.creates) allowed = co_await spares_neighbours(&session_, sent);
  if (allowed && !sent.is_read() && session_.settings.reads_before_writing)
    allowed = co_await aims_at_ours(sent);
  if (!allowed || (sent.creates && !may_create(*sent.operation)))
    co_return Outcome{.response = {.trouble = Trouble::cancelled}};
  has_written_ = has_written_ || !sent.is_read();
  const bool changes = !sent.is_read() && sent.is_about_target(model);
  Task<Outcome> sending = creates                      ? create(sent, handling, reserve)
                          : sent.deletes_target(model) ? remove(sent, handling)
                          : changes                    ? change(sent, handling)
                                                       : session_.perform(sent, handling);
  Outcome outcome = co_await sending;
  give_way_to_twin(sent, outcome.response);
  co_return outcome;
}

// After a database is restored, our ids may be other people's. One that is casts doubt on all the rest.
Task<bool> Bookkeeper::aims_at_ours(Case write) {
  std::vector<ThingPtr> things = write.referred;
  if (write.target != nullptr) things.push_back(write.target);
  const bool existed = std::ranges::all_of(things, &Thing::exists);
  for (const ThingPtr& thing : things) {
    const Collector::Tenure tenure = co_await collector_.check_tenure(entry_above(&thing->primary()));
    if (tenure == Collector::Tenure::lost) session_.abandon_own();
    if (tenure != Collector::Tenure::kept) co_return false;
  }
  co_return !existed || std::ranges::all_of(things, &Thing::exists);
}

Task<Outcome> Bookkeeper::remove(Case sent, Handling handling) {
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
  if (!doomed.entry.empty()) co_await collector_.release_children(doomed.entry);
  Outcome outcome = co_await session_.perform(sent, std::move(handling));
  doomed.reserved = was_reserved;
  // Where that 2xx proved nothing, the collector's plain deletion does.
  if (doomed.gone && !doomed.entry.empty()) co_await collector_.release(doomed.entry);
  co_return outcome;
}

// Keeps the ledger's idea of where the marker is true at every moment, since a kill may come at any.
Task<Outcome> Bookkeeper::change(Case sent, Handling handling) {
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
  if (outcome.response.succeeded()) follow_move(sent.target, resource);
  if (sent.target->primary().collected) co_await collector_.release(id);
  co_return outcome;
}

LedgerEntry Bookkeeper::open_entry(const Case& sent) {
  const Part& part = session_.world.model.part_of(*sent.operation);
  const Identity& identity = session_.courier.identities()[sent.user];
  LedgerEntry entry{
      .id = fmt::format("{}-{}-{}", session_.courier.producer(), session_.marker.run(), ++serial_),
      .parent = entry_above(sent.target.get()),
      .order = serial_,
      .operation = sent.operation->name,
      .base_url = session_.settings.base_url_of(*sent.operation),
      .user = identity.has_credentials() ? identity.name() : "",
      .marker = session_.marker.run(),
      .marked_fields = sent.marked_fields};
  const Kind* kind = sent.creates ? part.deletable() : nullptr;
  if (kind == nullptr) return entry;
  if (part.yields.front().evidence == Evidence::own_path) {
    const ThingPtr thing = thing_at_own_path(sent, *part.subject);
    if (!sent.guessed || contains(json_text(thing->keys), entry.marker) ||
        session_.world.policy.level_for(*sent.operation) < Writes::all) {
      add_location(entry, session_, thing);
    }
  } else {
    add_search(entry, session_, sent, *kind, locator_.key_pointers(*sent.operation, *kind));
  }
  collector_.record(entry);
  return entry;
}

Task<Outcome> Bookkeeper::create(Case sent, Handling handling, bool reserve) {
  LedgerEntry entry = open_entry(sent);
  const std::size_t pending = sent.creates && !entry.located ? 1 : 0;
  unsettled_ += pending;
  session_.inventory.count_creations_in_flight(sent, 1);
  Outcome outcome = co_await session_.perform(sent, std::move(handling));
  Whereabouts found;
  if (outcome.response.succeeded()) found = co_await locator_.locate(sent, outcome);
  const std::vector<ThingPtr>& addresses = found.addresses;
  session_.inventory.count_creations_in_flight(sent, -1);

  unsettled_ -= pending;
  close_entry(std::move(entry), sent, outcome, found);
  for (const ThingPtr& thing : addresses) session_.inventory.add_created(thing, session_.sent());
  if (addresses.empty()) co_return outcome;
  if (addresses.front()->gone) {
    if (!addresses.front()->entry.empty()) co_await collector_.release(addresses.front()->entry);
    co_return outcome;
  }
  outcome.created = addresses.front();
  outcome.created->reserved = true;
  co_await retire_surplus(outcome.created->kind);
  outcome.created->reserved = reserve;
  co_return outcome;
}

void Bookkeeper::close_entry(LedgerEntry entry, const Case& sent, const Outcome& outcome,
                             const Whereabouts& found) {
  const Response& response = outcome.response;
  const bool unclear = response.was_sent() && (response.status == 0 || response.status >= 500);
  const auto deletable = std::ranges::find_if(
      found.addresses, [](const ThingPtr& thing) { return thing->kind->deleter != nullptr; });
  if (deletable != found.addresses.end() && !(*deletable)->key_pointers.empty())
    entry.key_pointers = (*deletable)->key_pointers;
  entry.answered = response.status != 0 || !response.was_sent();

  const bool searchable =
      !entry.list_urls.empty() && !entry.key_pointers.empty() && !entry.marked_fields.empty();
  if (searchable && (entry.parent.empty() || unclear) && !overwriting_.contains(sent.operation->index))
    keep_standing_search(entry, unclear);

  if (deletable != found.addresses.end() && add_location(entry, session_, *deletable)) {
    // The server may not have kept the marker where we put it.
    const Json& fields = (*deletable)->fields;
    if (!fingerprint_of(fields).empty() || sent.damage != nullptr)
      entry.marked_fields = marked_members(fields, entry.marker);
    found.addresses.front()->entry = entry.id;
    return collector_.record(entry);
  }
  if (entry.located && (unclear || (response.succeeded() && contains(entry.removal.url, sent.marker))))
    return collector_.record(entry);
  collector_.forget(entry.id);
  const bool accounted_for = !entry.parent.empty() || (searchable && (unclear || found.addresses.empty())) ||
                             (entry.located && response.status != 201);
  if (!accounted_for || found.strangers != nullptr) name_leftover(entry, sent, outcome, found);
}

// One search of each listing finds, at the end, whatever was created unseen, has moved or would not go.
void Bookkeeper::keep_standing_search(const LedgerEntry& entry, bool unclear) {
  const std::string listing = entry.operation + " " + std::string(cut(entry.list_urls.front(), "?").first);
  const std::string& id = searches_.try_emplace(listing, entry.id + "-search").first->second;
  const LedgerEntry* earlier = collector_.find(id);
  LedgerEntry standing = earlier != nullptr ? *earlier : entry;
  standing.id = id;
  standing.answered = standing.answered && !unclear;
  standing.key_pointers = entry.key_pointers;
  for (const std::string& name : entry.marked_fields) add_once(standing.marked_fields, name);
  if (earlier == nullptr || standing != *earlier) collector_.record(standing);
}

void Bookkeeper::doubt_deletions(const Operation& creator) {
  collector_.give_up({creator.name, "", "what is deleted can still be read", false});
}

std::string Bookkeeper::url_of(const ThingPtr& thing) {
  const Operation* operation = thing->kind->reader != nullptr ? thing->kind->reader : thing->kind->deleter;
  const auto about = operation != nullptr ? session_.case_about(*operation, thing) : std::nullopt;
  if (!about) return "";
  const std::string url = session_.encode(*about).url;
  return session_.world.model.part_of(*operation).is_addressed_by_query() ? url
                                                                          : std::string(cut(url, "?").first);
}

void Bookkeeper::name_leftover(const LedgerEntry& entry, const Case& sent, const Outcome& outcome,
                               const Whereabouts& found) {
  const Response& response = outcome.response;
  const bool echoed = !sent.marker.empty() && contains(response.body, sent.marker);
  if (found.strangers != nullptr) {
    const ThingPtr known = session_.inventory.find(*found.strangers->kind, found.strangers->keys);
    if (!echoed || (known != nullptr && known->is_own())) return;
    overwriting_.insert(sent.operation->index);
    // It now carries our marker, so no search may be left to find it, in this run or after a kill.
    if (LedgerEntry theirs = entry; add_location(theirs, session_, found.strangers))
      collector_.spare(address_of(theirs));
    for (const auto& [listing, id] : searches_) {
      if (listing.starts_with(entry.operation + " ")) collector_.forget(id);
    }
    return collector_.give_up({entry.operation, url_of(found.strangers),
                               "it seems to have changed an existing resource, which was not deleted"});
  }
  if (!response.succeeded()) {
    const bool unclear = response.was_sent() && !response.refused() && response.status / 100 != 3 &&
                         sent.creates && outcome.verdict.validity != Validity::invalid;
    if (unclear)
      collector_.give_up({entry.operation, "",
                          "its creation failed in a way that does not say whether it took place", false});
    return;
  }
  const bool meant_to_delete = !entry.removal_pattern.url.empty();
  // Many frameworks answer a creation with 200: what we sent, and an id.
  const Json& resource = outcome.resource("");
  const bool looks_stored =
      sent.target == nullptr && !fingerprint_of(resource).empty() &&
      std::ranges::any_of(members_of(member(sent.inputs.values, "body")), [&](const auto& field) {
        return !is_id_name(field.first) && member(resource, field.first) == field.second;
      });
  const bool certain = response.status == 201 || !found.addresses.empty() ||
                       (looks_stored && (echoed || collector_.abandoned(entry.operation) > 0));
  if (!certain && !meant_to_delete && !looks_stored) return;
  ++unaccounted_[sent.operation->index];
  collector_.give_up({entry.operation, found.addresses.empty() ? "" : url_of(found.addresses.front()),
                      meant_to_delete ? "its answer did not show a new resource's id"
                                      : "Unrest knows no operation that deletes it",
                      certain});
}

// An update may give a resource another key, as a new title gives an article a new slug.
void Bookkeeper::follow_move(const ThingPtr& thing, const Json& resource) {
  const auto keys = read_keys(*thing->kind, resource, thing->key_pointers);
  const LedgerEntry* known = collector_.find(thing->primary().entry);
  if (!keys || known == nullptr || plain_text(keys->values.back()) == plain_text(thing->keys.back()) ||
      !fits_fingerprint(resource, known->fingerprint))
    return;
  const auto moved = std::make_shared<Thing>(*thing);
  std::ranges::copy(keys->values,
                    moved->keys.begin() + static_cast<std::ptrdiff_t>(thing->kind->first_own_key()));
  moved->fields = resource;
  if (session_.inventory.known_before(*moved->kind, moved->keys, session_.sent())) return;
  LedgerEntry entry = *known;
  if (add_location(entry, session_, moved)) collector_.record(entry);
  thing->primary().collected = thing->primary().gone = true;
}

Task<> Bookkeeper::retire_all() {
  for (const std::string& entry : session_.abandon_own()) co_await collector_.release(entry);
}

Task<> Bookkeeper::retire_surplus(const Kind* kind) {
  std::vector<ThingPtr> kept = session_.inventory.things_of(*kind);
  std::erase_if(kept, [](const ThingPtr& thing) { return thing->origin != Origin::created; });
  const bool crowded = collector_.live() + most_kept_of_a_kind >= session_.settings.max_live_resources;
  if (kept.size() <= (crowded ? 1 : most_kept_of_a_kind)) co_return;
  // What a flow has reserved must keep all that it stands on.
  std::set<const Thing*> needed;
  std::set<const Thing*> referred;  // and deleting these may take others along
  for (const Kind& other : session_.world.model.kinds()) {
    for (const ThingPtr& thing : session_.inventory.things_of(other)) {
      for (const ThingPtr& named : thing->referred) referred.insert(&named->primary());
      for (const Thing* at = thing->reserved ? thing.get() : nullptr; at != nullptr; at = at->parent.get())
        needed.insert(at);
    }
  }
  std::erase_if(kept, [&](const ThingPtr& thing) {
    return thing->primary().in_use > 0 || needed.contains(&thing->primary());
  });
  if (kept.empty()) co_return;
  Thing& least = (*std::ranges::min_element(kept, {}, [&](const ThingPtr& thing) {
                   return thing->primary().merit + (referred.contains(&thing->primary()) ? 100 : 0);
                 }))->primary();
  session_.note_retirement(least);
  least.gone = true;
  ++least.changes;
  const std::string entry = least.entry;
  if (!entry.empty()) co_await collector_.release(entry);
}

}  // namespace unrest
