#include "specs/wire/typing.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

// A parser takes long to say what is wrong, so plain words never reach it.
bool may_be_typed(std::string_view text) {
  return !text.empty() && text == trim(text) &&
         (is_digit(text.front()) || has(std::string_view("-[{"), text.front()) ||
          is_one_of(text, {"true", "false"}));
}

Json typed_text(const std::string& text, const Shape& shape) {
  const Types types = shape.likely_types();
  const Fit as_text = fit_of(shape.roots, text, Role::request);
  if (as_text == Fit::yes && (types & type::string) != 0) return text;
  const auto parsed = may_be_typed(text) ? parse_json(text).value : std::nullopt;
  if (!parsed) return text;
  const bool expected =
      (type_of(*parsed) & types) != 0 || (parsed->is_number() && (types & type::number) != 0);
  if (!expected) return text;
  return as_text == Fit::no || fit_of(shape.roots, *parsed, Role::request) <= as_text ? *parsed : Json(text);
}

bool could_forgive_text(const std::string& text, const Shape& shape) {
  const auto fits = [&](const Json& value) { return fit_of(shape.roots, value, Role::request) != Fit::no; };
  if (fits(typed_text(text, shape))) return true;
  const std::string plain = lower(trim(text));
  if (is_one_of(plain, {"", "null", "nil", "none", "undefined"}) || fits(std::string(trim(text))))
    return true;
  const Types types = shape.likely_types();
  if ((types & type::boolean) != 0 &&
      is_one_of(plain, {"true", "false", "1", "0", "yes", "no", "on", "off", "t", "f", "y", "n"})) {
    return true;
  }
  if ((types & type::number) != 0) {
    if (contains_any(plain, {"nan", "inf", "0x", "e4"})) return true;
    const auto number = parse_number(replace_all(replace_all(plain, "+", ""), "_", ""));
    if (number && fits(parse_json(fmt::format("{}", *number)).value.value_or(nullptr))) return true;
  }
  return shape.choices && std::ranges::any_of(*shape.choices, [&](const Json& choice) {
           return lower(plain_text(choice)) == plain;
         });
}

}  // namespace

Json typed(const Json& texts, const Shape& shape) {
  if (texts.is_string()) return typed_text(string_of(texts), shape);
  Json value = texts;
  for (std::size_t i = 0; texts.is_array() && i < texts.size(); ++i)
    value[i] = typed(texts[i], shape.item(i));
  for (const auto& [name, text] : members_of(texts)) value[name] = typed(text, shape.property(name));
  return value;
}

bool could_be_forgiven(const Json& texts, const Shape& shape) {
  if (texts.is_string()) return could_forgive_text(string_of(texts), shape);
  // Only the parts can be misread: where all of them fit as they are, the fault lies in the whole.
  bool misread = false;
  std::size_t index = 0;
  for (auto text = texts.begin(); text != texts.end(); ++text) {
    const Shape part = texts.is_array() ? shape.item(index++) : shape.property(text.key());
    if (fit_of(part.roots, typed(*text, part), Role::request) != Fit::no) continue;
    if (!could_be_forgiven(*text, part)) return false;
    misread = true;
  }
  return misread;
}

}  // namespace unrest
