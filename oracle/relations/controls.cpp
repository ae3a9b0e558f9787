#include "oracle/relations/controls.hpp"

#include <set>

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/relations/likeness.hpp"
#include "specs/schema/validate.hpp"
#include "specs/wire/typing.hpp"

namespace unrest {
namespace {

// Most APIs allow this many, and it keeps an answer small.
constexpr std::int64_t widest_page = 100;
constexpr std::size_t longest_filter_value = 80;
constexpr std::size_t shortest_search_word = 4;

bool is_size_control(std::string_view name) {
  return is_one_of(name, {"limit",        "size",           "pagesize",    "perpage",  "pagelimit",
                          "pagelen",      "count",          "top",         "take",     "rows",
                          "max",          "maxresults",     "maxitems",    "maxcount", "maxpagesize",
                          "itemsperpage", "resultsperpage", "hitsperpage", "first",    "num"});
}

std::optional<Paging::Style> paging_style(std::string_view name, bool numeric) {
  if (is_one_of(name, {"page", "pagenumber", "pagenum", "pageno", "pageindex", "currentpage"}))
    return numeric ? Paging::Style::page : Paging::Style::cursor;
  if (is_one_of(name, {"offset", "pageoffset", "skip"}))
    return numeric ? Paging::Style::offset : Paging::Style::cursor;
  if (numeric && is_one_of(name, {"start", "startindex", "startat", "firstresult"}))
    return Paging::Style::offset;
  if (contains_any(name, {"cursor", "pagetoken", "nexttoken", "continuation", "skiptoken"}) ||
      is_one_of(name, {"after", "pageafter", "startingafter", "marker", "continue"}))
    return Paging::Style::cursor;
  return std::nullopt;
}

bool is_sort_control(std::string_view name) {
  return is_one_of(name, {"sort", "sortby", "sortfield", "sortkey", "sortorder", "sortdir", "sortdirection",
                          "order", "orderby", "ordering", "direction", "reverse", "desc", "descending"});
}

bool is_search_control(std::string_view name) {
  return is_one_of(name, {"q", "query", "search", "keyword", "keywords", "term", "searchterm"});
}

std::optional<std::int64_t> paging_origin(const Parameter& position, const Shape& shape,
                                          Paging::Style style) {
  // Servers of one-based pages often allow 0 and read it as 1, so only a 1 settles those.
  const Json* usual = position.schema->default_value;
  if ((usual != nullptr && *usual == 1) || (shape.minimum && !shape.minimum->admits_from_below(0))) return 1;
  if (style == Paging::Style::offset && !plain_name(position.name).starts_with("start")) return 0;
  return std::nullopt;
}

Paging paging_by(const Parameter& position, const Shape& shape, Paging::Style style) {
  const std::string words = lower(shape.description);
  const bool skips = style == Paging::Style::offset && contains(words, "to skip") && !contains(words, "page");
  return {&position, style, paging_origin(position, shape, style), skips};
}

void set_size_control(ListControls& controls, const Parameter& size, const Shape& shape) {
  controls.size = &size;
  controls.widest_size = widest_page;
  while (shape.maximum && controls.widest_size > 1 && !shape.maximum->admits_from_above(controls.widest_size))
    --controls.widest_size;
  while (shape.minimum && controls.least_size < controls.widest_size &&
         !shape.minimum->admits_from_below(controls.least_size))
    ++controls.least_size;
}

// The value as the parameter would carry it, if it can.
std::optional<Json> as_control_value(const Json& value, const Shape& shape) {
  const std::string text = plain_text(value);
  if (value.is_structured() || value.is_null() || trim(text).empty() || text.size() > longest_filter_value ||
      printable(text) != text)
    return std::nullopt;
  for (const Json& choice : shape.choices.value_or(std::vector<Json>())) {
    if (equal_ignoring_case(plain_text(choice), text)) return choice;
  }
  Json carried = typed(shape.likely_types() == type::array ? Json::array({text}) : Json(text), shape);
  if (fit_of(shape.roots, carried, Role::request) != Fit::yes) return std::nullopt;
  return carried;
}

// "max_price", "createdAfter" and "filter[tags]" are about price, created and tag, as "created_at" is.
std::string subject_of_name(std::string_view name) {
  std::string subject;
  for (const std::string& word : words_of(name)) {
    if (!is_one_of(word, {"min", "max", "from", "to", "after", "before", "since", "until", "gt", "gte", "lt",
                          "lte", "eq", "in", "is", "at", "filter", "contains"}))
      subject += singular(word);
  }
  return subject;
}

// What an item shows under that subject: a field, an array's elements, or what names a nested resource.
void gather_shown(const Json& item, const std::string& subject, std::set<Json>& shown) {
  for (const auto& [name, field] : members_of(item)) {
    const std::string own = subject_of_name(name);
    if (own != subject && own + "id" != subject) continue;
    for (const Json& value : field.is_array() ? field : Json::array({field})) {
      if (own == subject) shown.insert(value.is_object() ? member(value, "name") : value);
      if (own != subject) shown.insert(member(value, "id"));
    }
  }
}

void gather_words(const Json& item, std::set<Json>& shown) {
  for (const char* name : {"title", "name", "login", "username"}) {
    for (const std::string& word : split(text_member(item, name), " ")) {
      if (word.size() >= shortest_search_word && std::ranges::all_of(word, is_alphanumeric))
        shown.insert(word);
    }
  }
}

}  // namespace

ListControls controls_of(const Operation& operation) {
  ListControls controls;
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.in != Location::query) continue;
    const Shape shape = Shape::of(parameter.schema).alternatives().front();
    const std::string name = plain_name(parameter.name);
    const bool numeric = (shape.likely_types() & type::integer) != 0 && !shape.choices;
    if (const auto style = paging_style(name, numeric)) {
      if (!controls.paging) controls.paging = paging_by(parameter, shape, *style);
    } else if (is_size_control(name)) {
      if (numeric && controls.size == nullptr) set_size_control(controls, parameter, shape);
    } else if (is_sort_control(name)) {
      controls.sorts.push_back(&parameter);
    } else if (!parameter.required) {
      controls.filters.push_back(&parameter);
    }
  }
  return controls;
}

std::vector<Json> filter_values(const Parameter& filter, const Json& items) {
  const std::string subject = subject_of_name(filter.name);
  const bool searches = is_search_control(plain_name(filter.name));
  if (subject.empty()) return {};
  std::set<Json> shown;
  for (const Json& item : items) {
    if (searches) gather_words(item, shown);
    if (!searches) gather_shown(item, subject, shown);
  }
  const Shape shape = Shape::of(filter.schema);
  std::vector<Json> values;
  for (const Json& value : shown) {
    if (const auto carried = as_control_value(value, shape)) add_once(values, *carried);
  }
  return values;
}

std::vector<Json> sort_values(const Parameter& sort, const Json& items) {
  const Shape shape = Shape::of(sort.schema);
  const bool several = shape.likely_types() == type::array;
  std::vector<Json> offered = (several ? shape.item(0) : shape).choices.value_or(std::vector<Json>());
  if (offered.empty() && shape.likely_types() == type::boolean) offered = {true, false};
  if (offered.empty() && !items.empty()) {
    // With no list of choices, the fields that the description or an example mentions.
    std::string mentions(shape.description);
    for (const Json* example : shape.examples) mentions += " " + json_text(*example);
    for (const auto& [name, field] : members_of(items.front())) {
      if (!field.is_structured() &&
          contains(" " + join(words_of(mentions), " ") + " ", " " + join(words_of(name), " ") + " "))
        offered.emplace_back(name);
    }
  }
  std::vector<Json> values;
  for (const Json& value : offered) {
    if (const auto carried = as_control_value(value, shape)) values.push_back(*carried);
  }
  return values;
}

std::string field_sorted_by(const Json& value, const Json& item) {
  std::vector<std::string> words = words_of(plain_text(value));
  std::erase_if(words, [](const std::string& word) { return is_one_of(word, {"asc", "desc"}); });
  const std::string wanted = join(words, "");
  for (const auto& [name, field] : members_of(item)) {
    if (plain_name(name) == wanted || (plain_name(name) == wanted + "at" && looks_dated(field))) return name;
  }
  return "";
}

}  // namespace unrest
