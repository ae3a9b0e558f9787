#include "bots/tester/locator.hpp"

#include "core/text/text.hpp"
#include "oracle/checks/lifecycle.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

constexpr int most_route_misses = 3;

}  // namespace

bool may_be_scoped(const Draft& creation, const Operation& reader) {
  const auto is_in_body = [](const auto& use) { return use.first.starts_with("/body/"); };
  const auto may_name_scope = [](const Parameter& parameter) {
    return parameter.in == Location::query && !parameter.required &&
           Shape::of(parameter.schema).alternatives().front().likely_types() != type::boolean;
  };
  return std::ranges::any_of(creation.uses, is_in_body) &&
         std::ranges::any_of(reader.parameters, may_name_scope);
}

std::vector<Yield> Locator::yields_of(const Case& sent, const Response& response) const {
  const Part& part = session_.world.model.part_of(*sent.operation);
  std::vector<Yield> yields = sent.creates ? part.yields : std::vector<Yield>();
  std::erase_if(yields, std::not_fn(&Yield::creates));
  const Kind* pointed =
      yields.empty() && response.status == 201 ? kind_at_location(session_.world.model, response) : nullptr;
  if (pointed != nullptr && lies_under(part.subject, pointed->parent))
    yields.push_back({pointed, Evidence::link, true});
  return yields;
}

bool Locator::was_there(const Thing& thing, const Outcome& outcome) {
  const ThingPtr known = session_.inventory.find(*thing.kind, thing.keys);
  return session_.inventory.known_before(*thing.kind, thing.keys, outcome.number) ||
         (known != nullptr && known->is_own());
}

Task<Whereabouts> Locator::locate(Case sent, Outcome outcome) {
  const Operation& operation = *sent.operation;
  const CreationAnswer answer{sent, outcome.deed, outcome.response, outcome.body, session_.marker.run()};
  if (outcome.response.status == 201) answering_201_.insert(operation.index);
  // Where 201 means new, 200 does not.
  const bool updated =
      outcome.response.status == 200 && operation.method == "POST" &&
      (session_.world.model.part_of(operation).upserts || answering_201_.contains(operation.index));

  Whereabouts found;
  for (const Yield& yield : yields_of(sent, outcome.response)) {
    if (updated || answers_with_another(answer, yield.kind->noun, session_.world.today)) {
      const std::vector<Candidate> candidates =
          candidates_for(answer, yield, key_pointers(operation, *yield.kind));
      if (!candidates.empty() && candidates.front().sure && found.addresses.empty())
        found.strangers = candidates.front().thing;
      break;
    }
    const ThingPtr thing = co_await locate_as(yield, &answer, &outcome, found.addresses.empty());
    if (thing == nullptr) continue;
    if (!found.addresses.empty())
      std::tie(thing->parent, thing->alias) = std::pair(found.addresses.front(), true);
    found.addresses.push_back(thing);
  }
  co_return found;
}

Task<ThingPtr> Locator::locate_as(Yield yield, const CreationAnswer* answer, const Outcome* outcome,
                                  bool first) {
  const Case& sent = answer->sent;
  Route& route = routes_[{sent.operation->index, yield.kind->index}];
  const bool declared = yield.evidence <= Evidence::link;
  const bool created = outcome->response.status == 201;
  const bool under_own = yield.kind->parent != nullptr && sent.target != nullptr && sent.target->is_own();
  if (!declared && !route.proved && route.misses >= most_route_misses) co_return nullptr;

  ThingPtr missing;
  const std::vector<Candidate> candidates = candidates_for(*answer, yield, route.key_pointers);
  for (const Candidate& candidate : candidates) {
    const Thing& thing = *candidate.thing;
    const bool old = was_there(thing, *outcome);
    if (old && candidate.sure) break;
    // A kind that is only like the answer's needs more than a likeness.
    if (old || !(declared || candidate.marked || under_own || (route.proved && created))) continue;
    // A new sort of creation may be the one that is not stored.
    const bool worth_reading =
        !route.proved || thing.key_pointers != route.key_pointers || (declared && created && outcome->is_new);
    Reading reading = Reading::unknown;
    if (worth_reading) reading = co_await read_back(candidate.thing, &sent, false, false);
    const bool presumed = candidate.sure && (declared || route.proved ||
                                             contains(plain_text(thing.keys.back()), answer->run_marker));
    if (reading == Reading::same || (reading == Reading::unknown && presumed)) {
      route = {thing.key_pointers, route.proved || reading == Reading::same, 0};
      co_return candidate.thing;
    }
    if (reading == Reading::absent && presumed && declared && missing == nullptr) missing = candidate.thing;
  }
  ++route.misses;
  if (missing == nullptr || !first) co_return nullptr;

  const bool accuse = created && outcome->verdict.validity == Validity::valid && !outcome->verdict.exotic;
  const Reading late = co_await read_back(missing, &sent, true, accuse);
  // It is no use to other requests, but still worth deleting: it may be only the read that fails.
  missing->gone = true;
  co_return late == Reading::other ? nullptr : missing;
}

Task<Locator::Reading> Locator::read_back(ThingPtr thing, const Case* sent, bool last_chance, bool accuse) {
  const Operation* reader = thing->kind->reader;
  const auto read = reader != nullptr ? session_.case_about(*reader, thing, last_chance) : std::nullopt;
  if (!read) co_return Reading::unknown;
  const auto calm = session_.calm_around(*thing);
  if (accuse && !session_.has_reported(created_not_found(*sent->operation, *reader, 0)))
    co_await session_.courier.clock().sleep(wait_for_consistency);
  Handling handling;
  handling.judge = [&](const Outcome& outcome) {
    const bool fair = accuse && calm && calm == session_.calm_around(*thing) && !read->guessed &&
                      !outcome.verdict.may_miss && !may_be_scoped(*sent, *reader);
    return fair && outcome.response.absent()
               ? std::optional(created_not_found(*sent->operation, *reader, outcome.response.status))
               : std::nullopt;
  };
  const Json made = thing->fields;
  const Outcome outcome = co_await session_.perform(*read, handling);
  if (outcome.response.absent()) co_return Reading::absent;
  if (outcome.response.status == 400 || outcome.response.status == 422) co_return Reading::other;
  if (!outcome.response.succeeded() || outcome.body.is_null()) co_return Reading::unknown;

  const Json& resource = outcome.resource(thing->kind->noun);
  const auto was_kept = [&](const std::string& name) {
    return member(resource, name).is_string() &&
           (!made.contains(name) || contains(text_member(made, name), sent->marker));
  };
  const bool lacks_marker = !contains(lower(outcome.response.body), sent->marker) &&
                            std::ranges::any_of(sent->marked_fields, was_kept);
  co_return fits_fingerprint(resource, fingerprint_of(made)) && !lacks_marker ? Reading::same
                                                                              : Reading::other;
}

}  // namespace unrest
