#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/state/binding_context.hpp"
#include "specs/resources/naming.hpp"

namespace unrest {
namespace {

class PathBinder {
 public:
  explicit PathBinder(BindingContext& context)
      : context_(context), case_(context.subject), world_(context.world), subject_(*context.part.subject) {}

  void bind() {
    const bool at_own_path = case_.creates && context_.part.yields.front().evidence == Evidence::own_path;
    bool fresh = at_own_path && !(context_.focus != nullptr && context_.focus->kind == &subject_);
    // The same operation may replace, or act on, what is already there.
    const double reuse = case_.operation->method == "PUT" || subject_.deleter == nullptr ? 0.5 : 0.1;
    if (fresh && !case_.must_create && (world_.random.chance(reuse) || !may_create_here())) {
      case_.creates = false;
      fresh = choose_target(&subject_) == nullptr;
    }
    if (at_own_path) case_.creates = fresh;
    if (fresh && !may_create_here()) return refuse(subject_);

    std::vector<const Kind*> unbound;
    for (const Kind* kind = &subject_; kind != nullptr && case_.target == nullptr; kind = kind->parent) {
      if (!(fresh && kind == &subject_)) case_.target = choose_target(kind);
      if (case_.target == nullptr) unbound.push_back(kind);
    }
    if (case_.target != nullptr) take_keys(*case_.target);
    for (auto kind = unbound.rbegin(); kind != unbound.rend() && context_.binding.usable; ++kind)
      fill_keys(**kind, fresh && *kind == &subject_);
  }

 private:
  const Parameter& key(std::size_t index) const { return case_.operation->parameters[index]; }
  bool is_fixed(std::size_t index) const { return has(context_.supplied.fixed, key(index).pointer()); }

  bool is_given(std::size_t index) const {
    const bool varied =
        case_.varied == key(index).pointer() || has(context_.supplied.drawn, key(index).pointer());
    return is_fixed(index) || (varied && !context_.guarded() && !(context_.writes && is_precious(index)));
  }

  // Whether a write with an arbitrary value here might hit our own account or token.
  bool is_precious(std::size_t index) const {
    const Kind* kind = &subject_;
    while (index < kind->first_own_key()) kind = kind->parent;
    const Json* value = case_.inputs.find(key(index));
    return !adds_deletable() &&
           world_.policy.endangers_self(*kind, value != nullptr ? *value : Json(), nullptr);
  }

  bool adds_deletable() const { return case_.creates && context_.part.deletable() != nullptr; }
  bool may_add_under_foreign() const {
    return context_.level == Writes::all || (context_.level == Writes::add && adds_deletable());
  }
  // What cannot be deleted may still be created where it goes with a parent of ours.
  bool may_create_here() const {
    return !context_.guarded() || subject_.deleter != nullptr || subject_.parent != nullptr;
  }

  bool may_touch(const Thing& thing) const {
    // Whatever lies under a resource would move with it, out of our sight.
    const Thing& held = thing.alias ? *thing.parent : thing;
    if (context_.part.moves &&
        (held.origin != Origin::created || !held.history.empty() || held.history_lost || held.in_use > 0))
      return false;
    if (!context_.writes || thing.is_own()) return true;
    return may_add_under_foreign() &&
           (adds_deletable() || !world_.policy.endangers_self(*thing.kind, thing.keys.back(), thing.fields));
  }

  ThingPtr choose_target(const Kind* kind) {
    // The focus, or what it lies under; or else something under it.
    for (ThingPtr at = context_.focus; at != nullptr; at = at->parent) {
      if (at->kind == kind) return may_touch(*at) ? at : nullptr;
    }
    ThingPtr thing = context_.pick({kind}, [&](const Thing& candidate) {
      for (std::size_t i = 0; i < candidate.keys.size(); ++i) {
        if (is_fixed(i) && plain_text(candidate.keys[i]) != plain_text(*case_.inputs.find(key(i))))
          return false;
      }
      return may_touch(candidate) &&
             (context_.focus == nullptr || candidate.is_within(context_.focus->primary()) ||
              !lies_under(kind, context_.focus->kind));
    });
    if (thing != nullptr && context_.writes && !thing->is_own()) context_.want(*kind);
    return thing;
  }

  void take_keys(const Thing& thing) {
    context_.within_own = thing.is_own();
    for (std::size_t i = 0; i < thing.keys.size(); ++i) {
      if (is_given(i) && !is_fixed(i)) {
        case_.guessed = true;
        context_.within_own = false;
        continue;
      }
      use(i, thing.keys[i], thing.provenance[i]);
    }
    if (case_.guessed) case_.target = nullptr;
  }

  void use(std::size_t index, const Json& value, const Provenance& provenance) {
    case_.inputs.set(key(index), value);
    case_.uses.emplace_back(key(index).pointer(), provenance);
  }

  void refuse(const Kind& kind) {
    context_.want(kind);
    context_.binding.usable = false;
  }

  // For a kind of which we know no resource, or are making a new one.
  void fill_keys(const Kind& kind, bool fresh) {
    const bool foreign_above = kind.parent != nullptr && !context_.within_own && has_resource_above(kind);
    if (context_.guarded() && foreign_above && !may_add_under_foreign()) return refuse(kind);
    if (!fresh) context_.want(kind);
    ThingPtr lender;
    // From the last, so that {repo} chooses the lender and {owner} follows it.
    for (std::size_t i = kind.keys.size(); i-- > kind.first_own_key();) {
      const Shape shape = Shape::of(key(i).schema);
      // A new resource gets a name that we can delete it by, at any level.
      if ((is_given(i) && (!fresh || is_fixed(i))) || shape.choices) {
        // A value that the user fixed names something that exists, and so is not ours.
        const bool foreign = is_fixed(i) && !shape.choices && !context_.within_own;
        if (foreign && context_.guarded() && (fresh || !may_add_under_foreign())) return refuse(kind);
        case_.guessed = case_.guessed || !is_fixed(i);
        continue;
      }
      if (lender == nullptr && (!fresh || world_.random.chance(0.8))) lender = choose_lender(kind, i, fresh);
      if (!borrow(lender, i, shape) && !invent(i, shape, fresh)) return refuse(kind);
    }
    if (lender == nullptr) return;
    case_.referred.push_back(lender);
    if (case_.target == nullptr && kind.parent == nullptr) {
      context_.within_own = lender->is_own();
      if (!fresh) case_.target = lender;
    }
  }

  bool has_resource_above(const Kind& kind) const {
    return std::ranges::any_of(kind.parent->keys,
                               [](const Parameter* above) { return !Shape::of(above->schema).choices; });
  }

  // A resource of another kind that goes by the same key: /users/{name} for /admin/users/{name}.
  ThingPtr choose_lender(const Kind& kind, std::size_t index, bool fresh) {
    const std::string& name = key(index).name;
    std::vector<const Kind*> kinds = world_.model.kinds_named_by(name);
    if (!fresh) std::ranges::copy(world_.model.kinds_called(kind.noun), std::back_inserter(kinds));
    const bool telling =
        !referent_of(name).empty() || (!fresh && kind.parent != nullptr && !is_id_name(name));
    for (const Kind& other : world_.model.kinds()) {
      if (telling && !other.keys.empty() && other.keys.back()->name == name) add_once(kinds, &other);
    }
    std::erase_if(kinds,
                  [&](const Kind* other) { return other == &kind || (fresh && other->noun == kind.noun); });

    ThingPtr lender = context_.pick(kinds, [&](const Thing& thing) {
      if (!context_.is_in_scope(thing)) return false;
      if (!context_.guarded()) return may_touch(thing);
      return thing.is_own() && means_the_same(thing, kind, name);
    });
    for (const Kind* other : kinds) {
      if (lender == nullptr && (other->parent == nullptr || other->parent == kind.parent))
        context_.want(*other);
    }
    return lender;
  }

  // Whether a key of ours from another collection is sure to name nothing of a stranger's in this one.
  bool means_the_same(const Thing& lender, const Kind& kind, const std::string& name) const {
    const bool distinctive = plain_text(lender.keys.back()).size() >= 10 && lender.keys.back().is_string() &&
                             lender.origin == Origin::created;
    if (distinctive || (context_.within_own && !is_id_name(name))) return true;
    // A namesake with a collection or a reader of its own has its own ids too.
    const bool namesake = lender.kind->noun == kind.noun &&
                          (kind.reader != nullptr || world_.model.has_operations_at(kind.collection));
    return referent_of(name) == lender.kind->noun && !namesake;
  }

  bool borrow(const ThingPtr& lender, std::size_t index, const Shape& shape) {
    const auto value =
        lender != nullptr ? BindingContext::value_from(*lender, key(index).name, shape) : std::nullopt;
    if (value) use(index, value->first, value->second);
    case_.guessed = true;  // even a borrowed key may mean nothing here
    return value.has_value();
  }

  bool invent(std::size_t index, const Shape& shape, bool fresh) {
    const std::string& name = key(index).name;
    if (fresh) {
      const Json* present = case_.inputs.find(key(index));
      const bool marked = case_.varied != key(index).pointer() && present != nullptr &&
                          present->is_string() && string_of(*present).starts_with(case_.marker) &&
                          !contains(string_of(*present), "..");
      const auto unique = marked ? *present : context_.maker.make_unique(shape, name);
      if (unique) case_.inputs.set(key(index), *unique);
      return unique || !context_.guarded();
    }
    const bool nameable = !context_.guarded() || (context_.within_own && !is_id_name(name) &&
                                                  (shape.likely_types() & type::string) != 0);
    const auto recalled = nameable && (context_.guarded() || world_.random.chance(0.8))
                              ? context_.recall(name, shape, context_.writes && context_.within_own)
                              : std::nullopt;
    if (recalled) case_.inputs.set(key(index), *recalled);
    return context_.guarded() ? recalled.has_value() : !context_.writes || !is_precious(index);
  }

  BindingContext& context_;
  Case& case_;
  const World& world_;
  const Kind& subject_;
};

}  // namespace

void bind_path(BindingContext& context) {
  if (context.part.subject != nullptr && !context.part.subject->keys.empty()) PathBinder(context).bind();
}

}  // namespace unrest
