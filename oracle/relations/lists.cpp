#include "oracle/relations/lists.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/relations/likeness.hpp"

namespace unrest {
namespace {

// Fewer items are too often in order by chance.
constexpr std::size_t least_ordered_items = 4;

std::vector<Json> ids_outside(const std::vector<Json>& ids, const std::vector<Json>& others) {
  std::vector<Json> outside;
  std::ranges::copy_if(ids, std::back_inserter(outside), [&](const Json& id) { return !has(others, id); });
  return outside;
}

std::string as_setting(const Parameter& parameter, const Json& value) {
  return parameter.name + "=" + quote_evidence(value);
}

// Whether it is archived, a draft or the like, as none of the others is: lists hide such classes by default.
bool is_of_another_class(const Json& item, const Json& others) {
  return std::ranges::any_of(members_of(item), [&](const auto& field) {
    return std::ranges::none_of(others, [&](const Json& other) {
      const Json& theirs = member(other, field.first);
      return field.second.is_boolean() || is_state_name(field.first)
                 ? theirs == field.second
                 : theirs.is_null() == field.second.is_null();
    });
  });
}

// Of a list that shows only a window: whether the item sorts inside it, by a field that orders both lists.
bool lies_within(const Baseline& baseline, const Json& item, const Json& filtered) {
  if (baseline.ids().size() < least_ordered_items || filtered.size() < least_ordered_items) return false;
  bool ordered = false;
  for (const auto& [name, value] : members_of(item)) {
    const Trend trend = trend_of(baseline.items(), name);
    if (trend == Trend::unordered || trend == Trend::constant) continue;
    const auto [low, high] =
        std::minmax(member(baseline.items().front(), name), member(baseline.items().back(), name));
    // Any field that orders the list may be the one that it is cut by.
    if (!(low < value && value < high)) return false;
    ordered = ordered || (trend == Trend::strict && trend_of(filtered, name) == Trend::strict);
  }
  return ordered;
}

std::optional<RelationTrial> observe_reordering(const Baseline& baseline, const Parameter& sort,
                                                const Json& value, const Listing& sorted) {
  const std::vector<Json> ids = baseline.ids_of(sorted.items);
  if (!baseline.is_complete() || ids == baseline.ids() || sorted.items.empty()) return std::nullopt;
  RelationTrial trial{.expression = relation_expression("reorders", {sort.name}),
                      .key = json_hash(Json::array({value, ids}))};
  const std::vector<Json> dropped = ids_outside(baseline.ids(), ids);
  const std::vector<Json> added = ids_outside(ids, baseline.ids());
  if (dropped.empty() && ids.size() == baseline.ids().size()) return trial;
  // As many, but others: the top of a longer list.
  if (ids.size() == baseline.ids().size() && !added.empty()) return std::nullopt;
  trial.breach = fmt::format("expected the same {} with {}, but got {}",
                             counted(baseline.ids().size(), "item"), as_setting(sort, value), ids.size());
  if (!dropped.empty()) trial.breach += ", without " + quote_evidence(dropped);
  if (!added.empty()) trial.breach += ", with " + quote_evidence(added);
  return trial;
}

// Those whose field can be compared as the server would. Text cannot: collations differ.
Json with_sortable(const Json& items, const std::string& field) {
  Json kept = Json::array();
  for (const Json& item : items) {
    const Json& value = member(item, field);
    if (is_unset(value)) continue;
    const std::string text = plain_text(value);
    const bool dated = looks_dated(value) && (text.ends_with('Z') || !has(text, ':')) &&
                       (kept.empty() || text.size() == plain_text(member(kept.front(), field)).size());
    if (!value.is_number() && !dated) return Json::array();
    kept.push_back(item);
  }
  return kept;
}

// Pinned items, or folders, come first and are sorted among themselves.
bool is_ordered_in_two_groups(const Json& items, const std::string& field) {
  return std::ranges::any_of(members_of(items.front()), [&](const auto& grouping) {
    const auto in_first = [&](const Json& item) { return member(item, grouping.first) == grouping.second; };
    const auto border = std::ranges::find_if_not(items, in_first);
    const Json first = Json::array_t(items.begin(), border);
    const Json second = Json::array_t(border, items.end());
    const bool groups = grouping.second.is_boolean() || is_state_name(grouping.first) ||
                        trend_of(second, grouping.first) == Trend::constant;
    return groups && std::ranges::none_of(second, in_first) && trend_of(first, field) != Trend::unordered &&
           trend_of(second, field) != Trend::unordered;
  });
}

// The first three values that turn back.
Json turning_values(const Json& items, const std::string& field) {
  Json values = Json::array();
  for (const Json& item : items) {
    if (!values.empty() && values.back() == member(item, field)) continue;
    values.push_back(member(item, field));
    if (values.size() < 3) continue;
    if ((values[0] < values[1]) != (values[1] < values[2])) break;
    values.erase(0);
  }
  return values;
}

std::optional<RelationTrial> observe_order(const Parameter& sort, const Json& value, const Listing& sorted) {
  const std::string field = sorted.items.empty() ? "" : field_sorted_by(value, sorted.items.front());
  const Json items = with_sortable(sorted.items, field);
  const Trend trend = trend_of(items, field);
  if (items.size() < least_ordered_items || trend == Trend::constant) return std::nullopt;
  Json values = Json::array();
  for (const Json& item : items) values.push_back(member(item, field));
  RelationTrial trial{.expression = relation_expression("ordered", {sort.name, plain_text(value)}),
                      .key = json_hash(values),
                      .field = field};
  if (trend != Trend::unordered) return trial;
  if (is_ordered_in_two_groups(items, field)) return std::nullopt;
  trial.breach = fmt::format("expected {} in order with {}, but got {} in a row", field,
                             as_setting(sort, value), quote_evidence(turning_values(items, field)));
  return trial;
}

}  // namespace

std::optional<RelationTrial> observe_filter(const Baseline& baseline, const Parameter& filter,
                                            const Json& value, const Listing& filtered) {
  const std::vector<Json> ids = baseline.ids_of(filtered.items);
  const std::size_t left_out = ids_outside(baseline.ids(), ids).size();
  // What keeps all of the list widens it, and what keeps none chooses another: neither is a filter.
  if (left_out == 0 || left_out == baseline.ids().size()) return std::nullopt;
  RelationTrial trial{.expression = relation_expression("subset", {filter.name}),
                      .key = json_hash(Json::array({value, ids}))};
  // A date may move a default window, such as the last 30 days.
  const bool windowed = !baseline.is_complete() || looks_dated(value);
  bool excused = false;
  for (const Json& item : filtered.items) {
    if (has(baseline.ids(), baseline.id_of(item)) ||
        (windowed && !lies_within(baseline, item, filtered.items)))
      continue;
    if (is_of_another_class(item, baseline.items())) {
      excused = true;
      continue;
    }
    trial.witness = item;
    trial.breach =
        fmt::format("expected only items of the unfiltered list with {}, but got {}, which it lacks",
                    as_setting(filter, value), quote_evidence(baseline.id_of(item)));
    return trial;
  }
  return excused ? std::nullopt : std::optional(trial);
}

std::vector<RelationTrial> observe_sort(const Baseline& baseline, const Parameter& sort, const Json& value,
                                        const Listing& sorted) {
  std::vector<RelationTrial> trials;
  if (auto same = observe_reordering(baseline, sort, value, sorted)) trials.push_back(std::move(*same));
  // A sort that changes nothing may be ignored, and in order by chance.
  if (baseline.ids_of(sorted.items) == baseline.ids()) return trials;
  if (auto order = observe_order(sort, value, sorted)) trials.push_back(std::move(*order));
  return trials;
}

}  // namespace unrest
