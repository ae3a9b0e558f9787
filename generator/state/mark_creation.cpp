#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/cases/slots.hpp"
#include "generator/state/binding_context.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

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
      for (const Slot& slot : slots_) {
        if (!has_marker()) append_marker(slot);
      }
      if (!has_marker()) add_marked_field();
    }
    for (const auto& [name, value] : members_of(body_)) {
      if (is_marked(value)) case_.marked_fields.push_back(name);
    }
  }

 private:
  bool is_marked(const Json& value) const {
    return value.is_string() && contains(string_of(value), case_.marker);
  }
  bool has_marker() const {
    return std::ranges::any_of(body_, [&](const Json& value) { return is_marked(value); });
  }

  // A server may take a creation with a known e-mail address or login for an update of its owner, and a
  // document's examples are often real.
  void avoid_upsert(const Slot& slot) {
    const bool mere_name = is_one_of(words_of("x " + slot.name).back(), {"name", "title", "key"});
    const bool identifies =
        is_handle_name(slot.name) && (context_.part.upserts || (!mere_name && slot.pointer != case_.varied));
    if (!identifies || is_marked(body_[slot.name])) return;
    if (auto unique = context_.maker.make_unique(slot.shape, slot.name))
      body_[slot.name] = std::move(*unique);
  }

  void append_marker(const Slot& slot) {
    const std::string text = string_of(body_[slot.name]);
    const bool structured = contains_any(text, {"@", ".", "="}) && !has(text, ' ');
    if (slot.pointer == case_.varied || structured ||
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

}  // namespace

void mark_creation(BindingContext& context) {
  context.subject.marked_fields.clear();
  Json* body = find_at(context.subject.inputs.values, "/body");
  if (body != nullptr && body->is_object()) CreationMarker(context, *body).mark();
}

}  // namespace unrest
