// What one field's values are: a constant, one of a few, within a bound, or a list of some size.

#include <fmt/format.h>

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

constexpr std::size_t max_set_size = 12;
// Unless its name says that it is a choice, a field with more is likelier to hold codes from a long list.
constexpr std::size_t max_unnamed_set_size = 5;
constexpr std::size_t max_constant_length = 200;
// While some value has been seen in fewer things than this, new ones have not stopped appearing.
constexpr std::size_t settled_sightings = 3;

// Of the answer as a whole, and of no resource in it.
bool is_in_envelope(const Field& field) {
  for (const Field* holder = field.holder; holder != nullptr; holder = holder->holder) {
    if (holder->identified) return false;
  }
  return field.scope->parent == nullptr;
}

bool may_be_quoted(const Setting& setting, const Json& value) {
  return !value.is_string() || setting.provenance.is_portable(string_of(value));
}

// Only a programmer writes "sold_out" or "ON_HOLD".
bool look_like_keywords(const std::vector<Json>& values) {
  const auto is_keyword = [](const Json& value) {
    return value.is_string() &&
           std::ranges::all_of(string_of(value), [](char c) { return is_letter(c) || c == '_'; }) &&
           (lower(string_of(value)) == string_of(value) || upper(string_of(value)) == string_of(value));
  };
  return values.size() <= max_unnamed_set_size && std::ranges::all_of(values, is_keyword) &&
         std::ranges::any_of(values, [](const Json& value) { return has(string_of(value), '_'); });
}

class ValueSet : public Hypothesis {
 public:
  explicit ValueSet(const Field* field) : Hypothesis({field}) {}

  Claims conclude(const Setting& setting) const override {
    const Field& field = subject();
    const Shape* input = setting.input_like(field);
    std::vector<Json> values = input != nullptr ? input->choices.value_or(std::vector<Json>{})
                                                : setting.provenance.choices_for(field);
    std::erase_if(values, [&](const Json& value) { return !field.is_string() || !value.is_string(); });
    const std::size_t offered = values.size();
    // What a creation was not told, it does not take from other operations.
    const bool ours = setting.is_newborn(field) && !field.is_string()
                          ? input != nullptr
                          : setting.is_ours(field) || input != nullptr;
    if ((ours || asked_) && offered == 0) return {};
    bool settled = true;
    for (const Sighting& seen : seen_) {
      if (has(values, seen.value)) continue;
      values.push_back(seen.value);
      settled = settled && seen.things >= settled_sightings;
    }
    if (!std::ranges::all_of(values, [&](const Json& value) { return may_be_quoted(setting, value); }))
      return {};
    const double belief = values.size() == offered ? odds::fair
                          : values.size() == 1     ? odds_of_constant(setting, values[0])
                          : !settled               ? odds::remote
                          : field.is(role::choice) || look_like_keywords(values) ? odds::even
                          : values.size() <= max_unnamed_set_size                ? odds::poor
                                                                                 : 0;
    return {{is_among(field.expression, values), belief, witnesses(), 0, aspect::value, aspect::all}};
  }

 private:
  struct Sighting {
    std::uint64_t hash;
    Json value;
    std::size_t things = 0;
  };

  Outcome test(const Row& row) override {
    const Cell& cell = subject().cell;
    asked_ = asked_ || cell.asked;
    auto seen = std::ranges::find(seen_, cell.hash, &Sighting::hash);
    if (seen == seen_.end()) {
      const std::size_t room = cell.json->is_string() ? max_set_size : 1;
      if (seen_.size() >= room || cell.text.size() > max_constant_length || cell.json->is_structured())
        return refuted();
      seen = seen_.insert(seen, {cell.hash, *cell.json});
    }
    const std::uint64_t thing = row.entity_of(subject());
    if (sightings_.add(mix(thing, cell.hash))) ++seen->things;
    return witnessed(thing);
  }

  // "type": "track", at /albums/{id}/tracks.
  bool names_its_place(const Setting& setting, const Json& value) const {
    return value.is_string() && share_a_subject(words_of(string_of(value)),
                                                words_of(setting.operation.path + " " + subject().path));
  }

  double odds_of_constant(const Setting& setting, const Json& value) const {
    const Field& field = subject();
    if (field.is(role::kind) && names_its_place(setting, value)) return odds::strong;
    // A charge or a discount starts at zero only until some input, such as a coupon, takes effect.
    if (field.is(role::money)) return 0;
    // A new resource's size is that of what we sent.
    if (setting.is_newborn(field) && field.is(role::count) && value != 0) return 0;
    if (setting.is_newborn(field)) return odds::fair;
    // Flags stay down, and counters at zero, until something happens that our traffic may never have done.
    if (value.is_boolean() || field.is(role::count | role::total)) return 0;
    if (is_in_envelope(field) && (value != 0 || field.is(role::paging))) return odds::fair;
    if (value.is_number()) return value > 1 ? odds::even : 0;
    return field.is(role::kind) ? odds::weak : field.is(role::choice) ? odds::poor : odds::remote;
  }

  std::vector<Sighting> seen_;
  Distinct sightings_;
  bool asked_ = false;
};

// What the answer holds when the input of the same name is left out.
class Default : public Hypothesis {
 public:
  Default(const Field* field, const Field& inputs) : Hypothesis({field}), inputs_(inputs) {}

  Claims conclude(const Setting& setting) const override {
    if (!value_ || !may_be_quoted(setting, *value_)) return {};
    return {{fmt::format("has({}) || {}", member_of("input", subject().name),
                         is_among(subject().expression, {*value_})),
             odds::fair, witnesses()}};
  }

 private:
  Outcome test(const Row& row) override {
    const auto input = inputs_.members.find(subject().name);
    if (input != inputs_.members.end() && input->second->cell.json != nullptr) return {};
    const Cell& cell = subject().cell;
    if (cell.text.size() > max_constant_length || cell.json->is_structured()) return refuted();
    if (!value_) value_ = *cell.json;
    return json_equal(*value_, *cell.json) ? witnessed(row.request) : broken();
  }

  const Field& inputs_;
  std::optional<Json> value_;
};

class AtLeast : public Hypothesis {
 public:
  AtLeast(const Field* field, int least) : Hypothesis({field}), least_(least) {}

  Claims conclude(const Setting& setting) const override {
    const Field& field = subject();
    if (setting.is_ours(field) || (least_ > 0 && !reached_)) return {};
    // A sum of money that rests on zero has its floor there, unless it is the kind that goes both ways.
    const bool floored =
        field.is(role::result) && reached_ && !has(field.words, "balance") && !has(field.words, "net");
    const double belief = field.is(role::magnitude) ? (least_ == 0 ? odds::good : odds::fair)
                          : floored                 ? odds::fair
                                                    : odds::poor;
    const std::size_t seen = belief > odds::poor ? witnesses() : std::min(witnesses(), field.values.count());
    return {
        {fmt::format("{} >= {}", field.expression, least_), belief, seen, 0, aspect::bound, aspect::bound}};
  }

 private:
  Outcome test(const Row& row) override {
    reached_ = reached_ || subject().cell.number == least_;
    return subject().cell.number >= least_ ? witnessed(row.entity_of(subject())) : broken();
  }

  int least_;
  bool reached_ = false;
};

// A score that stops at a round number, which several things have reached.
class AtMost : public Hypothesis {
 public:
  explicit AtMost(const Field* field) : Hypothesis({field}) {}

  Claims conclude(const Setting& setting) const override {
    constexpr double scales[] = {1, 5, 10, 100};
    if (setting.is_ours(subject()) || !has(scales, most_) || at_most_.count() < settled_sightings ||
        subject().values.count() < settled_sightings)
      return {};
    return {
        {fmt::format("{} <= {}", subject().expression, static_cast<int>(most_)), odds::fair, witnesses()}};
  }

 private:
  Outcome test(const Row& row) override {
    const double number = subject().cell.number;
    if (number > most_) at_most_ = {};
    most_ = std::max(most_, number);
    if (number == most_) at_most_.add(row.entity_of(subject()));
    return witnessed(row.entity_of(subject()));
  }

  double most_ = 0;
  Distinct at_most_;
};

// A list that a new resource starts without, or one that no resource is without.
class Emptiness : public Hypothesis {
 public:
  Emptiness(const Field* list, bool empty) : Hypothesis({list}), empty_(empty) {}

  Claims conclude(const Setting& setting) const override {
    const Field& list = subject();
    if (setting.input_like(list) != nullptr || list.lies_in(role::local)) return {};
    if (empty_) {
      if (!setting.is_newborn(list)) return {};
      return {{as_number(list) + " == 0", odds::fair, witnesses()}};
    }
    if (is_in_envelope(list) || setting.is_ours(list) || list.shape.item_count.least > 0) return {};
    // Things need their parts more than their labels.
    const bool has_parts = list.elements != nullptr && !list.elements->element->is_scalar();
    return {{as_number(list) + " >= 1", has_parts ? odds::even : odds::poor, witnesses()}};
  }

 private:
  Outcome test(const Row& row) override {
    return subject().cell.json->empty() == empty_ ? witnessed(row.entity_of(subject())) : refuted();
  }

  bool empty_;
};

bool may_have_set_values(const Field& field) {
  return field.is_scalar() && field.reading != Reading::moment &&
         !field.lies_in(role::secret | role::local | role::transient) &&
         !field.is(role::identifier | role::link | role::account);
}

}  // namespace

void propose_value_sets(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (may_have_set_values(*field) && !field->shape.choices) meeting.propose<ValueSet>(field);
  }
}

void propose_defaults(Meeting& meeting) {
  const Setting& setting = meeting.setting;
  for (const Field* field : meeting.newcomers) {
    const bool is_set_here =
        setting.is_newborn(*field) || (is_in_envelope(*field) && field->is(role::paging));
    if (is_set_here && may_have_set_values(*field) && setting.input_like(*field) != nullptr &&
        has(setting.inputs.declared_members, field->name))
      meeting.propose<Default>(field, setting.inputs);
  }
}

void propose_bounds(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (field->reading != Reading::number || field->is(role::identifier) || field->shape.choices) continue;
    if (!field->shape.minimum) {
      if (field->is(role::ordinal)) meeting.propose<AtLeast>(field, 1);
      meeting.propose<AtLeast>(field, 0);
    }
    if (field->is(role::score) && !field->shape.maximum) meeting.propose<AtMost>(field);
  }
}

void propose_sizes(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (field->reading == Reading::list) meeting.propose<Emptiness>(field, field->cell.json->empty());
  }
}

}  // namespace unrest::mining
