#include "oracle/miner/model/wording.hpp"

#include <fmt/format.h>

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest::mining {
namespace {

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && !is_one_of(name, {"in", "true", "false", "null"}) &&
         std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || c == '_'; });
}

bool is_free_variable(const std::string& name, const Scope* scope) {
  for (; scope != nullptr; scope = scope->parent) {
    if (scope->variable == name) return false;
  }
  return is_identifier(name) && !is_one_of(name, {"input", "request", "response", "headers", "status", "part",
                                                  "type", "size", "string", "timestamp", "double", "int"});
}

}  // namespace

std::string literal(std::string_view text) {
  return json_text(Json(text));
}

std::string member_of(const std::string& holder, std::string_view name) {
  return is_identifier(name) ? fmt::format("{}.{}", holder, name)
                             : fmt::format("{}[{}]", holder, literal(name));
}

std::string variable_for(const Field& list) {
  std::string noun = list.words.empty() ? "" : singular(list.words.back());
  if (!list.words.empty() && noun != list.words.back() && is_free_variable(noun, list.scope)) return noun;
  std::string name = "item";
  for (int number = 2; !is_free_variable(name, list.scope); ++number) name = fmt::format("item{}", number);
  return name;
}

std::string as_number(const Field& field) {
  if (field.reading == Reading::number) return field.expression;
  const bool is_moment = field.reading == Reading::moment;
  return fmt::format("{}({})",
                     field.reading == Reading::list ? "size"
                     : is_moment                    ? "timestamp"
                                                    : "double",
                     field.expression);
}

std::string as_text(const Field& field) {
  return field.is_string() ? field.expression : "string(" + field.expression + ")";
}

std::string is_among(const std::string& subject, const std::vector<Json>& values) {
  std::vector<std::string> texts(values.size());
  std::ranges::transform(values, texts.begin(), [](const Json& value) { return json_text(value); });
  std::ranges::sort(texts);
  return texts.size() == 1 ? subject + " == " + texts[0] : subject + " in [" + join(texts, ", ") + "]";
}

std::string matches(const std::string& subject, std::string_view pattern) {
  return subject + ".matches(" + literal(pattern) + ")";
}

std::string escape_pattern(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    // A class reads better than a backslash that the string then doubles.
    if (contains("$.|?*+(){}", {&c, 1})) {
      escaped += {'[', c, ']'};
    } else {
      escaped += contains("\\^[]", {&c, 1}) ? std::string{'\\', c} : std::string{c};
    }
  }
  return escaped;
}

std::string elements_in(const Scope& scope) {
  return scope.list->expression + (scope.list->reading == Reading::list ? "" : ".values()");
}

std::string for_each_in(const Scope& scope, const std::string& expression) {
  if (expression == scope.variable) return elements_in(scope);
  return fmt::format("{}.map({}, {})", elements_in(scope), scope.variable, expression);
}

std::string throughout(const Scope& scope, std::string condition) {
  for (const Scope* inner = &scope; inner->parent != nullptr; inner = inner->parent)
    condition = fmt::format("{}.all({}, {})", elements_in(*inner), inner->variable, condition);
  return condition;
}

}  // namespace unrest::mining
