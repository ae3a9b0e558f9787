#include "generator/state/binder.hpp"

#include <cmath>

#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/cases/slots.hpp"
#include "generator/state/binding_context.hpp"
#include "generator/values/lexicon.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/validate.hpp"
#include "specs/wire/typing.hpp"

namespace unrest {
namespace {

std::optional<Json> fitted(const Json& value, const Shape& shape) {
  if (!value.is_string() && !value.is_number()) return std::nullopt;
  Json converted = typed(plain_text(value), shape);
  return fit_of(shape.roots, converted, Role::request) != Fit::no ? std::optional(std::move(converted))
                                                                  : std::nullopt;
}

// For an operation whose id is in an input: whatever was varied, the id is there and is a known one.
void bind_address(BindingContext& context) {
  Case& subject = context.subject;
  const Kind& kind = *context.part.addressed;
  const bool focused = context.focus != nullptr && context.focus->kind == &kind;
  subject.target =
      focused ? context.focus : context.pick({&kind}, [](const Thing& thing) { return thing.is_own(); });
  if (subject.target == nullptr) context.want(kind);
  const bool intact = subject.damage == nullptr && subject.target != nullptr && subject.target->is_own();
  if (!intact ||
      !apply_edit(subject.inputs.values, {context.part.address, subject.target->keys.back()}, nullptr)) {
    subject.target = nullptr;
    context.binding.usable = !context.guarded();
    return;
  }
  subject.uses.emplace_back(context.part.address, subject.target->provenance.back());
  context.supplied.fixed.push_back(context.part.address);
  context.within_own = true;
}

}  // namespace

bool BindingContext::is_fixed(const std::string& pointer) const {
  return std::ranges::any_of(supplied.fixed, [&](const std::string& fixed) {
    return pointer == fixed || pointer.starts_with(fixed + "/");
  });
}

void BindingContext::want(const Kind& kind) {
  if (world.policy.can_own(kind) || (kind.parent != nullptr && !kind.listers.empty()))
    add_once(binding.wanted, &kind);
}

ThingPtr BindingContext::pick(const std::vector<const Kind*>& kinds,
                              const std::function<bool(const Thing&)>& allowed) const {
  const bool changes_it = writes && !subject.creates;
  std::vector<const ThingPtr*> candidates;
  std::vector<double> weights;
  for (const Kind* kind : kinds) {
    for (const ThingPtr& thing : world.inventory.things_of(*kind)) {
      bool free = true;
      for (const Thing* at = thing.get(); at != nullptr; at = at->parent.get()) {
        free = free && (!at->reserved || (focus != nullptr && focus->is_within(*at)));
      }
      if (!free || !allowed(*thing)) continue;
      candidates.push_back(&thing);
      // What has served well as a parent is spared the changes that might spoil it.
      const bool at_risk = changes_it && kind == part.subject && part.on_item && thing->is_own();
      const double merit = at_risk ? 1 / std::max(1.0, thing->merit) : thing->merit;
      const auto luck = thing->luck.find(subject.operation->index);
      weights.push_back(merit * merit * std::pow(3.0, luck != thing->luck.end() ? luck->second : 0) *
                        ((writes && !thing->is_own()) || thing->is_orphaned() ? 0.02 : 1));
    }
  }
  return candidates.empty() ? nullptr : *candidates[world.random.weighted(weights)];
}

bool BindingContext::is_in_reach(const Kind& kind) const {
  return lies_under(part.subject, kind.parent);
}

bool BindingContext::is_in_scope(const Thing& thing) const {
  if (!is_in_reach(*thing.kind)) return false;
  const std::vector<Json> keys = path_keys(subject, thing.kind->first_own_key());
  return std::equal(keys.begin(), keys.end(), thing.keys.begin());
}

std::optional<std::pair<Json, Provenance>> BindingContext::value_from(const Thing& thing,
                                                                      std::string_view name,
                                                                      const Shape& shape) {
  const Kind& kind = *thing.kind;
  for (std::size_t i = kind.keys.size(); i-- > kind.first_own_key();) {
    const auto key =
        plain_name(kind.keys[i]->name) == plain_name(name) ? fitted(thing.keys[i], shape) : std::nullopt;
    if (key) return std::pair(*key, thing.provenance[i]);
  }
  // An id is wanted by its name or by its type; otherwise the key is what the resource goes by.
  const bool wants_id = is_id_name(name) || (shape.likely_types() & type::string) == 0;
  const std::string wanted =
      wants_id && !is_id_name(name) && !is_one_of(plain_name(name), {"index", "number"}) ? "id"
                                                                                         : std::string(name);
  std::optional<std::pair<Json, Provenance>> best;
  int best_likelihood = wants_id || !thing.keys.back().is_string() ? 50 : 70;
  for (const auto& [field, value] : members_of(thing.fields)) {
    const int likelihood = key_likelihood(field, wanted, kind.noun);
    const auto converted = likelihood > best_likelihood ? fitted(value, shape) : std::nullopt;
    if (!converted) continue;
    best_likelihood = likelihood;
    const bool is_key = plain_text(value) == plain_text(thing.keys.back());
    best = {*converted, is_key ? thing.provenance.back()
                               : Provenance{thing.creation, thing.answer_pointer + pointer_to("", field)}};
  }
  if (const auto key = best ? std::nullopt : fitted(thing.keys.back(), shape))
    return std::pair(*key, thing.provenance.back());
  return best;
}

std::optional<Json> BindingContext::recall(std::string_view name, const Shape& shape, bool only_own) const {
  std::vector<const Glossary*> glossaries;
  for (const Thing* at = subject.target.get(); at != nullptr && (at->is_own() || !only_own);
       at = at->parent.get()) {
    if (const auto value = fitted(member(at->fields, name), shape);
        value && at == subject.target.get() && !is_id_name(name))
      return value;
    glossaries.push_back(&at->glossary);
  }
  if (!only_own) glossaries.push_back(&world.inventory.glossary());
  for (const Glossary* glossary : glossaries) {
    // A page's "nextCursor" is the next request's "cursor".
    const std::vector<Json>& following = glossary->values_of("next" + std::string(name));
    const std::vector<Json>& values = following.empty() ? glossary->values_of(name) : following;
    auto value = values.empty() ? std::nullopt : fitted(world.random.pick(values), shape);
    if (value && (!value->is_string() || with_reserved_hosts(string_of(*value)) == string_of(*value)))
      return value;
  }
  return std::nullopt;
}

Binding bind_case(Case& subject, const World& world, const ThingPtr& focus) {
  const Operation& operation = *subject.operation;
  const Part& part = world.model.part_of(operation);
  subject.target = nullptr;
  subject.referred.clear();
  subject.guessed = false;
  subject.creates = part.creates() && subject.method.empty();
  BindingContext context{
      .subject = subject,
      .world = world,
      .focus = focus,
      .part = part,
      .supplied = apply_value_rules(world.rules, operation, subject.inputs, subject.varied, world.random),
      .maker = ValueMaker(world.random, world.today, {0, 0, 0}, subject.marker),
      .level = world.policy.level_for(operation),
      .writes = !subject.is_read() || !subject.method.empty()};
  for (const auto& [pointer, provenance] : std::exchange(subject.uses, {}))
    add_once(subject.references, pointer);
  bind_path(context);
  if (part.addressed != nullptr) bind_address(context);
  if (context.binding.usable) bind_references(context);
  if (context.binding.usable && subject.creates) mark_creation(context);
  return std::move(context.binding);
}

}  // namespace unrest
