#include "generator/constraints/domain.hpp"

#include <cmath>
#include <set>

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "generator/values/lexicon.hpp"
#include "generator/values/numbers.hpp"
#include "specs/dependencies/operands.hpp"
#include "specs/schema/validate.hpp"
#include "specs/wire/typing.hpp"

namespace unrest {
namespace {

constexpr int tries_for_a_filled_value = 6;

using Range = InputDomain::Range;

std::optional<std::vector<Json>> listed_values(const std::vector<Shape>& shapes) {
  std::vector<Json> values;
  for (const Shape& shape : shapes) {
    for (const Shape& alternative : shape.alternatives()) {
      const bool boolean = (alternative.types & ~type::null) == type::boolean;
      if (!alternative.choices && !boolean) return std::nullopt;
      std::ranges::copy_if(alternative.choices.value_or(std::vector<Json>{true, false}),
                           std::back_inserter(values), [](const Json& value) { return !value.is_null(); });
    }
  }
  return values;
}

Range declared_range(const std::vector<Shape>& shapes) {
  if (shapes.size() != 1) return Range::text;
  const Types types = shapes[0].types & ~type::null;
  if (types == type::integer) return Range::integer;
  if (types == type::number) return Range::real;
  if (types == type::string && shapes[0].format == "date") return Range::date;
  return types == type::string && shapes[0].format == "date-time" ? Range::date_time : Range::text;
}

Range range_like(const Json& value) {
  if (!magnitude_of(value)) return Range::text;
  if (!value.is_string() || !days_of(string_of(value))) return Range::integer;
  return has(string_of(value), ':') ? Range::date_time : Range::date;
}

// By the input's examples, or else by what it is measured against.
Range guess_range(const InputDomain& domain, const Expression& comparison, const Operation& operation) {
  Range range = Range::text;
  const auto consider = [&](Range hint) { range = range == Range::text ? hint : range; };
  for (const Json* example : domain.shapes[0].examples) consider(range_like(*example));
  for (const std::string& other : comparison.inputs())
    consider(declared_range(declared_input(operation, other).shapes));
  comparison.walk([&](const Expression& part) { consider(range_like(part.literal)); });
  consider(Range::date);
  return range;
}

void learn_from_comparison(InputDomain& domain, const Expression& comparison, const Operation& operation) {
  if (!has(comparison.inputs(), domain.pointer)) return;
  const bool measures =
      comparison.compares_order() || std::ranges::any_of(comparison.parts, &Expression::is_arithmetic);
  if (measures && domain.range == Range::text) {
    domain.range = guess_range(domain, comparison, operation);
    domain.range_is_guessed = true;
  }
  for (const Expression& side : comparison.parts) {
    const auto value = side.kind == Expression::Kind::literal ? domain.fitted(side.literal) : std::nullopt;
    if (value) add_once(domain.choices, *value);
  }
}

}  // namespace

InputDomain InputDomain::of(const Operation& operation, const std::string& pointer,
                            std::optional<std::size_t> content) {
  InputDomain domain{declared_input(operation, pointer, content), pointer};
  if (auto listed = listed_values(domain.shapes)) {
    domain.choices = std::move(*listed);
    domain.range = Range::none;
    return domain;
  }
  domain.range = declared_range(domain.shapes);
  for (const Dependency& rule : operation.dependencies) {
    rule.expression.walk([&](const Expression& part) {
      if (part.kind == Expression::Kind::compare) learn_from_comparison(domain, part, operation);
    });
  }
  return domain;
}

bool InputDomain::admits(const Json& value) const {
  return std::ranges::any_of(
      shapes, [&](const Shape& shape) { return fit_of(shape.roots, value, Role::request) != Fit::no; });
}

std::optional<Json> InputDomain::fitted(const Json& value) const {
  const std::string text = operand_text(value);
  std::vector<Json> spellings = {value};
  for (const Shape& shape : shapes) {
    spellings.push_back(typed(text, shape));
    spellings.push_back(typed(split(text, ","), shape));
  }
  if (const auto magnitude = magnitude_of(value); magnitude && is_measured())
    spellings.push_back(nearest(*magnitude));
  for (Json& spelling : spellings) {
    if (same_operand(spelling, value) && admits(spelling)) return std::move(spelling);
  }
  return std::nullopt;
}

Json InputDomain::nearest(long double magnitude) const {
  if (!is_measured()) return nullptr;
  if (range == Range::date || range == Range::date_time) {
    const long double days = std::clamp(magnitude, first_day, last_day);
    return range == Range::date
               ? format_date(Day(std::chrono::days(std::llround(days))))
               : format_date_time(Instant(std::chrono::seconds(std::llround(days * seconds_a_day))));
  }
  // Nine places, so that 0.3 - 0.1 is 0.2.
  const long double wish = std::fabs(magnitude) < 1e9L ? std::round(magnitude * 1e9L) / 1e9L : magnitude;
  const Json number = nearest_number(shapes[0], range == Range::integer, wish);
  return range_is_guessed && (shapes[0].types & type::number) == 0 ? Json(plain_text(number)) : number;
}

Json InputDomain::sample(ValueMaker& maker, bool as_object) const {
  Json value;
  for (int attempt = 0; attempt < tries_for_a_filled_value && !shapes.empty(); ++attempt) {
    Shape shape = maker.random().pick(shapes);
    const Types wanted = shape.types & (as_object ? type::object : ~type::null);
    if (wanted != 0 && (as_object || shape.types != type::any)) shape.types = wanted;
    shape.item_count.least =
        std::max(shape.item_count.least, std::min<std::size_t>(shape.item_count.most, 1));
    if (!as_object) shape.property_count.least = std::max<std::size_t>(shape.property_count.least, 1);
    value = maker.make(shape, pointer == "/body" ? "" : pointer_steps(pointer).back());
    if (as_object ? value.is_object() : !is_blank(value)) return value;
  }
  return as_object ? Json::object() : value;
}

std::optional<Json> InputDomain::like(std::string_view pattern, std::string_view filler,
                                      Random& random) const {
  std::vector<std::string> pieces = split(pattern, "*");
  for (std::string& piece : pieces) {
    for (char& c : piece) c = c == '?' ? static_cast<char>('1' + random.below(9)) : c;
  }
  if (pieces.size() > 1) pieces[random.below(pieces.size() - 1)] += filler;
  // What we made up must name no real host; what the rule itself spells is the author's choice.
  const std::string text = with_reserved_hosts(join(pieces, ""));
  if (is_like(text, pattern)) return fitted(text);
  return contains_any(pattern, {"*", "?"}) ? std::nullopt : fitted(pattern);
}

std::vector<InputDomain> domains_of(const Operation& operation, std::optional<std::size_t> content) {
  std::set<std::string> pointers;
  for (const Dependency& rule : operation.dependencies) {
    for (std::string pointer : rule.expression.inputs()) {
      for (; !pointer.empty(); pointer = holder_of(pointer)) pointers.insert(pointer);
    }
  }
  std::vector<InputDomain> domains;
  domains.reserve(pointers.size());
  for (const std::string& pointer : pointers) domains.push_back(InputDomain::of(operation, pointer, content));
  return domains;
}

std::string holder_of(std::string_view pointer) {
  const std::string_view parent = pointer_parent(pointer);
  return std::string(parent == "/body" || !pointer_parent(parent).empty() ? parent : "");
}

}  // namespace unrest
