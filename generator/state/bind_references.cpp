#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/cases/slots.hpp"
#include "generator/state/binding_context.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

class ReferenceBinder {
 public:
  explicit ReferenceBinder(BindingContext& context)
      : context_(context), case_(context.subject), world_(context.world) {}

  void bind() {
    std::vector<Slot> slots = slots_of(*case_.operation, case_.inputs);
    // From the last, so that removing an item moves none that is still to come.
    std::ranges::reverse(slots);
    for (const Slot& slot : slots) {
      const Json* value = find_at(case_.inputs.values, slot.pointer);
      if (value == nullptr || value->is_structured() || value->is_null() || slot.in_path() ||
          slot.shape.choices)
        continue;
      if ((slot.shape.likely_types() & ~type::null) == type::boolean || is_fixed(slot.pointer)) continue;
      if (!bind_like_path(slot) && !bind_own_key(slot, *value)) bind_reference(slot, *value);
    }
    // A missing or malformed id is "no filter" to some servers.
    const bool spoils_id = !case_.varied.empty() && is_id_name(pointer_steps(case_.varied).back());
    if (spoils_id && context_.guarded() && !context_.within_own && !case_.creates)
      context_.binding.usable = false;
    for (const Slot& slot : slots) echo(slot);
  }

 private:
  bool is_fixed(const std::string& pointer) const { return context_.is_fixed(pointer); }

  bool is_given(const Slot& slot) const {
    return slot.pointer == case_.varied || has(context_.supplied.drawn, slot.pointer);
  }
  bool is_marked(const Json& value) const { return carries_marker(value, case_.marker); }
  void set(const Slot& slot, Json value) { set_at(case_.inputs.values, slot.pointer, std::move(value)); }

  static bool is_key_of(const Slot& slot, const Kind& kind) {
    const bool on_top =
        slot.owner.empty() || is_one_of(singular(plain_name(slot.owner)), {"data", "metadata", kind.noun});
    if (!on_top || kind.keys.empty() || !slot.in_body()) return false;
    const std::string& key = kind.keys.back()->name;
    const std::string name = plain_name(slot.name);
    const std::string_view bare = std::string_view(name).substr(name.starts_with("new") ? 3 : 0);
    // Where the path has {repo}, the body may call it "name"; where it has {id}, "name" is just a field.
    return bare == "id" ||
           key_likelihood(bare, key, kind.noun) >= (is_id_name(key) || key == "index" ? 75 : 57);
  }

  // Inputs that must repeat something: a resource's ETag, or a password.
  void echo(const Slot& slot) {
    const Json* value = find_at(case_.inputs.values, slot.pointer);
    if (value == nullptr || !value->is_string() || is_fixed(slot.pointer)) return;
    if (lower(slot.pointer) == "/header/if-match" && !is_given(slot))
      return set(slot, case_.target != nullptr && !case_.target->etag.empty() ? case_.target->etag : "*");
    std::vector<std::string> words = words_of(slot.name);
    if (std::erase_if(words, [](const std::string& word) {
          return is_one_of(word, {"confirm", "confirmation", "repeat", "again"});
        }) == 0)
      return;
    for (const auto& [name, original] :
         members_of(*find_at(case_.inputs.values, pointer_parent(slot.pointer)))) {
      if (words_of(name) != words) continue;
      case_.guessed = case_.guessed || is_given(slot);
      if (!is_given(slot)) return set(slot, original);
    }
  }

  // A body that repeats the names of the path's parameters means the same parents, and a sibling.
  bool bind_like_path(const Slot& slot) {
    const Kind* subject = context_.part.subject;
    if (subject == nullptr || !slot.is_body_field() || (is_given(slot) && !context_.guarded()) ||
        is_one_of(slot.name, {"id", "name"}))
      return false;
    for (std::size_t i = 0; i < subject->keys.size(); ++i) {
      const Parameter& key = case_.operation->parameters[i];
      if (plain_name(key.name) != plain_name(slot.name)) continue;
      if (i >= subject->first_own_key())
        return !context_.part.on_item && referent_of(slot.name).empty() && refer(slot, {subject}, true);
      const Json same = *case_.inputs.find(key);
      if (fit_of(slot.declared, same, Role::request) == Fit::no) return false;
      set(slot, same);
      const auto use =
          std::ranges::find_if(case_.uses, [&](const auto& entry) { return entry.first == key.pointer(); });
      case_.uses.emplace_back(slot.pointer, use != case_.uses.end() ? Provenance(use->second) : Provenance{});
      return true;
    }
    return false;
  }

  // The field by which the resource itself is known. A creation must not take an existing one's, and an
  // update must not move the resource to where we would lose it.
  bool bind_own_key(const Slot& slot, const Json& value) {
    if (!context_.writes) return false;
    const Part& part = context_.part;
    if (part.on_item && is_key_of(slot, *part.subject)) {
      if (is_given(slot) && !context_.guarded() && is_id_name(slot.name)) return true;
      const Thing path_only{.kind = part.subject,
                            .keys = path_keys(case_, part.subject->keys.size()),
                            .provenance = std::vector<Provenance>(part.subject->keys.size())};
      const bool known = case_.target != nullptr && case_.target->kind == part.subject;
      if (const auto same =
              BindingContext::value_from(known ? *case_.target : path_only, slot.name, slot.shape)) {
        set(slot, same->first);
        case_.uses.emplace_back(slot.pointer, same->second);
        return true;
      }
    } else if (!case_.creates || std::ranges::none_of(part.yields, [&](const Yield& yield) {
                 return yield.creates && is_key_of(slot, *yield.kind);
               })) {
      return false;
    }
    if (is_given(slot) && !context_.guarded()) return true;
    // An optional id turns many a creation into an update of whatever has that id.
    if (!is_marked(value) ||
        (is_id_name(slot.name) && !slot.required && !has(case_.references, slot.pointer) && !case_.settled))
      make_harmless(slot, is_id_name(slot.name));
    return true;
  }

  void make_harmless(const Slot& slot, bool may_drop) {
    const auto unique = context_.maker.make_unique(slot.shape, slot.name);
    if (!slot.required && (may_drop || !unique)) {
      erase_at(case_.inputs.values, slot.pointer);
    } else if (unique) {
      set(slot, *unique);
    } else if (context_.guarded() && !context_.within_own) {
      context_.binding.usable = false;
    }
  }

  std::vector<const Kind*> kinds_for(const Slot& slot) const {
    if (const std::string noun = noun_in_prose(slot.shape.description);
        !noun.empty() && world_.model.kinds_named_by(slot.name).empty()) {
      return world_.model.kinds_called(noun);
    }
    // {"author": {"id": 7}} and ?id=7 take their meaning from what they stand in.
    if (!referent_of(slot.name).empty()) return world_.model.kinds_named_by(slot.name);
    if (!slot.owner.empty()) return world_.model.kinds_named_by(slot.owner);
    std::vector<const Kind*> kinds;
    if (!is_id_name(slot.name)) return kinds;
    for (const Yield& yield : context_.part.yields) kinds.push_back(yield.kind);
    const std::vector<std::string> words = words_of(case_.operation->path);
    return kinds.empty() && !words.empty() ? world_.model.kinds_called(singular(words.back())) : kinds;
  }

  // A creation that we delete again may point at what exists, but only where it must: a list of ids, or an
  // id of the kind being created, is as likely to take resources in, and they would go when it does.
  bool may_refer_to(const Thing& thing, const Slot& slot) const {
    if (thing.is_own() || !context_.writes) return true;
    if (!context_.guarded())
      return case_.creates || !world_.policy.endangers_self(*thing.kind, thing.keys.back(), thing.fields);
    const Kind* created = case_.creates ? context_.part.deletable() : nullptr;
    const bool listed = find_at(case_.inputs.values, pointer_parent(slot.pointer))->is_array();
    if (created == nullptr || !slot.required || listed || thing.kind->noun == created->noun) return false;
    const bool belongs = std::ranges::any_of(members_of(thing.fields), [&](const auto& field) {
      return referent_of(field.first) == created->noun;
    });
    return !belongs && (context_.level == Writes::add || !world_.policy.can_own(*thing.kind));
  }

  void bind_reference(const Slot& slot, const Json& value) {
    const std::vector<const Kind*> kinds = kinds_for(slot);
    const bool numeric = (slot.shape.likely_types() & type::string) == 0;
    const bool party = is_one_of(plain_name(slot.name), {"source", "target", "destination", "parent", "owner",
                                                         "sender", "recipient", "payer", "payee"});
    const bool is_id = is_id_name(slot.name) || !noun_in_prose(slot.shape.description).empty() ||
                       ((party || !kinds.empty()) && numeric && !slot.shape.maximum);
    const bool guarded =
        context_.guarded() && (is_id || (!kinds.empty() && !context_.within_own && !case_.creates));
    if (is_given(slot) && !guarded) {
      case_.guessed = case_.guessed || is_id || !kinds.empty();
      return;
    }
    const bool was_reference = has(case_.references, slot.pointer);
    if ((is_id || was_reference || (!case_.settled && !kinds.empty() && world_.random.chance(0.85))) &&
        refer(slot, kinds, is_id || was_reference))
      return;

    // A version or digest proves that the sender has seen the resource.
    const bool is_proof = is_one_of(plain_name(slot.name), {"sha", "version", "revision", "rev", "etag"}) &&
                          case_.target != nullptr;
    const bool recalls =
        is_proof || (!context_.writes && !is_given(slot) && world_.random.chance(is_id ? 0.8 : 0.25));
    if (const auto recalled =
            recalls ? context_.recall(slot.name, slot.shape, context_.writes) : std::nullopt)
      return set(slot, *recalled);
    if (!is_id && kinds.empty()) return;
    case_.guessed = true;
    // An optional reference to nothing would only get the request refused.
    const bool dangles = is_id || was_reference || (!case_.settled && slot.name != singular(slot.name));
    const bool idle = context_.writes && dangles && !slot.required && !kinds.empty() &&
                      !(was_reference && !is_id && slot.is_body_field());
    if ((guarded && !is_marked(value)) || idle) make_harmless(slot, idle);
  }

  bool refer(const Slot& slot, const std::vector<const Kind*>& kinds, bool needed) {
    const auto suits = [&](const Thing& thing, bool in_scope) {
      return (!in_scope || context_.is_in_scope(thing)) && may_refer_to(thing, slot) &&
             &thing != case_.target.get();
    };
    // Two inputs of one kind, such as a source and a target, must mostly differ.
    const auto is_named = [&](const Thing& candidate) {
      return std::ranges::any_of(case_.referred, [&](const ThingPtr& other) {
        return other->keys.back() == candidate.keys.back() && other->kind->noun == candidate.kind->noun;
      });
    };
    ThingPtr thing = context_.pick(
        {kinds.begin(),
         std::ranges::find_if(kinds, [&](const Kind* kind) { return kind->noun != kinds.front()->noun; })},
        [&](const Thing& candidate) { return suits(candidate, true) && !is_named(candidate); });
    const bool short_of_one = thing == nullptr;
    if (thing == nullptr)
      thing = context_.pick(kinds, [&](const Thing& candidate) { return suits(candidate, true); });
    // A body may well name the resource in the path.
    if (case_.target != nullptr && has(kinds, case_.target->kind) && may_refer_to(*case_.target, slot) &&
        (thing == nullptr || (!referent_of(slot.name).empty() &&
                              plain_name(slot.name) == plain_name(case_.target->kind->keys.back()->name))))
      thing = case_.target;
    if (thing == nullptr && context_.part.subject == nullptr)
      thing = context_.pick(kinds, [&](const Thing& candidate) { return suits(candidate, false); });
    const auto value =
        thing != nullptr ? BindingContext::value_from(*thing, slot.name, slot.shape) : std::nullopt;
    for (const Kind* kind : kinds) {
      const bool lacking =
          !value || (context_.writes &&
                     (!thing->is_own() || (short_of_one && is_named(*thing) && slot.is_body_field())));
      if (lacking && needed && (slot.required || case_.settled || has(case_.references, slot.pointer)) &&
          context_.is_in_reach(*kind))
        context_.want(*kind);
    }
    if (!value) return false;
    // The same id twice would break uniqueItems.
    const Json* siblings = find_at(case_.inputs.values, pointer_parent(slot.pointer));
    const bool repeated = siblings->is_array() && std::ranges::any_of(case_.uses, [&](const auto& use) {
                            return pointer_parent(use.first) == pointer_parent(slot.pointer);
                          });
    if (repeated) return false;
    set(slot, value->first);
    case_.uses.emplace_back(slot.pointer, value->second);
    add_once(case_.referred, thing);
    return true;
  }

  BindingContext& context_;
  Case& case_;
  const World& world_;
};

}  // namespace

void bind_references(BindingContext& context) {
  ReferenceBinder(context).bind();
}

}  // namespace unrest
