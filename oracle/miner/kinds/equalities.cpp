// An answer that repeats an input, a filter that is honoured, and two fields that say the same.

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/kinds/field_index.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

constexpr std::size_t max_equal_partners = 4;
// A shorter text is equal to another by chance.
constexpr std::size_t distinctive_length = 6;

std::string equation(const Field& left, const Field& right) {
  return left.types == right.types ? left.expression + " == " + right.expression
                                   : as_text(left) + " == " + as_text(right);
}

bool is_wildcard(std::string_view text) {
  return is_one_of(text, {"all", "any", "both", "*", "ALL", "ANY", "default", "auto"});
}

bool is_in_query(const Field& input) {
  return input.pointer.starts_with("/query/");
}

// Free text that is looked up is as often a part of the value found as the whole.
bool is_text_query(const Field& input) {
  return is_in_query(input) && input.reading == Reading::text && !input.shape.choices &&
         !input.is(role::identifier);
}

bool is_text_filter(const Field& field, const Field& input) {
  return field.scope->parent != nullptr && is_text_query(input);
}

class Echo : public Hypothesis {
 public:
  Echo(const Field* field, const Field* input, bool alike) : Hypothesis({field, input}), alike_(alike) {}

  // An answer that drops what it was sent is just what this is to catch.
  bool excuses_blank(const Field& field) const override { return field.is_input() || !alike_; }

  Claims conclude(const Setting& /*setting*/) const override {
    const Field& input = other();
    if (!input.is_scalar() || !subject().is_scalar()) return {};
    const std::string folding = std::string(trims_ ? ".trim()" : "") + (folds_case_ ? ".lowerAscii()" : "");
    const std::string same =
        folding.empty() ? equation(subject(), input)
                        : fmt::format("{0}{2} == {1}{2}", subject().expression, input.expression, folding);
    const bool distinctive =
        input.pointer.starts_with("/path/") || subject().first_text.size() >= distinctive_length;
    const bool is_flag = input.reading == Reading::flag;
    const bool looked_up =
        is_text_query(input) && !subject().is(role::identifier) && (!alike_ || folds_case_);
    const bool both_limits = input.is(role::limit) && subject().is(role::limit);
    const double belief = looked_up                              ? odds::poor
                          : is_flag                              ? odds::good
                          : alike_ || distinctive || both_limits ? odds::strong
                                                                 : odds::fair;
    return {{exemptions() + same, belief, witnesses()}};
  }

 private:
  // Servers take these for "no value", whether or not we have sent one yet.
  std::string exemptions() const {
    const Field& input = other();
    if (input.reading == Reading::number) {
      const bool may_be_zero = !input.shape.minimum || input.shape.minimum->admits_from_below(0);
      return ignores_zero_ || (may_be_zero && is_in_query(input) && !echoes_zero_)
                 ? input.expression + " <= 0 || "
                 : "";
    }
    std::vector<Json> values = wildcards_;
    for (const Json& choice : input.shape.choices.value_or(std::vector<Json>{})) {
      if (choice.is_string() && is_wildcard(string_of(choice))) add_once(values, choice);
    }
    const bool may_be_empty = input.is_string() && !input.shape.choices && input.shape.length.least == 0 &&
                              input.shape.patterns.empty() && !input.pointer.starts_with("/path/");
    if (may_be_empty && !has(input.stand_ins, "")) values.emplace_back("");
    return values.empty() ? "" : is_among(input.expression, values) + " || ";
  }

  Outcome test(const Row& row) override {
    const Cell& sent = other().cell;
    const Cell& answered = subject().cell;
    if (sent.hash != answered.hash) {
      if (sent.reading == Reading::number && sent.number <= 0) {
        ignores_zero_ = true;
        return {};
      }
      if (is_wildcard(sent.text)) {
        add_once(wildcards_, *sent.json);
        return {};
      }
      if (!sent.json->is_string() || !answered.json->is_string() ||
          !equal_ignoring_case(trim(sent.text), trim(answered.text)))
        return broken();
      trims_ = trims_ || sent.text.size() != answered.text.size() || trim(sent.text) != sent.text;
      folds_case_ = folds_case_ || trim(sent.text) != trim(answered.text);
    }
    echoes_zero_ = echoes_zero_ || sent.number == 0;
    // It is evidence only if the input before it would not have done as well.
    const bool changed = std::exchange(last_, sent.hash) != sent.hash;
    return witnessed(alike_ ? mix(row.request, sent.hash) : sent.hash, changed);
  }

  bool alike_;
  bool trims_ = false;
  bool folds_case_ = false;
  bool ignores_zero_ = false;
  bool echoes_zero_ = false;
  std::vector<Json> wildcards_;
  std::uint64_t last_ = 0;
};

// "order_id", and the "id" of an order.
bool refers_to(const Field& field, const Field& id, const Setting& setting) {
  return field.is(role::identifier) && id.is(role::identity) &&
         share_a_subject(field.words, words_of(id.path + " " + setting.operation.path));
}

bool are_related(const Field& left, const Field& right, const Setting& setting) {
  return left.words == right.words || share_a_subject(left.words, right.words) ||
         refers_to(left, right, setting) || refers_to(right, left, setting);
}

class Equality : public Hypothesis {
 public:
  Equality(const Field* later, const Field* earlier) : Hypothesis({later, earlier}) {}

  Claims conclude(const Setting& setting) const override {
    const Field& field = subject();
    const Provenance& provenance = setting.provenance;
    // We may have written the same to both, or to one that the other only starts out as.
    if (!field.is_scalar() || !other().is_scalar() ||
        (field.words != other().words && (provenance.is_writable(field) || provenance.is_writable(other())) &&
         provenance.is_written(field)))
      return {};
    const bool always = rows() == field.occurrences - field.blanks && field.types == other().types;
    // Two counters may keep in step for as long as nothing else is made.
    const bool in_step = field.is(role::identity) && other().is(role::identity) && field.is_amount();
    const double belief = in_step                                ? odds::weak
                          : are_related(field, other(), setting) ? odds::good
                                                                 : odds::even;
    return {{equation(field, other()), belief, witnesses(), 0, aspect::part, always ? aspect::all : 0}};
  }

 private:
  Outcome test(const Row& /*row*/) override {
    return subject().cell.hash == other().cell.hash ? witnessed(subject().cell.hash) : broken();
  }
};

// Each item has the words that were searched for, in a field that has had them before.
class Search : public Hypothesis {
 public:
  Search(const Field* item_or_field, const Field* input) : Hypothesis({item_or_field, input}) {}

  Claims conclude(const Setting& /*setting*/) const override {
    std::vector<std::string> ways = {"!" + matches(other().expression, "^[A-Za-z0-9]+$")};
    if (wildcard_) ways.push_back(is_among(other().expression, {*wildcard_}));
    for (const Field* place : places_) {
      if (!place->is_steady()) return {};
      ways.push_back(
          fmt::format("{}.lowerAscii().contains({}.lowerAscii())", place->expression, other().expression));
    }
    if (places_.empty()) return {};
    return {{join(ways, " || "), subject().is_string() ? odds::strong : odds::fair, witnesses()}};
  }

 private:
  Outcome test(const Row& /*row*/) override {
    const Cell& sought = other().cell;
    if (!sought.json->is_string() || !std::ranges::all_of(sought.text, is_alphanumeric)) return {};
    const std::string word = lower(sought.text);
    bool found = false;
    const auto look_in = [&](const Field* place) {
      if (place->cell.json == nullptr || !place->cell.json->is_string() ||
          !contains(lower(place->cell.text), word))
        return;
      found = true;
      add_once(places_, place);
    };
    look_in(&subject());
    for (const auto& [name, member] : subject().members) look_in(member);
    if (found) return witnessed(sought.hash);
    if (!is_wildcard(sought.text) || wildcard_.value_or(*sought.json) != *sought.json) return broken();
    wildcard_ = *sought.json;
    return {};
  }

  Fields places_;
  std::optional<Json> wildcard_;
};

FieldIndex inputs_by_name(const Meeting& meeting) {
  return {meeting, [](const Field& field) {
            return field.is_input() && field.is_scalar() ? std::optional(stable_hash(join(field.words, "")))
                                                         : std::nullopt;
          }};
}

// A nested input goes with the field of the same name in an object of the same name.
bool lie_alike(const Field& field, const Field& input) {
  return input.depth == 1 || (field.holder != nullptr && field.holder->words == input.holder->words) ||
         field.depth == 1;
}

}  // namespace

void propose_echoes(Meeting& meeting) {
  const FieldIndex by_name = inputs_by_name(meeting);
  const FieldIndex by_value = index_by_value(meeting);
  for (const Hypothesis::Fields* fields : {&meeting.own, &meeting.blanks}) {
    for (const Field* field : *fields) {
      if (!field->is_scalar()) continue;
      const Hypothesis::Fields& namesakes = by_name[stable_hash(join(field->words, ""))];
      for (const Field* input : namesakes) {
        if (lie_alike(*field, *input) && !is_text_filter(*field, *input) &&
            meeting.is_first_even_blank({field, input}))
          meeting.propose<Echo>(field, input, true);
      }
      // With an input of its own, it equals another only because we sent the same twice.
      if (field->cell.blank || (!field->is(role::identity) && meeting.setting.input_like(*field) != nullptr))
        continue;
      for (const Field* input : by_value[field->cell.hash]) {
        if (input->is_input() && !has(namesakes, input) && !input->is(role::search) &&
            meeting.is_first({field, input}))
          meeting.propose<Echo>(field, input, false);
      }
    }
  }
}

void propose_equalities(Meeting& meeting) {
  const FieldIndex by_value = index_by_value(meeting);
  for (const Field* field : meeting.own) {
    // Times agree until something is changed, and texts until one is translated.
    if (!field->is_scalar() || field->reading == Reading::moment || field->is(role::prose)) continue;
    std::size_t partners = 0;
    for (const Field* partner : by_value[field->cell.hash]) {
      if (partner == field || partners == max_equal_partners) break;
      if (partner->is_input() || partner->is(role::prose) ||
          (partner->scope == field->scope && partner->index > field->index))
        continue;
      const bool distinctive =
          field->reading == Reading::text && field->cell.text.size() >= distinctive_length;
      if (!meeting.is_first({field, partner}) ||
          (!distinctive && !are_related(*field, *partner, meeting.setting)))
        continue;
      meeting.propose<Equality>(field, partner);
      ++partners;
    }
  }
}

void propose_searches(Meeting& meeting) {
  const Field* item = meeting.scope.element;
  if (item == nullptr || meeting.scope.parent->parent != nullptr) return;
  for (const Field* input : meeting.inputs) {
    if (!is_text_filter(*item, *input)) continue;
    if (input->is(role::search) && item->cell.real() && meeting.is_first({item, input}))
      meeting.propose<Search>(item, input);
    for (const Field* field : meeting.own) {
      if (field->is_string() && field->words == input->words && meeting.is_first({field, input}))
        meeting.propose<Search>(field, input);
    }
  }
}

}  // namespace unrest::mining
