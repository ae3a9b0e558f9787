#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "generator/cases/slots.hpp"
#include "generator/state/binding_context.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

constexpr int believable_tries = 8;

// Makes a creation's body unmistakably ours: it then matches nothing that exists, and can be found if its
// answer is lost.
class CreationMarker {
 public:
  CreationMarker(BindingContext& context, Json& body)
      : context_(context),
        case_(context.subject),
        body_(body),
        slots_(slots_of(*case_.operation, case_.inputs)) {
    std::erase_if(slots_, [&](const Slot& slot) {
      const bool refers =
          std::ranges::any_of(case_.uses, [&](const auto& use) { return use.first == slot.pointer; });
      return !slot.is_body_field() || slot.shape.choices || refers || context.is_fixed(slot.pointer) ||
             !member(body, slot.name).is_string();
    });
  }

  void mark() {
    if (context_.guarded() && !context_.within_own) {
      for (const Slot& slot : slots_) avoid_upsert(slot);
    }
    if (context_.part.deletable() != nullptr && !context_.within_own) {
      // An odd text stays odd with the marker on its end, and then the request needs no other field for it.
      std::ranges::stable_partition(slots_, [&](const Slot& slot) { return is_odd_text(slot); });
      for (const Slot& slot : slots_) {
        if (!has_marker()) append_marker(slot);
      }
      if (!has_marker()) add_marked_field();
    }
    case_.marked_fields = marked_members(body_, case_.marker);
  }

 private:
  bool has_marker() const { return !marked_members(body_, case_.marker).empty(); }

  bool is_odd_text(const Slot& slot) const {
    const std::string& text = string_of(member(body_, slot.name));
    return slot.pointer == case_.varied && count_characters(text) < text.size();
  }

  // A server may take a creation with a known e-mail address or login for an update of its owner, and a
  // document's examples are often real.
  void avoid_upsert(const Slot& slot) {
    const bool mere_name = is_one_of(words_of("x " + slot.name).back(), {"name", "title", "key"});
    const bool identifies =
        is_handle_name(slot.name) && (context_.part.upserts || (!mere_name && slot.pointer != case_.varied));
    if (!identifies || carries_marker(body_[slot.name], case_.marker)) return;
    if (auto unique = context_.maker.make_unique(slot.shape, slot.name))
      body_[slot.name] = std::move(*unique);
  }

  void append_marker(const Slot& slot) {
    const std::string text = string_of(body_[slot.name]);
    const bool structured = contains_any(text, {"@", ".", "="}) && !has(text, ' ');
    if ((slot.pointer == case_.varied && !is_odd_text(slot)) || structured ||
        !(is_handle_name(slot.name) || is_prose_name(slot.name)))
      return;
    for (const std::string& marked : {text + (has(text, ' ') ? " " : "") + case_.marker, case_.marker}) {
      if (fit_of(slot.declared, marked, Role::request) != Fit::yes) continue;
      body_[slot.name] = marked;
      return;
    }
  }

  void add_marked_field() {
    const Shape shape = Shape::of(case_.operation->bodies.at(case_.inputs.content).schema);
    for (const std::string& name : shape.property_names()) {
      if (!is_prose_name(name) || body_.contains(name) || pointer_to("/body", name) == case_.varied) continue;
      const Shape field = shape.property(name);
      if (field.read_only || fit_of(field.roots, case_.marker, Role::request) != Fit::yes) continue;
      body_[name] = case_.marker;
      return;
    }
  }

  BindingContext& context_;
  Case& case_;
  Json& body_;
  std::vector<Slot> slots_;  // the body's own texts that are free to change
};

std::optional<Json> unheld_value(const Slot& slot, const HeldValues& held, BindingContext& context) {
  const World& world = context.world;
  for (int attempt = 0; attempt < 2 * believable_tries; ++attempt) {
    const Fill fill{0, 0, attempt < believable_tries ? 0.0 : 1.0};
    Json value = ValueMaker(world.random, world.today, fill).make(slot.shape, slot.name);
    if (!value.is_null() && !held.holds(slot.name, value)) return value;
  }
  const auto unique = context.maker.make_unique(slot.shape, slot.name);
  return unique && !held.holds(slot.name, *unique) ? unique : std::nullopt;
}

void avoid_held_values(BindingContext& context) {
  Case& creation = context.subject;
  const HeldValues* held = context.world.inventory.held_beside(creation);
  if (held == nullptr) return;
  for (const Slot& slot : possible_keys(creation)) {
    if (context.is_fixed(slot.pointer) ||
        !held->holds(slot.name, *find_at(creation.inputs.values, slot.pointer)))
      continue;
    const Edit edit{slot.pointer, unheld_value(slot, *held, context)};
    if (!edit.value && slot.required) context.binding.usable = false;
    apply_edit(creation.inputs.values, edit, nullptr);
  }
}

}  // namespace

void mark_creation(BindingContext& context) {
  if (context.guarded() && !context.within_own) avoid_held_values(context);
  context.subject.marked_fields.clear();
  Json* body = find_at(context.subject.inputs.values, "/body");
  if (body != nullptr && body->is_object()) CreationMarker(context, *body).mark();
}

}  // namespace unrest
