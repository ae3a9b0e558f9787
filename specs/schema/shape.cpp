#include "specs/schema/shape.hpp"

#include <cmath>

#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t max_shape_parts = 500;
constexpr std::size_t max_alternatives = 32;

void narrow_range(SizeRange& range, const SizeRange& by) {
  range = {std::max(range.least, by.least), std::min(range.most, by.most)};
}

// The least that a short search finds, or else their product.
double common_multiple(double first, double second) {
  constexpr int longest_search = 1000;
  for (int times = 1; times <= longest_search; ++times) {
    const double ratio = times * first / second;
    if (ratio > 0.5 && std::fabs(ratio - std::round(ratio)) < 1e-9) return times * first;
  }
  return first * second;
}

}  // namespace

Shape::Shape(const Schemas& schemas) {
  for (const Schema* schema : schemas) add(*schema);
}

void Shape::add(const Schema& schema) {
  roots.push_back(&schema);
  include(schema);
}

void Shape::include(const Schema& schema) {
  if (has(parts, &schema) || parts.size() >= max_shape_parts) return;
  parts.push_back(&schema);
  narrow(schema);
  for (const Schema* part : schema.all_of) include(*part);
  if (schema.dynamic_target != nullptr) include(*schema.dynamic_target);
  if (!schema.one_of.empty()) open_choices_.push_back(schema.one_of);
  if (!schema.any_of.empty()) open_choices_.push_back(schema.any_of);
  if (schema.discriminator && schema.one_of.empty() && schema.any_of.empty()) {
    Schemas& heirs = open_choices_.emplace_back();
    for (const auto& [tag, heir] : schema.discriminator->variants) heirs.push_back(heir);
  }
}

void Shape::narrow(const Schema& schema) {
  types &= schema.types | (schema.nullable ? type::null : 0);
  if (schema.choices && !choices) {
    choices = schema.choices;
  } else if (schema.choices) {
    std::erase_if(*choices, [&](const Json& choice) { return !has(*schema.choices, choice); });
  }
  if (format.empty()) format = schema.format;
  if (schema.minimum && (!minimum || minimum->admits_from_below(schema.minimum->value)))
    minimum = schema.minimum;
  if (schema.maximum && (!maximum || maximum->admits_from_above(schema.maximum->value)))
    maximum = schema.maximum;
  if (schema.multiple_of)
    multiple_of = common_multiple(*schema.multiple_of, multiple_of.value_or(*schema.multiple_of));
  narrow_range(length, schema.length);
  narrow_range(item_count, schema.item_count);
  narrow_range(property_count, schema.property_count);
  if (schema.pattern) patterns.push_back(&*schema.pattern);
  unique_items = unique_items || schema.unique_items;
  read_only = read_only || schema.read_only;
  write_only = write_only || schema.write_only;
  if (description.empty()) description = schema.description;
  examples.insert(examples.end(), schema.examples.begin(), schema.examples.end());
  if (schema.default_value != nullptr) examples.push_back(schema.default_value);
}

Schemas Shape::take_open_choice() {
  while (!open_choices_.empty()) {
    Schemas branches = std::move(open_choices_.back());
    open_choices_.pop_back();
    // A variant that includes its own family has decided that choice by being there.
    const bool decided = std::ranges::any_of(branches, [&](const Schema* branch) {
      return has(parts, branch) || (branch->all_of.size() == 1 && !branch->all_of[0]->name.empty() &&
                                    has(parts, branch->all_of[0]));
    });
    if (!decided) return branches;
  }
  return {};
}

std::vector<Shape> Shape::alternatives() const {
  std::vector<Shape> decided;
  std::vector<Shape> open(1, *this);
  for (std::size_t next = 0; next < open.size(); ++next) {
    Shape shape = std::move(open[next]);
    const Schemas branches = open.size() < max_alternatives ? shape.take_open_choice() : Schemas{};
    for (const Schema* branch : branches) open.emplace_back(shape).add(*branch);
    if (branches.empty()) decided.push_back(std::move(shape));
  }
  return decided;
}

Shape Shape::property(std::string_view name) const {
  Shape field;
  for (const Schema* part : parts) {
    const std::size_t before = field.roots.size();
    if (const auto declared = part->properties.find(name); declared != part->properties.end())
      field.add(*declared->second);
    for (const auto& [pattern, schema] : part->pattern_properties) {
      if (pattern.matches(name) == true) field.add(*schema);
    }
    if (field.roots.size() == before && part->additional_properties != nullptr)
      field.add(*part->additional_properties);
  }
  for (const Schema* part : parts) {
    if (field.roots.empty() && part->unevaluated_properties != nullptr)
      field.add(*part->unevaluated_properties);
  }
  return field;
}

Shape Shape::item(std::size_t index) const {
  Shape element;
  for (const Schema* part : parts) {
    const Schema* schema = index < part->prefix_items.size() ? part->prefix_items[index] : part->items;
    if (schema != nullptr) element.add(*schema);
  }
  for (const Schema* part : parts) {
    if (element.roots.empty() && part->unevaluated_items != nullptr) element.add(*part->unevaluated_items);
  }
  return element;
}

std::vector<std::string> Shape::property_names() const {
  std::vector<std::string> names;
  for (const Schema* part : parts) {
    for (const auto& [name, schema] : part->properties) names.push_back(name);
    names.insert(names.end(), part->required.begin(), part->required.end());
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

bool Shape::requires_property(std::string_view name) const {
  return std::ranges::any_of(parts, [&](const Schema* part) { return has(part->required, name); });
}

Types Shape::likely_types() const {
  if (types != type::any) return types;
  Types hinted = 0;
  for (const Schema* part : parts) {
    if (!part->properties.empty() || !part->required.empty() || part->additional_properties != nullptr)
      hinted |= type::object;
    if (part->items != nullptr || !part->prefix_items.empty()) hinted |= type::array;
  }
  if (hinted != 0) return hinted;
  if (choices) {
    for (const Json& choice : *choices) hinted |= type_of(choice);
    return hinted;
  }
  if (minimum || maximum || multiple_of) return type::number;
  if (format.starts_with("int")) return type::integer;
  return patterns.empty() && format.empty() && length.most == unlimited && length.least == 0 ? types
                                                                                             : type::string;
}

}  // namespace unrest
