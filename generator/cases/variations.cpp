#include "generator/cases/variations.hpp"

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/values/awkward.hpp"
#include "generator/values/numbers.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/formats.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_choices_walked = 24;
constexpr std::size_t most_items_sent = 1100;
constexpr std::size_t huge_text = 65'537;

bool is_free_text(const Slot& slot, const Json& value) {
  return value.is_string() && !slot.shape.choices;
}

Replacements leave_out(const Slot& slot, const Json&, ValueMaker&) {
  return slot.in_path() ? Replacements{} : Replacements(1);
}

Replacements each_choice(const Slot& slot, const Json& value, ValueMaker& maker) {
  if (!slot.shape.choices) return value.is_boolean() ? Replacements{Json(true), Json(false)} : Replacements{};
  Replacements all(slot.shape.choices->begin(), slot.shape.choices->end());
  if (all.size() > most_choices_walked) maker.random().shuffle(all);
  all.resize(std::min(all.size(), most_choices_walked));
  return all;
}

Replacements each_example(const Slot& slot, const Json&, ValueMaker&) {
  Replacements all;
  for (const Json* example : slot.shape.examples) {
    if (auto usable = ValueMaker::usable_example(*example, Shape(slot.declared)))
      all.push_back(std::move(usable));
  }
  return all;
}

Replacements each_alternative(const Slot& slot, const Json&, ValueMaker& maker) {
  Replacements all;
  for (const Shape& alternative : Shape(slot.declared).alternatives()) {
    for (const Types one :
         {type::null, type::boolean, type::number, type::string, type::array, type::object}) {
      Shape narrowed = alternative;
      narrowed.types = alternative.likely_types() & one;
      narrowed.examples.clear();
      if (narrowed.types != 0 && alternative.likely_types() != type::any)
        all.emplace_back(maker.make(narrowed, slot.name));
    }
  }
  return all.size() > 1 ? all : Replacements{};
}

Replacements unknown_id(const Slot& slot, const Json& value, ValueMaker& maker) {
  const auto unknown = (slot.in_path() || is_id_name(slot.name)) && value.is_primitive()
                           ? maker.make_unique(slot.shape, slot.name)
                           : std::nullopt;
  return unknown ? Replacements{unknown} : Replacements{};
}

Replacements number_bounds(const Slot& slot, const Json& value, ValueMaker&) {
  const Shape& shape = slot.shape;
  if (!value.is_number() || shape.choices) return {};
  const bool whole = (shape.types & type::fraction) == 0;
  Replacements all = {Json(0), Json(-1)};
  for (const auto& [bound, outward] : {std::pair(shape.minimum, -1), std::pair(shape.maximum, 1)}) {
    if (!bound) continue;
    all.emplace_back(nearest_number(shape, whole, bound->value));
    all.emplace_back(json_number(bound->exclusive ? bound->value
                                                  : bound->value + outward * shape.multiple_of.value_or(1)));
  }
  if (shape.multiple_of)
    all.emplace_back(json_number(exact_number(value) + (whole ? 1 : *shape.multiple_of / 2)));
  if (!shape.maximum) all.emplace_back(nearest_number(shape, whole, 1'000'000));
  return all;
}

Replacements huge_numbers(const Slot& slot, const Json& value, ValueMaker&) {
  if (!value.is_number() || slot.shape.choices) return {};
  return {json_number(0x1p31L - 1), json_number(0x1p31L),  json_number(0x1p63L - 1),
          json_number(0x1p63L),     json_number(-0x1p63L), json_literal("1" + std::string(30, '0')),
          json_literal("1e400"),    Json(1e-300)};
}

Replacements text_lengths(const Slot& slot, const Json& value, ValueMaker& maker) {
  if (!is_free_text(slot, value)) return {};
  const SizeRange& range = slot.shape.length;
  std::vector<std::size_t> lengths = {std::max<std::size_t>(range.least, 1),
                                      range.most == unlimited ? 300 : range.most};
  if (range.least > 1) lengths.push_back(range.least - 1);
  if (range.most != unlimited) lengths.push_back(range.most + 1);
  Replacements all = {Json("")};
  for (const std::size_t length : lengths) {
    if (auto text = maker.make_text_of_length(slot.shape, slot.name, length))
      all.emplace_back(std::move(*text));
  }
  return all;
}

Replacements huge_texts(const Slot& slot, const Json& value, ValueMaker& maker) {
  if (!is_free_text(slot, value)) return {};
  return {Json(maker.marker() + std::string(slot.in_body() ? huge_text : 2000, 'a'))};
}

Replacements awkward_range(const Slot& slot, const Json& value, std::size_t first, std::size_t last,
                           bool appends) {
  Replacements all;
  // On the end of a URL or an address they would change its host.
  const bool appendable = is_free_text(slot, value) && !contains_any(string_of(value), {"://", "@", "."});
  for (std::size_t i = first; i < last && is_free_text(slot, value); ++i) {
    const std::string text(awkward_texts.at(i));
    const bool has_room = appendable && string_of(value).size() + text.size() <= slot.shape.length.most;
    all.emplace_back(has_room && appends ? string_of(value) + text : text);
  }
  return all;
}

// Real users send this every day, so it does not wait with the rest.
Replacements foreign_letters(const Slot& slot, const Json& value, ValueMaker&) {
  return awkward_range(slot, value, 0, 1, true);
}

Replacements awkward_first(const Slot& slot, const Json& value, ValueMaker&) {
  return awkward_range(slot, value, 1, 4, true);
}

Replacements awkward_rest(const Slot& slot, const Json& value, ValueMaker& maker) {
  const std::size_t first = 1 + maker.random().below(awkward_texts.size() - 4);
  return awkward_range(slot, value, first, first + 4, false);
}

Replacements broken_text(const Slot& slot, const Json& value, ValueMaker&) {
  const Shape& shape = slot.shape;
  if (shape.choices && value.is_number()) return {Json(987'654)};
  if (!value.is_string() ||
      (!shape.choices && shape.patterns.empty() && find_format(shape.format) == nullptr))
    return {};
  Replacements all = {Json(shape.choices ? "unlisted" : "not valid!")};
  const std::string& text = string_of(value);
  if (!shape.patterns.empty() && !text.empty()) all.emplace_back("!" + text.substr(1));
  if (shape.format.starts_with("date") && text.size() >= 10) {
    for (const std::string day : {"2023-02-30", "0001-01-01", "9999-12-31", "2024-02-29"})
      all.emplace_back(day + text.substr(10));
  }
  return all;
}

Replacements array_sizes(const Slot& slot, const Json& value, ValueMaker& maker) {
  if (!value.is_array()) return {};
  const SizeRange& range = slot.shape.item_count;
  std::vector<std::size_t> sizes = {0, range.least, range.most == unlimited ? 12 : range.most};
  if (range.least > 1) sizes.push_back(range.least - 1);
  if (range.most != unlimited) sizes.push_back(range.most + 1);
  Replacements all;
  for (const std::size_t size : sizes) {
    Shape sized = slot.shape;
    sized.item_count = {size, size};
    sized.types = type::array;
    sized.examples.clear();
    if (size <= most_items_sent) all.emplace_back(maker.make(sized, slot.name));
  }
  if (!value.empty()) all.emplace_back(Json::array({value[0], value[0]}));
  return all;
}

Replacements object_members(const Slot& slot, const Json& value, ValueMaker&) {
  if (!value.is_object()) return {};
  Json wider = value;
  const std::size_t most = slot.shape.property_count.most;
  do {
    wider["undeclared" + std::to_string(wider.size())] = "x";
  } while (wider.size() <= most && most < most_items_sent);
  return {Json::object(), std::move(wider)};
}

Replacements wrong_type(const Slot& slot, const Json& value, ValueMaker&) {
  if (!value.is_string()) return {Json("text")};
  return slot.in_body() ? Replacements{Json::array({Json::object()})} : Replacements{};
}

Replacements other_types(const Slot& slot, const Json& value, ValueMaker&) {
  if (!slot.in_body())
    return value.is_number() ? Replacements{Json(1.5), Json("")} : Replacements{Json::array({value, value})};
  Replacements all;
  for (const Json& other : {Json(), Json(true), Json(7.5), Json::object(), Json::array({nullptr})}) {
    if (type_of(other) != type_of(value) || other.is_array()) all.emplace_back(other);
  }
  return all;
}

constexpr Variation variation_table[] = {
    {"unknown id", 0, unknown_id},
    {"left out", 1, leave_out},
    {"each choice", 1, each_choice},
    {"each example", 1, each_example},
    {"each alternative", 1, each_alternative},
    {"number bounds", 1, number_bounds},
    {"text lengths", 1, text_lengths},
    {"array sizes", 1, array_sizes},
    {"foreign letters", 1, foreign_letters},
    {"broken text", 2, broken_text},
    {"wrong type", 2, wrong_type},
    {"awkward text", 2, awkward_first},
    {"object members", 2, object_members},
    {"other types", 3, other_types},
    {"huge numbers", 3, huge_numbers},
    {"huge text", 3, huge_texts},
    {"more awkward text", 3, awkward_rest},
};

}  // namespace

Replacements Variation::replacements(const Slot& slot, const Json& value, ValueMaker& maker,
                                     Keep keep) const {
  Replacements made = vary(slot, value, maker);
  if (keep == Keep::all) return made;
  std::erase_if(made, [&](const std::optional<Json>& other) {
    return other ? fit_of(slot.declared, *other, Role::request) == Fit::no : slot.required;
  });
  return made;
}

std::span<const Variation> all_variations() {
  return variation_table;
}

}  // namespace unrest
