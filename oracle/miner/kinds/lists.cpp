// What holds across a list: its order, that nothing is in it twice, and what must be in it.

#include <fmt/format.h>

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/kinds/field_index.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

constexpr std::size_t max_sort_requests = 32;
constexpr std::size_t max_sort_value_length = 40;
// Looking for each of one list in another costs their product.
constexpr std::size_t max_searched_items = 300;

bool holds(const Json& list, const Json& value) {
  return std::ranges::any_of(elements_of(list), [&](const Json& item) { return json_equal(item, value); });
}

// The ways in which a column has been in order so far.
struct Directions {
  void see(std::partial_ordering order) {
    up = up && std::is_lteq(order);
    down = down && std::is_gteq(order);
  }
  bool any() const { return up || down; }

  bool up = true;
  bool down = true;
};

// One field's order, under each combination of the inputs that ask for one.
class Sorted : public Hypothesis {
 public:
  Sorted(const Field* key, const Setting& setting)
      : Hypothesis({key->scope->list}),
        key_(*key),
        inputs_(setting.inputs),
        by_text_(key->reading == Reading::text) {
    for (const Parameter& parameter : setting.operation.parameters) {
      if (parameter.in == Location::query && (roles_of(parameter.name) & role::sorting) != 0)
        names_.push_back(parameter.name);
    }
  }

  Claims conclude(const Setting& setting) const override {
    Claims claims;
    if (!key_.is_steady() || (by_text_ ? !key_.is_string() : !key_.is_measurable())) return claims;
    for (const Asking& asking : askings_) {
      const bool named = names_key(asking);
      const bool natural = key_.is(role::identity | role::ordinal) || has(key_.words, "created") ||
                           has(key_.words, "position");
      const std::string order = order_of(asking);
      const auto portable = [&](const Json& value) {
        return setting.provenance.is_portable(plain_text(value));
      };
      if (order.empty() || !(named || natural) || !std::ranges::all_of(asking.values, portable)) continue;
      claims.push_back(
          {.condition = names_.empty() ? order : fmt::format("!({}) || {}", condition_of(asking), order),
           .odds = named ? odds::good : odds::weak,
           .witnesses = asking.steps.count(),
           .requests = asking.requests.count()});
    }
    return claims;
  }

 private:
  struct Asking {
    std::vector<Json> values;  // of `names_`
    Directions plain;
    Directions folded;  // of text, in lower case
    Distinct steps;
    Distinct requests;
  };

  bool names_key(const Asking& asking) const {
    return std::ranges::any_of(asking.values, [&](const Json& value) {
      const Words words = words_of(plain_text(value));
      return value.is_string() && !key_.words.empty() &&
             (has(words, key_.words[0]) || share_a_subject(words, key_.words));
    });
  }

  std::string condition_of(const Asking& asking) const {
    std::vector<std::string> terms;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const std::string input = member_of("input", names_[i]);
      terms.push_back(asking.values[i].is_null() ? "!has(" + input + ")"
                                                 : is_among(input, {asking.values[i]}));
    }
    return join(terms, " && ");
  }

  // Beyond these characters, each collation has an order of its own.
  static constexpr const char* plain_texts_only = R"(.filter(text, text.matches("^[A-Za-z0-9 ]*$")))";

  // Databases sort text with or without regard to case, and either is let pass until one is ruled out.
  std::string order_of(const Asking& asking) const {
    std::vector<std::string> ways;
    const auto add = [&](const Directions& directions, const std::string& key) {
      if (directions.up != directions.down)
        ways.push_back(for_each_in(*key_.scope, key) + (by_text_ ? plain_texts_only : "") +
                       (directions.up ? ".isSorted()" : ".isSortedDescending()"));
    };
    add(asking.plain, by_text_ ? key_.expression : as_number(key_));
    if (by_text_) add(asking.folded, key_.expression + ".lowerAscii()");
    return join(ways, " || ");
  }

  Asking* asking_at_hand() {
    std::vector<Json> values;
    for (const std::string& name : names_) {
      const auto input = inputs_.members.find(name);
      const Json* value = input != inputs_.members.end() ? input->second->cell.json : nullptr;
      if (value != nullptr && (value->is_object() || json_text(*value).size() > max_sort_value_length))
        return nullptr;
      values.push_back(value != nullptr ? *value : Json());
    }
    const auto found = std::ranges::find(askings_, values, &Asking::values);
    if (found != askings_.end()) return &*found;
    return askings_.size() < max_sort_requests ? &askings_.emplace_back(Asking{std::move(values)}) : nullptr;
  }

  Outcome test(const Row& row) override {
    Asking* asking = key_.column.size() > 1 ? asking_at_hand() : nullptr;
    if (asking == nullptr) return {};
    const Field::Entry* last = nullptr;
    for (const Field::Entry& entry : key_.column) {
      if (entry.json == nullptr) continue;
      if (!asking->plain.any() && !(by_text_ && asking->folded.any()))
        return names_.empty() ? refuted() : Outcome{};
      if (by_text_ && !entry.json->is_string()) return refuted();
      if (last != nullptr) see_step(*asking, *last, entry);
      last = &entry;
    }
    asking->requests.add(row.request);
    return witnessed(0, false);
  }

  void see_step(Asking& asking, const Field::Entry& from, const Field::Entry& to) const {
    if (by_text_) {
      asking.plain.see(string_of(*from.json) <=> string_of(*to.json));
      asking.folded.see(lower(string_of(*from.json)) <=> lower(string_of(*to.json)));
    } else {
      asking.plain.see(from.json->is_number() && to.json->is_number()
                           ? exact_number(*from.json) <=> exact_number(*to.json)
                           : from.number <=> to.number);
    }
    if (from.hash != to.hash) asking.steps.add(mix(from.hash, to.hash));
  }

  const Field& key_;
  const Field& inputs_;
  bool by_text_;
  std::vector<std::string> names_;
  std::vector<Asking> askings_;
};

class Unique : public Hypothesis {
 public:
  explicit Unique(const Field* key) : Hypothesis({key->scope->list}), key_(*key) {}

  Claims conclude(const Setting& setting) const override {
    const bool is_id = key_.is(role::identity);
    if (!key_.is_steady() || !key_.is_scalar() || (!is_id && setting.is_ours(key_))) return {};
    return {{for_each_in(*key_.scope, key_.expression) + ".isUnique()", is_id ? odds::strong : odds::weak,
             witnesses()}};
  }

 private:
  Outcome test(const Row& /*row*/) override {
    std::vector<std::uint64_t> hashes;
    std::uint64_t all = 0;
    for (const Field::Entry& entry : key_.column) {
      if (entry.json == nullptr) continue;
      hashes.push_back(entry.hash);
      all += entry.hash;
    }
    if (hashes.size() < 2) return {};
    std::ranges::sort(hashes);
    return std::ranges::adjacent_find(hashes) == hashes.end() ? witnessed(all) : broken();
  }

  const Field& key_;
};

// An item that was asked for, or a tag that was filtered by.
class Member : public Hypothesis {
 public:
  Member(const Field* value, const Field* list) : Hypothesis({value, list}) {}

  Claims conclude(const Setting& setting) const override {
    const bool asked = subject().is_input() || other().is_input();
    if (!subject().is_scalar() || (!asked && setting.is_ours(subject()))) return {};
    const bool related = subject().is(role::identifier) || share_a_subject(subject().words, other().words);
    return {{fmt::format("{}{} in {}", other().is_input() ? as_number(other()) + " == 0 || " : "",
                         subject().expression, other().expression),
             !related ? odds::even
             : asked  ? odds::strong
                      : odds::fair,
             witnesses()}};
  }

 private:
  Outcome test(const Row& /*row*/) override {
    const Json& list = *other().cell.json;
    if (list.size() > max_searched_items) return refuted();
    if (other().is_input() && list.empty()) return {};
    return holds(list, *subject().cell.json) ? witnessed(subject().cell.hash) : broken();
  }
};

// All that was sent in a list comes back in it.
class Subset : public Hypothesis {
 public:
  Subset(const Field* list, const Field* input) : Hypothesis({list, input}) {}

  Claims conclude(const Setting& /*setting*/) const override {
    return {
        {fmt::format("{}.all(part, part == \"\" || part in {})", other().expression, subject().expression),
         odds::good, witnesses()}};
  }

 private:
  Outcome test(const Row& /*row*/) override {
    const Json& sent = *other().cell.json;
    if (sent.size() > max_searched_items) return refuted();
    const auto is_back = [&](const Json& item) { return item == "" || holds(*subject().cell.json, item); };
    return std::ranges::all_of(elements_of(sent), is_back) ? witnessed(json_hash(sent), !sent.empty())
                                                           : broken();
  }
};

// The items themselves, or their own plain members. Blanks count in a list's order, so none may have gone by.
bool is_key_of_items(const Meeting& meeting, const Field& field) {
  return meeting.is_first_even_blank({&field}) && field.scope->parent != nullptr &&
         field.scope->list->reading == Reading::list && field.is_scalar() && field.reading != Reading::flag &&
         (field.is_element() || field.holder->is_element());
}

}  // namespace

void propose_sortings(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (is_key_of_items(meeting, *field) && !field->is_element())
      meeting.propose_for_list<Sorted>(field, meeting.setting);
  }
}

void propose_uniqueness(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (!is_key_of_items(meeting, *field)) continue;
    const bool is_set = field->is_element() && field->is_string() && !field->scope->list->shape.unique_items;
    if (is_set || field->is(role::identity) ||
        is_one_of(field->name, {"sku", "slug", "key", "url", "href", "uri"}))
      meeting.propose_for_list<Unique>(field);
  }
}

void propose_memberships(Meeting& meeting) {
  const FieldIndex by_value = index_by_value(meeting);
  for (const Hypothesis::Fields* lists : {&meeting.inputs, &meeting.own}) {
    for (const Field* list : *lists) {
      const Json::array_t& items = elements_of(*list->cell.json);
      Hypothesis::Fields values;
      for (std::size_t i = 0;
           i < items.size() && items.size() <= max_searched_items && items[i].is_primitive(); ++i) {
        Cell item;
        item.read(items[i]);
        for (const Field* value : by_value[item.hash]) add_once(values, value);
      }
      for (const Field* value : values) {
        const bool is_here = !list->is_input() || (!value->is_input() && value->scope == &meeting.scope);
        if (is_here && (value->is_string() || value->is(role::identifier)) && meeting.is_first({value, list}))
          meeting.propose<Member>(value, list);
      }
    }
  }
}

void propose_subsets(Meeting& meeting) {
  if (meeting.setting.reads()) return;
  for (const Field* input : meeting.inputs) {
    for (const Field* list : meeting.own) {
      if (input->reading != Reading::list) break;
      if (list->reading == Reading::list && list->words == input->words && meeting.is_first({list, input}))
        meeting.propose<Subset>(list, input);
    }
  }
}

}  // namespace unrest::mining
