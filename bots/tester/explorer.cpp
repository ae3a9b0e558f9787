#include "bots/tester/explorer.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "generator/repair/remedies.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

constexpr int deepest_provision = 5;
constexpr std::size_t most_provisions = 7;  // for one request
constexpr int provision_patience = 6;
constexpr int tries_to_suit_mode = 25;
constexpr int tries_for_new_read = 4;
constexpr int retries_elsewhere = 3;  // another worker may take or change even a new resource
constexpr double share_steered = 0.9;
constexpr std::uint64_t first_back_off = 40;  // requests

// Whether another input might do better. Servers also fail outright on what they should refuse.
bool is_repairable(const Response& response) {
  return has(std::array{400, 404, 409, 412, 422, 500}, response.status);
}

// Documents that mark nothing as required mostly need the fields that name things, and choke on the rest.
void add_telling_fields(Case& subject, const World& world) {
  const Inputs full =
      ValueMaker(world.random, world.today, fill::most, subject.marker).make_inputs(*subject.operation);
  for (const Slot& slot : slots_of(*subject.operation, full)) {
    const Json& value = *find_at(full.values, slot.pointer);
    if (!slot.is_body_field() || slot.required) continue;
    const bool refers =
        !world.model.kinds_named_by(slot.name).empty() && value.is_string() && slot.name.size() <= 8;
    const bool telling = refers || is_one_of(slot.name, {"name", "title", "type", "kind", "path"});
    apply_edit(subject.inputs.values, {slot.pointer, telling ? std::optional(value) : std::nullopt}, nullptr);
    if (refers) subject.references.push_back(slot.pointer);
  }
}

// A body that repeats what the resource already holds is the likeliest to be accepted.
void echo_fields(Case& subject, const Json& fields) {
  for (const Slot& slot : slots_of(*subject.operation, subject.inputs)) {
    const Json* held = slot.is_body_field() ? find_member(fields, slot.name) : nullptr;
    if (held != nullptr && fit_of(slot.declared, *held, Role::request) == Fit::yes)
      set_at(subject.inputs.values, slot.pointer, *held);
  }
}

// Gives the case an input that coverage still misses.
void grant(const Wish& wish, Case& subject, const World& world) {
  const Operation& operation = *subject.operation;
  ValueMaker maker = maker_for(subject, world, fill::most);
  const Inputs full = maker.make_inputs(operation);
  if (wish.content && wish.content != subject.inputs.content) {
    subject.inputs.content = *wish.content;
    subject.inputs.values["body"] =
        maker_for(subject, world).make(Shape::of(operation.bodies[*wish.content].schema), "");
  }
  const Json* present = find_at(subject.inputs.values, wish.pointer);
  const Json* usual = present != nullptr ? present : find_at(full.values, wish.pointer);
  if (usual == nullptr) return;
  Json value = wish.value ? *wish.value : *usual;
  if (wish.value && usual->is_array()) value = Json::array({value});
  apply_edit(subject.inputs.values, {wish.pointer, std::optional<Json>(std::in_place, value)}, full.values);
}

}  // namespace

Task<std::optional<Case>> Explorer::prepare(Case subject, Aim aim, Effort* effort) {
  std::vector<const Kind*> tried;
  for (;;) {
    Case bound = subject;
    const Binding binding = bind_case(bound, session_.world, aim.focus);
    if (bound.creates && !bookkeeper_.may_create(*bound.operation)) co_return std::nullopt;
    bool provided = false;
    for (const Kind* kind : binding.wanted) {
      if (aim.keeps_path && lies_under(session_.world.model.part_of(*bound.operation).subject, kind))
        continue;
      if (provided || std::ranges::count(tried, kind) > 1 || tried.size() >= most_provisions ||
          aim.depth >= deepest_provision)
        continue;
      tried.push_back(kind);
      // What the request needs is made under the same parents as the rest of it.
      const bool under_target = bound.target != nullptr &&
                                lies_under(kind->parent, bound.target->kind->parent) &&
                                kind->parent != nullptr && kind != bound.target->kind;
      const Aim deeper{under_target ? bound.target : aim.focus, false, aim.depth + 1};
      provided = co_await provide(kind, deeper, effort);
      if (!provided) tried.push_back(kind);
      if (provided && aim.focus == nullptr && under_target && !bound.target->primary().reserved)
        aim.focus = bound.target;
    }
    // What was bound before a wait may be gone after it.
    const bool stale = !binding.wanted.empty() && bound.target != nullptr && !bound.target->exists() &&
                       bound.target != aim.focus;
    if (session_.exhausted() || (stale && !provided)) co_return std::nullopt;
    if (!provided) co_return binding.usable ? std::optional(std::move(bound)) : std::nullopt;
  }
}

// A parent often comes with children, which only its own listing shows.
Task<bool> Explorer::list_under(const Kind* kind, ThingPtr parent, Effort* effort) {
  while (parent != nullptr && parent->kind != kind->parent) parent = parent->parent;
  const auto lister = std::ranges::find_if(kind->listers, [&](const Operation* candidate) {
    return session_.tests(candidate) && session_.world.model.part_of(*candidate).subject == kind->parent;
  });
  if (parent == nullptr || lister == kind->listers.end() ||
      !parent->luck.try_emplace((*lister)->index, 0).second)
    co_return false;
  const auto listing = session_.case_about(**lister, parent);
  if (!listing) co_return false;
  const Outcome outcome = co_await session_.perform(*listing);
  effort->add(outcome);
  co_return std::ranges::any_of(session_.inventory.things_of(*kind),
                                [&](const ThingPtr& thing) { return thing->parent == parent; });
}

Task<bool> Explorer::provide(const Kind* kind, Aim aim, Effort* effort) {
  const bool listed = co_await list_under(kind, aim.focus, effort);
  if (listed) co_return true;
  std::vector<const Operation*> creators = kind->creators;
  std::erase_if(creators, [&](const Operation* creator) {
    const bool fails_here = aim.focus != nullptr && aim.focus->luck.contains(creator->index) &&
                            aim.focus->luck[creator->index] < -1;
    return !session_.tests(creator) || fails_here;
  });
  Supply& supply = supplies_[kind->index];
  if (creators.empty() || session_.sent() < supply.next_try) co_return false;
  std::vector<double> weights;
  for (const Operation* creator : creators) {
    const Standing& standing = session_.standing_of(*creator);
    const double record =
        static_cast<double>(standing.successes + 1) / static_cast<double>(standing.requests + 2);
    const auto depth = static_cast<double>(std::ranges::count(creator->path, '{') + 1);
    weights.push_back(record * record / (depth * depth * depth));
  }
  const Operation* creator = creators[session_.random.weighted(weights)];
  const Outcome outcome = co_await reach(creator, aim, provision_patience, effort);
  const bool provided = outcome.created != nullptr && !session_.inventory.things_of(*kind).empty();
  // Where the creator works under other parents, the failure is this parent's.
  const bool local = aim.focus != nullptr && !session_.inventory.things_of(*kind).empty();
  supply.failures = provided || local ? 0 : supply.failures + 1;
  // The first failure is free: it may be one creator's.
  if (supply.failures > 1)
    supply.next_try = session_.sent() + (first_back_off << std::min<std::uint64_t>(supply.failures - 2, 7));
  co_return provided;
}

Case Explorer::draft_attempt(const Operation& operation, const Aim& aim, std::uint64_t attempt) {
  const OperationMemory& memory = session_.memory_of(operation);
  constexpr std::array fills = {fill::examples, fill::most, fill::least, fill::usual};
  const std::uint64_t turn = attempts_[operation.index]++;
  // Seeds take turns, since a fuller resource may open operations that a plain one does not.
  Case draft = memory.has_seed() && attempt < 2
                   ? memory.seeded_case(session_.world, attempt > 0)
                   : memory.fresh_case(session_.world, fills.at(turn % fills.size()));
  if (!draft.settled && turn % 3 == 2) add_telling_fields(draft, session_.world);
  session_.learning.steer(draft);
  draft.strategy = "stateful";
  draft.must_create = aim.depth > 0 || aim.reserve;
  return draft;
}

Task<Outcome> Explorer::reach(const Operation* operation, Aim aim, int patience, Effort* effort) {
  Outcome outcome;
  OperationMemory& memory = session_.memory_of(*operation);
  const std::uint64_t limit = effort->requests + static_cast<std::uint64_t>(patience);
  std::size_t users_left =
      session_.standing_of(*operation).successes == 0 ? session_.courier.identities().size() : 1;
  for (std::uint64_t attempt = 0; attempt == 0 || (effort->requests < limit && attempt < 4); ++attempt) {
    Case draft = draft_attempt(*operation, aim, attempt);
    auto ready = co_await prepare(std::move(draft), aim, effort);
    if (!ready) break;
    if (attempt == 2 && ready->target != nullptr && !ready->creates &&
        session_.world.model.part_of(*operation).on_item) {
      echo_fields(*ready, ready->target->fields);
      if (!bind_case(*ready, session_.world, ThingPtr(ready->target)).usable) break;
    }
    const Handling usual;
    outcome = co_await bookkeeper_.send(*ready, usual, aim.reserve);
    effort->add(outcome);
    const bool has_inputs = operation->parameters.size() > ready->uses.size() || !operation->bodies.empty();
    // No input makes up for a resource that is not there.
    const bool made_up = !ready->creates && std::ranges::count_if(ready->uses, [](const auto& use) {
                                              return use.first.starts_with("/path/");
                                            }) < std::ranges::count(operation->path, '{');
    const bool about_path = outcome.response.status >= 404 && outcome.response.status != 422 &&
                            (made_up || is_read_method(operation->method));
    if (about_path && made_up && attempt > 0) break;
    if (is_repairable(outcome.response) && has_inputs && !about_path && effort->requests < limit) {
      const auto left = static_cast<int>(limit - effort->requests);
      // The first draft leaves some patience for a different one.
      const int share = attempt == 0 ? (left + 1) * 2 / 3 : left;
      outcome = co_await repair(*ready, outcome, aim, share, effort);
    }
    const int status = outcome.response.status;
    if (users_left > 1 && (status == 401 || status == 403)) {
      --users_left;
      memory.user = (memory.user + 1) % session_.courier.identities().size();
    } else if (!is_repairable(outcome.response) ||
               (operation->parameters.empty() && operation->bodies.empty())) {
      break;
    }
  }
  if (session_.standing_of(*operation).successes == 0) memory.user = 0;
  co_return outcome;
}

Task<> Explorer::create_full(const Operation* creator, Effort* effort) {
  const OperationMemory& memory = session_.memory_of(*creator);
  const Case full = memory.fresh_case(session_.world, fill::most);
  Case switched = memory.seeded_case(session_.world, true);
  for (const Slot& slot : slots_of(*creator, full.inputs)) {
    if (slot.is_body_field() && slot.shape.likely_types() == type::boolean)
      apply_edit(switched.inputs.values, {slot.pointer, Json(true)}, nullptr);
  }
  const Aim aim;
  const std::array drafts = {full, switched};
  for (Case draft : drafts) {
    draft.strategy = "stateful";
    draft.must_create = true;
    session_.learning.steer(draft);
    auto ready = co_await prepare(std::move(draft), aim, effort);
    if (!ready) continue;
    const Outcome outcome = co_await bookkeeper_.send(std::move(*ready));
    effort->add(outcome);
  }
}

// Climbs from refusal to refusal: an edit is kept when it draws a complaint that we have not heard yet.
Task<Outcome> Explorer::repair(Case refused, Outcome refusal, Aim aim, int patience, Effort* effort) {
  const World& world = session_.world;
  OperationMemory& memory = session_.memory_of(*refused.operation);
  const Inputs donor =
      ValueMaker(world.random, world.today, fill::most, refused.marker).make_inputs(*refused.operation);
  const auto gist = [&](const Outcome& outcome) {
    return gist_of(read_complaints(outcome.response), world.marker.run());
  };
  std::vector<std::string> heard(1, gist(refusal));
  std::vector<Edit> kept;
  std::vector<Edit> remedies = propose_remedies(refused, donor, read_complaints(refusal.response), world);
  if (refused.target != nullptr) aim.focus = refused.target;

  for (std::size_t next = 0; next < remedies.size() && patience > 0; ++next) {
    const Edit remedy = remedies[next];
    Case trial = refused;
    trial.settled = true;
    if (!apply_edit(trial.inputs.values, remedy, donor.values)) continue;
    // An input that was just added may name a resource; one that was changed is meant as it is.
    const bool added = find_at(refused.inputs.values, remedy.pointer) == nullptr;
    std::erase_if(trial.uses, [&](const auto& use) { return use.first == remedy.pointer; });
    std::erase(trial.references, remedy.pointer);
    if (added) trial.references.push_back(remedy.pointer);
    trial.marker = world.marker.next();
    world.marker.renew(trial.inputs.values, trial.marker);
    const auto ready = co_await prepare(std::move(trial), aim, effort);
    if (!ready || session_.judge(*ready).validity == Validity::invalid) continue;

    const Handling usual;
    Outcome outcome = co_await bookkeeper_.send(*ready, usual, aim.reserve);
    effort->add(outcome);
    --patience;
    if (outcome.response.succeeded()) {
      kept.push_back(remedy);
      memory.learn(kept);
      co_return outcome;
    }
    if (!is_repairable(outcome.response) || has(heard, gist(outcome))) continue;
    heard.push_back(gist(outcome));
    kept.push_back(remedy);
    refused = *ready;
    refusal = std::move(outcome);
    // What was left to try comes after what the new complaint suggests, in case this was a false step.
    std::vector<Edit> fresh = propose_remedies(refused, donor, read_complaints(refusal.response), world);
    const auto telling = std::min<std::ptrdiff_t>(std::ssize(fresh), 4);
    remedies.insert(remedies.begin() + static_cast<std::ptrdiff_t>(next) + 1, fresh.begin(),
                    fresh.begin() + telling);
    remedies.insert(remedies.end(), fresh.begin() + telling, fresh.end());
  }
  co_return refusal;
}

Task<> Explorer::try_strategy(const Operation* operation, const Strategy* strategy, Effort* effort) {
  const Mode mode = session_.settings.mode;
  const bool inquires = strategy->manner == Strategy::Manner::inquiring;
  const Aim aim;
  for (int attempt = 1, repeats = 0; attempt <= tries_to_suit_mode; ++attempt) {
    Case proposal = strategy->propose(session_.memory_of(*operation), session_.world, mode);
    proposal.strategy = strategy->name;
    const bool takes_wishes = strategy->manner == Strategy::Manner::repetitive &&
                              session_.settings.strategies.size() > 1 && mode != Mode::negative &&
                              session_.memory_of(*operation).has_seed();
    if (const auto wish = takes_wishes ? session_.settings.next_wish(*operation) : std::nullopt)
      grant(*wish, proposal, session_.world);
    // What a rule refuses may still crash the API.
    const bool steered = !inquires && (mode == Mode::positive || session_.random.chance(share_steered));
    if (steered && !session_.learning.steer(proposal) && mode == Mode::positive) continue;
    keep_dependencies(proposal, session_.world);
    auto ready = co_await prepare(std::move(proposal), aim, effort);
    if (!ready) co_return;
    if (mode != Mode::all) {
      const Verdict verdict = session_.judge(*ready);
      // Where a schema could not be read, no request is certainly valid. A learner finds out by asking.
      const bool best_there_is = (attempt == tries_to_suit_mode || inquires) && mode == Mode::positive &&
                                 verdict.validity == Validity::uncertain && ready->varied.empty() &&
                                 ready->damage == nullptr;
      if (!suits_mode(verdict, mode) && !best_there_is) continue;
    }
    // The same read again seldom shows more, unless a learner asks for it.
    if (session_.memory_of(*operation).repeats(*ready) && !inquires && attempt < tries_to_suit_mode &&
        ++repeats <= tries_for_new_read)
      continue;
    const Outcome outcome = co_await bookkeeper_.send(*ready);
    effort->add(outcome);
    // A boundary comes once a pass, so it must not be wasted on a resource in the wrong state.
    const bool wasted = outcome.response.status == 409 && strategy->manner == Strategy::Manner::exhaustive &&
                        ready->target != nullptr && session_.standing_of(*operation).successes > 0;
    for (int again = 0; wasted && again < retries_elsewhere; ++again) {
      const int status = co_await retry_elsewhere(*ready, effort);
      if (status != 0 && status != 409) break;
    }
    co_return;
  }
}

Task<int> Explorer::retry_elsewhere(Case wasted, Effort* effort) {
  const Kind* kind = wasted.target->kind;
  const Aim fresh_one{.focus = wasted.target->parent, .depth = 1};
  const bool provided = co_await provide(kind, fresh_one, effort);
  const std::vector<ThingPtr>& things = session_.inventory.things_of(*kind);
  wasted.target = provided && !things.empty() ? things.back() : nullptr;
  const int status = co_await retry(std::move(wasted), effort);
  co_return status;
}

Task<int> Explorer::retry(Case suspect, Effort* effort) {
  const bool there =
      suspect.target != nullptr && suspect.target->exists() && !suspect.target->primary().reserved;
  const Aim aim{there ? suspect.target : nullptr};
  suspect.settled = true;
  suspect.marker = session_.marker.next();
  session_.marker.renew(suspect.inputs.values, suspect.marker);
  auto ready = co_await prepare(std::move(suspect), aim, effort);
  if (!ready) co_return 0;
  const Outcome outcome = co_await bookkeeper_.send(std::move(*ready));
  effort->add(outcome);
  co_return outcome.response.status;
}

}  // namespace unrest
