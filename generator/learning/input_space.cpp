#include "generator/learning/input_space.hpp"

#include "core/http/message.hpp"
#include "core/json/pointer.hpp"
#include "core/random.hpp"
#include "core/secrets.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "core/time.hpp"
#include "generator/learning/keywords.hpp"
#include "generator/values/numbers.hpp"
#include "specs/dependencies/operands.hpp"
#include "specs/resources/naming.hpp"

namespace unrest {
namespace {

constexpr double last_writable_day = 2'932'896;  // 9999-12-31
constexpr std::size_t shortest_shared_word = 4;
constexpr std::size_t longest_description_read = 1000;

Scale scale_of(const Shape& shape, std::string_view name) {
  if (shape.choices)
    return shape.choices->size() > 1 && shape.choices->size() <= InputSpace::most_choices ? Scale::choice
                                                                                          : Scale::free;
  const Types types = shape.likely_types();
  if (types == type::boolean) return Scale::choice;
  // The binder chooses ids, and their order means nothing.
  if (types != 0 && (types & ~type::number) == 0 && !is_id_name(name))
    return types == type::integer ? Scale::whole : Scale::real;
  if (types != type::string || !shape.patterns.empty()) return Scale::free;
  return shape.format == "date" ? Scale::date : shape.format == "date-time" ? Scale::date_time : Scale::free;
}

bool mentions(const Variable& describing, const Variable& other) {
  return other.name.size() >= shortest_shared_word &&
         contains(describing.shape.description.substr(0, longest_description_read), other.name);
}

}  // namespace

double Variable::cell_of(const Json& value) const {
  if (value.is_null()) return unsent;
  if (scale == Scale::choice) {
    const auto found =
        std::ranges::find_if(choices, [&](const Json& choice) { return json_equal(choice, value); });
    return found == choices.end() ? unlisted_choice : static_cast<double>(found - choices.begin());
  }
  if (!is_time()) return is_numeric() && value.is_number() ? value.get<double>() : 0;
  const long double days = value.is_string() ? days_of(string_of(value)).value_or(0) : 0;
  return static_cast<double>(std::round(days * per_day()));
}

double Variable::clamp(double number) const {
  if (is_time()) return std::clamp(std::round(number), 0.0, last_writable_day * per_day());
  return nearest_number(shape, scale == Scale::whole, number).get<double>();
}

InputSpace::InputSpace(const Operation& operation, const std::vector<std::string>& fixed) {
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.in != Location::path)
      add(parameter.pointer(), parameter.name, Shape::of(parameter.schema), parameter.required);
  }
  if (!operation.bodies.empty() && !is_read_method(operation.method))
    add_fields("/body", Shape::of(operation.bodies.front().schema), {});
  for (std::size_t index = 0, top_level = size(); index < top_level; ++index) {
    const Variable parent = variables_[index];
    if (parent.shape.likely_types() == type::object) add_fields(parent.pointer, parent.shape, index);
  }
  guess_choices();
  // Points are stored, and a number can be a secret too.
  for (Variable& variable : variables_) {
    if (has(fixed, variable.pointer) || (variable.is_numeric() && looks_secret(variable.name))) {
      variable.scale = Scale::free;
      variable.choices.clear();
    }
  }
  list_measures();
  find_kin();
}

void InputSpace::add(std::string pointer, std::string name, const Shape& shape, bool required,
                     std::optional<std::size_t> parent) {
  if (size() >= most_variables || shape.read_only || shape.types == type::null) return;
  Variable variable{std::move(pointer), std::move(name), shape, Scale::free, required, parent};
  // Null and an empty list would read as unsent.
  variable.shape.types &= ~type::null;
  if (shape.item_count.least == 0 && shape.item_count.most > 0) variable.shape.item_count.least = 1;
  if (variable.shape.choices) std::erase(*variable.shape.choices, Json());
  variable.scale = scale_of(variable.shape, variable.name);
  if (variable.scale == Scale::choice)
    variable.choices = variable.shape.choices.value_or(std::vector<Json>{false, true});

  variables_.push_back(std::move(variable));
}

void InputSpace::add_fields(const std::string& pointer, const Shape& shape,
                            std::optional<std::size_t> parent) {
  for (const std::string& name : shape.property_names())
    add(pointer_to(pointer, name), name, shape.property(name), shape.requires_property(name), parent);
}

// A list is tried with one item, which is what a rule can compare it to.
void InputSpace::guess_choices() {
  std::vector<std::string> names;
  for (const Variable& variable : variables_) names.push_back(variable.name);
  for (Variable& variable : variables_) {
    const bool is_list = variable.shape.likely_types() == type::array && variable.shape.item_count.admits(1);
    Shape text = is_list ? variable.shape.item(0) : variable.shape;
    if (text.description.empty()) text.description = variable.shape.description;
    if (variable.scale != Scale::free || (text.likely_types() & ~type::null) != type::string ||
        is_id_name(variable.name))
      continue;
    const std::vector<std::string> guesses =
        text.choices ? std::vector<std::string>() : likely_keywords(variable.name, text, names);
    const std::vector<Json> keywords =
        text.choices.value_or(std::vector<Json>(guesses.begin(), guesses.end()));
    if (keywords.size() > most_choices || keywords.empty() || (text.choices && keywords.size() == 1))
      continue;
    for (const Json& keyword : keywords)
      variable.choices.push_back(is_list ? Json::array({keyword}) : keyword);
    variable.scale = Scale::choice;
    variable.open = true;
  }
}

void InputSpace::list_measures() {
  std::vector<std::size_t> related;
  for (std::size_t index = 0; index < size(); ++index) {
    const Variable& variable = variables_[index];
    if (!variable.is_numeric()) continue;
    measures_.push_back({index});
    if (related.size() >= most_related) continue;
    for (const std::size_t earlier : related) {
      const bool numbers = !variable.is_time() && !variables_[earlier].is_time();
      if (numbers || variable.scale == variables_[earlier].scale) measures_.push_back({earlier, index, -1});
      if (numbers) measures_.push_back({earlier, index, 1});
    }
    related.push_back(index);
  }
}

bool InputSpace::can_have_rules() const {
  return std::ranges::count_if(variables_, [](const Variable& variable) {
           return !variable.required || variable.scale != Scale::free;
         }) >= 2;
}

void InputSpace::find_kin() {
  std::vector<std::vector<std::string>> words;
  for (const Variable& variable : variables_) {
    words.push_back(words_of(variable.name));
    std::erase_if(words.back(), [](const std::string& word) { return word.size() < shortest_shared_word; });
  }
  for (std::size_t left = 0; left < size(); ++left) {
    for (std::size_t right = 0; right < size(); ++right) {
      const auto shared = std::ranges::count_if(
          words[left], [&](const std::string& word) { return has(words[right], word); });
      const auto most = std::max({words[left].size(), words[right].size(), std::size_t{1}});
      const bool named =
          mentions(variables_[left], variables_[right]) || mentions(variables_[right], variables_[left]);
      kinship_.push_back(
          left == right ? 0 : static_cast<float>(shared) / static_cast<float>(most) + (named ? 1.0F : 0.0F));
    }
  }
}

std::uint64_t InputSpace::fingerprint() const {
  Json outline = Json::array();
  for (const Variable& variable : variables_)
    outline.push_back(
        {variable.pointer, static_cast<int>(variable.scale), variable.required, variable.choices});
  return stable_hash(json_text(outline));
}

Point InputSpace::read(const Json& values) const {
  Point point(size(), unsent);
  for (std::size_t index = 0; index < size(); ++index) {
    const Json* value = find_at(values, variables_[index].pointer);
    if (value != nullptr) point[index] = variables_[index].cell_of(*value);
  }
  return point;
}

std::optional<Json> InputSpace::value_of(std::size_t index, double cell) const {
  const Variable& variable = variables_[index];
  if (variable.scale == Scale::free || (variable.scale == Scale::choice &&
                                        !(cell >= 0 && cell < static_cast<double>(variable.choices.size()))))
    return std::nullopt;
  if (variable.scale == Scale::choice) return variable.choices[static_cast<std::size_t>(cell)];
  if (!variable.is_time()) return json_number(cell);
  const auto count = static_cast<std::int64_t>(variable.clamp(cell));
  return variable.scale == Scale::date ? format_date(Day(std::chrono::days(count)))
                                       : format_date_time(Instant(std::chrono::seconds(count)));
}

}  // namespace unrest
