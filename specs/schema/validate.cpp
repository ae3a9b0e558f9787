#include "specs/schema/validate.hpp"

#include <set>

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "specs/schema/shape.hpp"
#include "specs/schema/value_checks.hpp"

namespace unrest {
namespace {

// Nested alternatives can take exponential time, so the steps allowed grow only with the value. The most
// is enough for a 16 MB body that has no alternatives.
constexpr std::size_t base_validation_steps = 100'000;
constexpr std::size_t validation_steps_per_value = 1000;
constexpr std::size_t max_validation_steps = 5'000'000;
constexpr std::size_t max_schema_nesting = 600;  // keeps the stack within bounds
constexpr std::size_t max_mismatches = 20;

// A value and the way to it. Pointers are spelled out only for mismatches.
struct Spot {
  const Json& value;
  const Schema& outermost;  // the first schema that was applied to this value
  const Spot* parent = nullptr;
  std::string_view name;
  std::size_t index = unlimited;

  std::string pointer() const {
    if (parent == nullptr) return "";
    return index == unlimited ? pointer_to(parent->pointer(), name) : pointer_to(parent->pointer(), index);
  }
};

struct Outcome : Validation {
  // The positions of the members or items that some keyword looked at, for unevaluated*.
  std::set<std::size_t> evaluated;

  void absorb(Validation&& other) {
    fit = std::max(fit, other.fit);
    for (const auto list : {&Validation::mismatches, &Validation::doubts}) {
      for (Mismatch& mismatch : other.*list) {
        if ((this->*list).size() < max_mismatches) (this->*list).push_back(std::move(mismatch));
      }
    }
  }

  // For an outcome about the same value.
  void merge(Outcome&& other) {
    evaluated.merge(other.evaluated);
    absorb(std::move(other));
  }
};

// How far a failed alternative is from what the value was meant to be.
int remoteness(const Outcome& outcome, const std::string& here) {
  int distance = 0;
  for (const Mismatch& mismatch : outcome.mismatches) {
    const bool wrong_kind = mismatch.pointer == here && mismatch.keyword == "type";
    const bool wrong_tag = mismatch.keyword == "enum" && pointer_parent(mismatch.pointer) == here;
    distance += wrong_kind ? 1000 : wrong_tag ? 100 : mismatch.keyword == "required" ? 3 : 2;
  }
  return distance;
}

std::size_t steps_earned_by(const Json& value) {
  std::size_t steps = validation_steps_per_value;
  if (!value.is_structured()) return steps;
  for (const Json& part : value) steps += steps_earned_by(part);
  return steps;
}

class Validator {
 public:
  Validator(const Json& whole, Role role, bool explain)
      : role_(role),
        explain_(explain),
        most_steps_(std::min(base_validation_steps + steps_earned_by(whole), max_validation_steps)) {}

  Outcome apply(const Schema& schema, const Spot& spot, bool track = false) {
    Outcome outcome;
    if (reenters(schema, spot.value)) return outcome;
    if (++steps_ > most_steps_ || frames_.size() > max_schema_nesting) {
      note(outcome, Fit::maybe, "limit", schema, spot, "is past the limit on the cost of validation");
      return outcome;
    }
    frames_.push_back({&schema, &spot.value});
    check(schema, spot,
          track || schema.unevaluated_items != nullptr || schema.unevaluated_properties != nullptr, outcome);
    frames_.pop_back();

    // The standard has `nullable` widen `type` alone, and 3.1 drop it. Authors mean it to allow null.
    const bool disputed =
        outcome.fit == Fit::no || (schema.scope != nullptr && schema.scope->dialect > Dialect::openapi30);
    if (schema.nullable && spot.value.is_null() && disputed) {
      outcome = {};
      if (role_ == Role::request)
        note(outcome, Fit::maybe, "nullable", schema, spot, "is null, which may not be allowed");
    }
    return outcome;
  }

 private:
  struct Frame {
    const Schema* schema;
    const Json* value;
  };

  bool reenters(const Schema& schema, const Json& value) const {
    for (auto frame = frames_.rbegin(); frame != frames_.rend() && frame->value == &value; ++frame) {
      if (frame->schema == &schema) return true;
    }
    return false;
  }

  void note(Outcome& outcome, Fit fit, std::string_view keyword, const Schema& schema, const Spot& spot,
            std::string message) const {
    outcome.fit = std::max(outcome.fit, fit);
    auto& list = fit == Fit::no ? outcome.mismatches : outcome.doubts;
    if (!explain_ || list.size() >= max_mismatches) return;
    list.push_back({spot.pointer(), std::string(keyword), &schema, std::move(message), type_of(spot.value)});
  }

  bool settled(const Outcome& outcome) const {
    return outcome.fit == Fit::no && (!explain_ || outcome.mismatches.size() >= max_mismatches);
  }

  void check(const Schema& schema, const Spot& spot, bool track, Outcome& outcome) {
    if (schema.unknown)
      note(outcome, Fit::maybe, "$ref", schema, spot, "has a schema that could not be read");
    check_value(schema, spot.value, role_, [&](Fit fit, std::string_view keyword, const auto& message) {
      note(outcome, fit, keyword, schema, spot, explain_ ? message() : "");
    });
    if (settled(outcome)) return;
    if (spot.value.is_array()) check_items(schema, spot, track, outcome);
    if (spot.value.is_object()) check_required(schema, spot, outcome);
    if (spot.value.is_object()) check_members(schema, spot, track, outcome);
    if (settled(outcome)) return;
    check_compositions(schema, spot, track, outcome);
    check_unevaluated(schema, spot, outcome);
  }

  Outcome apply_to_item(const Schema& schema, const Spot& array, std::size_t index) {
    return apply(schema, {array.value[index], schema, &array, "", index});
  }

  Outcome apply_to_member(const Schema& schema, const Spot& object, const Json::object_t::value_type& entry) {
    return apply(schema, {entry.second, schema, &object, entry.first});
  }

  void check_items(const Schema& schema, const Spot& spot, bool track, Outcome& outcome) {
    std::size_t sure = 0;
    std::size_t possible = 0;
    for (std::size_t i = 0; i < spot.value.size() && !settled(outcome); ++i) {
      const Schema* item = i < schema.prefix_items.size() ? schema.prefix_items[i] : schema.items;
      if (item != nullptr) outcome.absorb(apply_to_item(*item, spot, i));
      const Fit contained =
          schema.contains != nullptr ? apply_to_item(*schema.contains, spot, i).fit : Fit::no;
      sure += contained == Fit::yes ? 1 : 0;
      possible += contained != Fit::no ? 1 : 0;
      if (track && (item != nullptr || contained != Fit::no)) outcome.evaluated.insert(i);
    }
    const SizeRange& wanted = schema.contains_count;
    if (schema.contains == nullptr || (wanted.admits(sure) && wanted.admits(possible))) return;
    const bool few = sure < wanted.least;
    note(outcome, possible < wanted.least || sure > wanted.most ? Fit::no : Fit::maybe, "contains", schema,
         spot, std::string("has too ") + (few ? "few" : "many") + " items of the kind that it must contain");
  }

  // Whether the field belongs to the other direction, by any schema that describes this object.
  bool is_excused(const Schema& schema, const Spot& spot, const std::string& name) const {
    if (role_ == Role::plain) return false;
    const Shape field = Shape({&spot.outermost, &schema}).property(name);
    return role_ == Role::request ? field.read_only : field.write_only;
  }

  void check_required(const Schema& schema, const Spot& spot, Outcome& outcome) const {
    static const Json nothing;
    for (const std::string& name : schema.required) {
      if (spot.value.contains(name) || is_excused(schema, spot, name)) continue;
      note(outcome, Fit::no, "required", schema, {nothing, schema, &spot, name}, "is required but missing");
    }
    for (const auto& [present, needed] : schema.dependent_required) {
      if (!spot.value.contains(present) || spot.value.contains(needed)) continue;
      note(outcome, Fit::no, "dependentRequired", schema, {nothing, schema, &spot, needed},
           "is missing, but " + present + " needs it");
    }
  }

  void check_direction(const Schema& field, const Spot& spot, Outcome& outcome) const {
    const Schema& target = field.all_of.size() == 1 ? *field.all_of[0] : field;
    if (role_ == Role::request && (field.read_only || target.read_only)) {
      note(outcome, Fit::maybe, "readOnly", field, spot, "is read-only");
    } else if (role_ == Role::response && (field.write_only || target.write_only) && !spot.value.is_null()) {
      note(outcome, Fit::yes, "writeOnly", field, spot, "is write-only");
    }
  }

  void check_members(const Schema& schema, const Spot& spot, bool track, Outcome& outcome) {
    std::size_t position = 0;
    for (const auto& entry : members_of(spot.value)) {
      if (settled(outcome)) return;
      const Spot here{entry.second, schema, &spot, entry.first};
      bool described = false;
      if (const auto declared = schema.properties.find(entry.first); declared != schema.properties.end()) {
        outcome.absorb(apply_to_member(*declared->second, spot, entry));
        check_direction(*declared->second, here, outcome);
        described = true;
      }
      for (const auto& [pattern, part] : schema.pattern_properties) {
        const auto matches = pattern.matches(entry.first);
        if (matches == true) outcome.absorb(apply_to_member(*part, spot, entry));
        if (!matches)
          note(outcome, Fit::maybe, "patternProperties", schema, here, "has a name too costly to match");
        described = described || matches != false;
      }
      if (!described && schema.additional_properties != nullptr) {
        outcome.absorb(apply_to_member(*schema.additional_properties, spot, entry));
        described = true;
      }
      if (schema.property_names != nullptr) {
        const Json name = entry.first;
        const Fit fit = apply(*schema.property_names, {name, *schema.property_names}).fit;
        if (fit != Fit::yes)
          note(outcome, fit, "propertyNames", schema, here, "has a name that is not allowed");
      }
      if (track && described) outcome.evaluated.insert(position);
      ++position;
    }
  }

  const Schema& dynamic_target(const Schema& schema) const {
    for (const Frame& frame : frames_) {
      if (!schema.dynamic_anchor || frame.schema->scope == nullptr) continue;
      const SchemasByName& anchors = frame.schema->scope->dynamic_anchors;
      if (const auto found = anchors.find(*schema.dynamic_anchor); found != anchors.end())
        return *found->second;
    }
    return *schema.dynamic_target;
  }

  void check_compositions(const Schema& schema, const Spot& spot, bool track, Outcome& outcome) {
    for (const Schema* part : schema.all_of) outcome.merge(apply(*part, spot, track));
    if (schema.dynamic_target != nullptr) outcome.merge(apply(dynamic_target(schema), spot, track));
    for (const auto& [name, part] : schema.dependent_schemas) {
      if (spot.value.contains(name)) outcome.merge(apply(*part, spot, track));
    }
    Outcome chosen;
    if (!schema.any_of.empty()) chosen.merge(check_alternatives(schema, schema.any_of, spot, track));
    if (!schema.one_of.empty()) chosen.merge(check_alternatives(schema, schema.one_of, spot, track));
    if (schema.discriminator && role_ != Role::plain) check_variant(schema, spot, track, chosen);
    outcome.merge(std::move(chosen));
    if (schema.negated != nullptr) {
      const Fit fit = apply(*schema.negated, spot).fit;
      if (fit != Fit::no)
        note(outcome, fit == Fit::yes ? Fit::no : Fit::maybe, "not", schema, spot,
             "is what its schema forbids");
    }
    if (schema.condition != nullptr) check_condition(schema, spot, track, outcome);
  }

  void check_condition(const Schema& schema, const Spot& spot, bool track, Outcome& outcome) {
    Outcome condition = apply(*schema.condition, spot, track);
    const Fit holds = condition.fit;
    if (holds != Fit::no) outcome.merge(std::move(condition));
    const Schema* branch = holds == Fit::yes ? schema.then : holds == Fit::no ? schema.otherwise : nullptr;
    if (branch != nullptr) outcome.merge(apply(*branch, spot, track));
  }

  Outcome check_alternatives(const Schema& schema, const Schemas& branches, const Spot& spot, bool track) {
    const bool exactly_one = &branches == &schema.one_of;
    std::vector<Outcome> outcomes;
    for (const Schema* branch : branches) {
      outcomes.push_back(apply(*branch, spot, track));
      if (!exactly_one && !track && outcomes.back().fit == Fit::yes) return std::move(outcomes.back());
    }
    const auto sure = std::ranges::count(outcomes, Fit::yes, &Outcome::fit);
    const auto unsure = std::ranges::count(outcomes, Fit::maybe, &Outcome::fit);
    if (sure + unsure == 0) {
      const std::string here = explain_ ? spot.pointer() : "";
      return std::move(
          *std::ranges::min_element(outcomes, {}, [&](const Outcome& o) { return remoteness(o, here); }));
    }
    Outcome result;
    for (Outcome& outcome : outcomes) {
      if (outcome.fit == (sure > 0 ? Fit::yes : Fit::maybe)) result.merge(std::move(outcome));
    }
    if (exactly_one && sure + unsure > 1) {
      note(result, sure > 1 ? Fit::no : Fit::maybe, "oneOf", schema, spot,
           "fits several alternatives, and must fit exactly one");
    }
    return result;
  }

  // JSON Schema ignores the discriminator and servers obey it. A request that they judge differently is
  // doubtful; a response is held to the variant that it names.
  void check_variant(const Schema& schema, const Spot& spot, bool track, Outcome& chosen) {
    if (!spot.value.is_object()) return;
    const Json& tag = member(spot.value, schema.discriminator->property);
    const auto variant = schema.discriminator->variants.find(plain_text(tag));
    if (variant == schema.discriminator->variants.end()) {
      if (role_ == Role::request && tag != schema.name)
        note(chosen, Fit::maybe, "discriminator", schema, spot, "names no variant");
      return;
    }
    Outcome named = apply(*variant->second, spot, track);
    if (role_ == Role::request && named.fit != chosen.fit) {
      named = {};
      note(named, Fit::maybe, "discriminator", schema, spot,
           "is valid or not as the discriminator is obeyed or not");
    }
    chosen = std::move(named);
  }

  void check_unevaluated(const Schema& schema, const Spot& spot, Outcome& outcome) {
    const Schema* rest = spot.value.is_array()    ? schema.unevaluated_items
                         : spot.value.is_object() ? schema.unevaluated_properties
                                                  : nullptr;
    if (rest == nullptr || outcome.fit == Fit::no) return;
    auto entry = members_of(spot.value).begin();
    for (std::size_t i = 0; i < spot.value.size(); ++i) {
      const bool unseen = outcome.evaluated.insert(i).second;
      if (unseen)
        outcome.absorb(spot.value.is_array() ? apply_to_item(*rest, spot, i)
                                             : apply_to_member(*rest, spot, *entry));
      if (spot.value.is_object()) ++entry;
    }
  }

  Role role_;
  bool explain_;
  std::size_t most_steps_;
  std::size_t steps_ = 0;
  std::vector<Frame> frames_;
};

}  // namespace

Validation validate(const Schema& schema, const Json& value, Role role) {
  Validation validation = Validator(value, role, true).apply(schema, {value, schema});
  return validation;
}

Fit fit_of(const Schemas& schemas, const Json& value, Role role) {
  Validator validator(value, role, false);
  Fit fit = Fit::yes;
  for (const Schema* schema : schemas) {
    if (fit != Fit::no) fit = std::max(fit, validator.apply(*schema, {value, *schema}).fit);
  }
  return fit;
}

}  // namespace unrest
