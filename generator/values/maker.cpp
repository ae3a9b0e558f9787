#include "generator/values/maker.hpp"

#include <cmath>

#include "core/http/media_type.hpp"
#include "core/text/text.hpp"
#include "generator/values/lexicon.hpp"
#include "generator/values/numbers.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/validate.hpp"
#include "specs/wire/typing.hpp"

namespace unrest {
namespace {

// Past the first of each pair nothing optional is added, and past the second nothing at all: a schema
// that requires itself has no finite value.
constexpr std::size_t deepest_optional = 5;
constexpr std::size_t deepest_value = 40;
constexpr std::size_t most_optional_work = 300;
constexpr std::size_t most_work = 20'000;
constexpr std::size_t most_items_made = 5000;
constexpr int tries_to_fit = 12;

// Whether following the shape may still give an invalid value.
bool needs_checking(const Shape& shape) {
  return std::ranges::any_of(shape.parts, [](const Schema* part) {
    return !part->one_of.empty() || !part->any_of.empty() || part->negated != nullptr ||
           part->condition != nullptr || part->contains != nullptr || !part->dependent_schemas.empty() ||
           part->property_names != nullptr;
  });
}

void make_sendable(Json& value, const Shape& shape) {
  if (value.is_string() && !shape.choices) value = with_reserved_hosts(string_of(value));
  for (std::size_t i = 0; value.is_array() && i < value.size(); ++i) make_sendable(value[i], shape.item(i));
  if (!value.is_object()) return;
  Json object = Json::object();
  const std::vector<std::string> declared = shape.property_names();
  for (auto entry = value.begin(); entry != value.end(); ++entry) {
    const Shape field = shape.property(entry.key());
    if (field.read_only) continue;
    make_sendable(*entry, field);
    object[has(declared, entry.key()) ? entry.key() : with_reserved_hosts(entry.key())] = std::move(*entry);
  }
  value = std::move(object);
}

// The tag by which a discriminator knows the variant that the shape has become.
void tag_variant(const Shape& shape, Json& object) {
  for (const Schema* part : shape.parts) {
    if (!part->discriminator) continue;
    const Shape field = shape.property(part->discriminator->property);
    for (const auto& [tag, variant] : part->discriminator->variants) {
      if (has(shape.parts, variant) && fit_of(field.roots, tag, Role::request) != Fit::no)
        object[part->discriminator->property] = tag;
    }
  }
}

// Gives the object a member that the schema declares, with a value that it forbids.
void make_unfit(Json& object, const Schema& rival, const Shape& chosen) {
  const Shape shape = Shape::of(&rival);
  for (const std::string& name : shape.property_names()) {
    if (object.contains(name) || is_id_name(name) || !chosen.property(name).roots.empty()) continue;
    for (const Json& value : {Json(false), Json("")}) {
      if (fit_of(shape.property(name).roots, value, Role::request) != Fit::no) continue;
      object[name] = value;
      return;
    }
  }
}

// Alternatives that require nothing all fit any ordinary object, and a oneOf allows only one to.
void rule_out_rivals(Json& object, const Shape& chosen) {
  for (const Schema* part : chosen.parts) {
    for (const Schema* branch : part->one_of) {
      if (!has(chosen.parts, branch) && fit_of({branch}, object, Role::request) != Fit::no)
        make_unfit(object, *branch, chosen);
    }
  }
}

// Whether a server that goes by the document must accept it.
bool is_surely_readable(const Content& content, const Json& body) {
  const bool shapeless = syntax_of(content.media_type) >= Syntax::text && !has(content.media_type, '*');
  return !(shapeless && body.is_structured()) && fit_of({content.schema}, body, Role::request) == Fit::yes;
}

}  // namespace

std::optional<Json> ValueMaker::usable_example(const Json& example, const Shape& shape) {
  // Examples are often quoted, or not, against their type.
  const bool misquoted =
      (type_of(example) & shape.types) == 0 && example.is_primitive() && !example.is_null();
  Json value = misquoted ? typed(plain_text(example), shape) : example;
  make_sendable(value, shape);
  return fit_of(shape.roots, value, Role::request) == Fit::yes ? std::optional(std::move(value))
                                                               : std::nullopt;
}

Inputs ValueMaker::make_inputs(const Operation& operation) {
  Inputs inputs;
  for (const Parameter& parameter : operation.parameters) {
    const Shape shape = Shape::of(parameter.schema);
    const bool exemplified = fill_.example >= 1 && std::ranges::any_of(shape.parts, [](const Schema* part) {
                               return !part->examples.empty();
                             });
    if (!parameter.required && !exemplified && !random_.chance(fill_.optional)) continue;
    // Outside JSON, null and empty containers have no spelling of their own.
    Shape spelled = shape;
    if (spelled.types != type::null) spelled.types &= ~type::null;
    spelled.item_count.least =
        std::max<std::size_t>(spelled.item_count.least, spelled.item_count.most > 0 ? 1 : 0);
    spelled.property_count.least = std::max<std::size_t>(spelled.property_count.least, 1);
    Json value = make(spelled, parameter.name);
    if (parameter.required || !(value.is_null() || value == "" || value.empty()))
      inputs.set(parameter, std::move(value));
  }
  const bool wanted = operation.body_required || !is_read_method(operation.method);
  if (wanted && !operation.bodies.empty()) add_body(operation, inputs);
  return inputs;
}

void ValueMaker::add_body(const Operation& operation, Inputs& inputs) {
  inputs.content = random_.chance(fill_.wild) ? random_.below(operation.bodies.size()) : 0;
  const Content& content = operation.bodies[inputs.content];
  Shape shape = Shape::of(content.schema);
  const Syntax syntax = syntax_of(content.media_type);
  const Types usual = syntax >= Syntax::text && !has(content.media_type, '*') ? type::string : type::object;
  const auto allows_usual = [&](const Shape& alternative) {
    return (alternative.likely_types() & usual) != 0;
  };
  if (shape.likely_types() == type::any && std::ranges::any_of(shape.alternatives(), allows_usual))
    shape.types = usual;
  const bool form = syntax == Syntax::form || syntax == Syntax::multipart;
  if (form) shape.property_count.least = std::max<std::size_t>(shape.property_count.least, 1);
  const bool file = syntax == Syntax::binary && (shape.types & type::string) != 0 && shape.format != "byte" &&
                    !shape.choices && !has(content.media_type, '*');
  Json body = file ? Json(sample_file(content.media_type, "").bytes) : make(shape, "");
  // Where no body is surely valid, none at all is. But authors forget `required`, so one is mostly sent.
  if (!operation.body_required && fill_.wild > 0 && !is_surely_readable(content, body) && random_.chance(0.5))
    return;
  if (operation.body_required || !form || !body.empty()) inputs.values["body"] = std::move(body);
}

Json ValueMaker::make(const Shape& shape, std::string_view name) {
  work_ = 0;
  return make_fitting(shape, name, 0);
}

Json ValueMaker::make_answer(const Shape& shape) {
  for_answer_ = true;
  Json answer = make(shape, "");
  for_answer_ = false;
  return answer;
}

Json ValueMaker::make_fitting(const Shape& shape, std::string_view name, std::size_t depth) {
  if (++work_ > most_work || depth > deepest_value) return nullptr;
  if (!shape.examples.empty() && random_.chance(fill_.example)) {
    auto example = usable_example(*random_.pick(shape.examples), shape);
    const bool blank =
        example && (example->is_null() || *example == "" ||
                    (example->empty() && shape.item_count.least + shape.property_count.least > 0));
    if (example && !blank) return std::move(*example);
  }
  if (!needs_checking(shape)) return make_decided(decide(shape, depth), name, depth);

  const Fill asked = fill_;
  Json best;
  Fit best_fit = Fit::no;
  for (int attempt = 0; attempt < tries_to_fit && best_fit != Fit::yes && work_ < most_work; ++attempt) {
    // Alternatives that differ only in optional fields are told apart by having them.
    if (attempt > 0) fill_.optional = std::array{0.5, 0.0, 1.0}.at(static_cast<std::size_t>(attempt % 3));
    if (attempt > tries_to_fit / 2) fill_.wild = 0.5;
    const Shape chosen = decide(shape, depth);
    Json value = make_decided(chosen, name, depth);
    if (attempt > tries_to_fit / 2 && asked.wild > 0 && value.is_object()) rule_out_rivals(value, chosen);
    const Fit fit = fit_of(shape.roots, value, Role::request);
    if (attempt == 0 || fit < best_fit) std::tie(best, best_fit) = std::pair(std::move(value), fit);
  }
  fill_ = asked;
  return best;
}

Shape ValueMaker::decide(Shape shape, std::size_t depth) {
  for (std::size_t part = 0; part < shape.parts.size(); ++part) {
    for (Schemas branches = shape.take_open_choice(); !branches.empty();
         branches = shape.take_open_choice()) {
      // Null is the dullest of alternatives, and a type that is ruled out is none.
      std::vector<double> weights;
      for (const Schema* branch : branches) {
        const Shape alternative = Shape::of(branch);
        const Types left = alternative.types & shape.types;
        const bool leaf = (alternative.likely_types() & (type::array | type::object)) == 0;
        // Out of room, what holds no other value is the way out of a recursion.
        const double weight = leaf && !has_room(depth) ? 1e3 : left == type::null ? 0.01 + fill_.wild : 1;
        weights.push_back(left == 0 ? 1e-6 : weight);
      }
      shape.add(*branches[random_.weighted(weights)]);
    }
    const Schema& schema = *shape.parts[part];
    if (schema.condition == nullptr) continue;
    for (const Schema* added :
         random_.chance(0.5) ? Schemas{schema.condition, schema.then} : Schemas{schema.otherwise}) {
      if (added != nullptr) shape.add(*added);
    }
  }
  return shape;
}

Types ValueMaker::choose_type(const Shape& shape, std::size_t depth) {
  Types likely = shape.likely_types();
  if (likely == type::any && !random_.chance(fill_.wild)) return type::string;
  if (const Types leaves = likely & (type::scalar | type::null); leaves != 0 && !has_room(depth))
    likely = leaves;
  if ((likely & type::null) != 0 && random_.chance(fill_.wild / 2)) return type::null;
  std::vector<Types> options;
  for (const Types option : {type::boolean, type::integer, type::string, type::array, type::object}) {
    if ((likely & option) != 0) options.push_back(option == type::integer ? likely & type::number : option);
  }
  return options.empty() ? type::null : random_.pick(options);
}

Json ValueMaker::make_decided(const Shape& shape, std::string_view name, std::size_t depth) {
  if (shape.choices && !shape.choices->empty()) {
    for (int attempt = 1;; ++attempt) {
      const Json& choice = random_.pick(*shape.choices);
      const bool dull = (choice.is_null() || choice == "") && !random_.chance(fill_.wild);
      if (attempt == tries_to_fit || (!dull && fit_of(shape.roots, choice, Role::plain) != Fit::no))
        return choice;
    }
  }
  switch (const Types chosen = choose_type(shape, depth)) {
    case type::boolean: return random_.chance(0.5);
    case type::string: return make_text(shape, name);
    case type::array: return make_array(shape, name, depth);
    case type::object: return make_object(shape, depth);
    case type::null: return nullptr;
    default: return make_number(shape, name, chosen == type::integer);
  }
}

// An optional part is not worth an invalid request.
bool ValueMaker::is_worth_sending(const Json& optional, const Shape& shape) const {
  return for_answer_ || fit_of(shape.roots, optional, Role::request) == Fit::yes;
}

bool ValueMaker::has_room(std::size_t depth) const {
  return depth < deepest_optional && work_ < most_optional_work;
}

bool ValueMaker::wants_optional(std::size_t depth) {
  return has_room(depth) && random_.chance(depth < 3 ? fill_.optional : fill_.optional / 2);
}

Json ValueMaker::make_array(const Shape& shape, std::string_view name, std::size_t depth) {
  // Even a least request has one item, where that is shallow: servers refuse empty lists.
  std::size_t count = depth <= 1 || wants_optional(depth) ? 1 : 0;
  while (count > 0 && count < 3 && wants_optional(depth) && random_.chance(0.4)) ++count;
  if (random_.chance(fill_.wild / 2)) count = depth <= 1 ? random_.below(8) : 0;
  std::vector<Shape> wanted;
  for (const Schema* part : shape.parts) {
    count = std::max(count, part->prefix_items.size());
    for (std::size_t i = 0;
         part->contains != nullptr && i < std::min(part->contains_count.least, most_items_made); ++i)
      wanted.push_back(Shape::of(part->contains));
  }
  count = std::min(
      {std::max({count, shape.item_count.least, wanted.size()}), shape.item_count.most, most_items_made});

  Json array = Json::array();
  const Fill asked = fill_;
  for (int repeats = 0; array.size() < count && repeats < 4 * tries_to_fit;) {
    Shape item = shape.item(array.size());
    if (item.types == 0) break;
    if (const std::size_t from_end = count - array.size(); from_end <= wanted.size())
      item.add(*wanted[from_end - 1].roots[0]);
    Json value = make_fitting(item, name, depth + 1);
    const bool needed = array.size() < shape.item_count.least || !wanted.empty();
    // A doubtful item still goes half the time, since servers refuse empty lists.
    if (!needed && !is_worth_sending(value, item) && random_.chance(0.5)) break;
    if (!shape.unique_items || !has(array, value)) {
      array.push_back(std::move(value));
    } else if (++repeats > 2) {
      if (array.size() >= shape.item_count.least) break;
      fill_ = {0.5, 0, 1};
    }
  }
  fill_ = asked;
  return array;
}

Json ValueMaker::make_object(const Shape& shape, std::size_t depth) {
  Json object = Json::object();
  std::vector<std::pair<std::string, Shape>> spare;
  const std::vector<std::string> names = shape.property_names();
  auto owed = static_cast<std::size_t>(
      std::ranges::count_if(names, [&](const std::string& name) { return shape.requires_property(name); }));
  for (const std::string& name : names) {
    const bool required = shape.requires_property(name);
    owed -= required ? 1 : 0;
    const bool wanted = required || wants_optional(depth);
    if (!wanted && shape.property_count.least == 0 && fill_.example < 1) continue;
    Shape field = shape.property(name);
    if ((field.read_only && !for_answer_) || (field.types == 0 && !required)) continue;
    const bool exemplified = fill_.example >= 1 && !field.examples.empty() && depth < deepest_optional;
    if (!required && (!(wanted || exemplified) || object.size() + owed >= shape.property_count.most)) {
      spare.emplace_back(name, std::move(field));
      continue;
    }
    Json value = make_fitting(field, name, depth + 1);
    if (required || is_worth_sending(value, field)) object[name] = std::move(value);
  }
  random_.shuffle(spare);
  for (const auto& [name, field] : spare) {
    if (object.size() < shape.property_count.least) object[name] = make_fitting(field, name, depth + 1);
  }
  for (const Schema* part : shape.parts) {
    for (const auto& [present, needed] : part->dependent_required) {
      if (object.contains(present) && !object.contains(needed))
        object[needed] = make_fitting(shape.property(needed), needed, depth + 1);
    }
  }
  add_free_members(shape, object, depth);
  tag_variant(shape, object);
  return object;
}

void ValueMaker::add_free_members(const Shape& shape, Json& object, std::size_t depth) {
  const bool is_map =
      shape.property_names().empty() && std::ranges::any_of(shape.parts, [](const Schema* part) {
        return !part->pattern_properties.empty() ||
               (part->additional_properties != nullptr && part->additional_properties->types != 0);
      });
  const std::size_t wish = is_map && (depth <= 2 || wants_optional(depth)) ? 1 : 0;
  const std::size_t count =
      std::min({std::max(wish, shape.property_count.least), shape.property_count.most, most_items_made});
  for (std::size_t attempt = 0; object.size() < count && attempt < count + tries_to_fit; ++attempt) {
    std::string name = plain_word(random_) + (attempt == 0 ? "" : random_.text(3));
    for (const Schema* part : shape.parts) {
      if (part->property_names != nullptr)
        name = plain_text(ValueMaker(random_, today_, {0, 0, 0}).make(Shape::of(part->property_names), ""));
      if (!part->pattern_properties.empty())
        name = random_.pick(part->pattern_properties).first.generate(random_, 1, 40).value_or(name);
    }
    const Shape field = shape.property(name);
    if (field.types == 0) continue;
    Json value = make_fitting(field, name, depth + 1);
    if (object.size() >= shape.property_count.least && !is_worth_sending(value, field)) return;
    object[name] = std::move(value);
  }
}

Json ValueMaker::make_number(const Shape& shape, std::string_view name, bool whole) {
  long double wish = number_for_name(name, random_, today_)
                         .value_or(static_cast<double>(random_.between(1, whole ? 10 : 100)));
  if (!whole && wish == std::floor(wish) && random_.chance(0.5))
    wish += 0.25L * static_cast<long double>(random_.below(4));
  const bool outside =
      (shape.minimum && wish < shape.minimum->value) || (shape.maximum && wish > shape.maximum->value);
  const bool wild = random_.chance(fill_.wild);
  if (shape.minimum && shape.maximum && (outside || wild)) {
    const long double span = std::min(shape.maximum->value - shape.minimum->value, 1e9L);
    wish = std::max(shape.minimum->value, std::min(shape.maximum->value - span, 0.0L)) +
           span * random_.fraction();
    if (span > 1) wish = static_cast<double>(std::round(wish * 100) / 100);
  } else if (wild) {
    // Small magnitudes as often as large ones.
    wish = std::floor(std::pow(10.0L, 6 * random_.fraction()) - 1) * (random_.chance(0.2) ? -1 : 1);
  }
  return nearest_number(shape, whole, wish);
}

}  // namespace unrest
