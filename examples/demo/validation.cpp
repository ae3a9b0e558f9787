#include "examples/demo/validation.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "examples/demo/contract.hpp"

namespace unrest::demo {
namespace {

// An unknown member's name is the client's text, so a refusal repeats only this much of it.
constexpr std::size_t max_echoed_name = 40;

// In a mask, '9' is a digit, 'x' a lower-case hex digit, '*' a capital or digit, and the rest themselves.
bool fits_mask(std::string_view text, std::string_view mask) {
  return std::ranges::equal(text, mask, [](char c, char wanted) {
    switch (wanted) {
      case '9': return is_digit(c);
      case 'x': return is_digit(c) || (c >= 'a' && c <= 'f');
      case '*': return is_digit(c) || is_upper(c);
      default: return c == wanted;
    }
  });
}

bool is_isbn(std::string_view text) {
  return is_one_of(text.substr(0, 3), {"978", "979"}) && fits_mask(text, "9999999999999");
}

bool is_book_id(std::string_view text) {
  return fits_mask(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx");
}

bool is_gift_code(std::string_view text) {
  return fits_mask(text, "GIFT-******");
}

bool is_shelf_name(std::string_view text) {
  return text.size() >= 3 && text.size() <= 30 && is_letter(text.front()) &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

bool is_calendar_date(std::string_view text) {
  if (!fits_mask(text, "9999-99-99")) return false;
  const auto part = [&](std::size_t at, std::size_t length) {
    return static_cast<int>(parse_integer(text.substr(at, length)).value_or(0));
  };
  return (std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2)).ok();
}

struct KnownPattern {
  std::string_view pattern;
  bool (*matches)(std::string_view);
};

// Every pattern of the document's requests.
constexpr auto known_patterns = std::to_array<KnownPattern>({
    {"^97[89][0-9]{10}$", is_isbn},
    {"^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$", is_book_id},
    {"^GIFT-[A-Z0-9]{6}$", is_gift_code},
    {"^[a-z][a-z0-9-]{2,29}$", is_shelf_name},
});

bool matches_pattern(std::string_view text, std::string_view pattern) {
  return std::ranges::any_of(known_patterns, [&](const KnownPattern& known) {
    return known.pattern == pattern && known.matches(text);
  });
}

// The functions named for a flaw say what is wrong, or return nothing.

std::string type_flaw(const Json& value, const Json& type) {
  const auto fits = [&](const Json& name) {
    return name == "integer" ? is_whole_number(value) : name == value.type_name();
  };
  if (type.is_string()) return fits(type) ? "" : "must be of type " + string_of(type);
  return std::ranges::any_of(elements_of(type), fits) ? "" : "must be of a type in " + json_text(type);
}

std::string range_flaw(long double amount, const Json& least, const Json& most, std::string_view verb) {
  if (least.is_number() && amount < exact_number(least))
    return fmt::format("{} at least {}", verb, json_text(least));
  if (most.is_number() && amount > exact_number(most))
    return fmt::format("{} at most {}", verb, json_text(most));
  return "";
}

std::string text_flaw(const std::string& text, const Json& schema) {
  const std::string format = text_member(schema, "format");
  const std::string pattern = text_member(schema, "pattern");
  if (format != "binary" && !is_utf8(text)) return "must be UTF-8";
  if (format == "date" && !is_calendar_date(text)) return "must be a date such as 1843-12-19";
  if (!pattern.empty() && !matches_pattern(text, pattern)) return "must match " + pattern;
  if (const Json* choices = find_member(schema, "enum"); choices != nullptr && !has(*choices, Json(text))) {
    return "must be one of " + json_text(*choices);
  }
  return range_flaw(count_characters(text), member(schema, "minLength"), member(schema, "maxLength"),
                    "must have a length of");
}

std::string list_flaw(const Json::array_t& items, const Json& schema) {
  std::string flaw = range_flaw(items.size(), member(schema, "minItems"), member(schema, "maxItems"),
                                "must have a length of");
  if (!flaw.empty() || !schema.contains("uniqueItems")) return flaw;
  const auto repeats = [&](const Json& item) { return std::ranges::count(items, item) > 1; };
  return std::ranges::any_of(items, repeats) ? "must not repeat an item" : "";
}

// Of the value itself, not of its items or members.
std::string own_flaw(const Json& value, const Json& schema) {
  if (std::string flaw = type_flaw(value, member(schema, "type")); !flaw.empty()) return flaw;
  if (value.is_string()) return text_flaw(string_of(value), schema);
  if (value.is_array()) return list_flaw(elements_of(value), schema);
  if (!value.is_number()) return "";
  return range_flaw(exact_number(value), member(schema, "minimum"), member(schema, "maximum"), "must be");
}

Json validated_items(const Json& array, const Json& schema, const std::string& field,
                     Violations& violations) {
  Json kept = Json::array();
  for (std::size_t i = 0; i < array.size(); ++i) {
    auto item = validated(array[i], member(schema, "items"), fmt::format("{}[{}]", field, i), violations);
    if (item) kept.push_back(std::move(*item));
  }
  return kept;
}

Json validated_members(const Json& object, const Json& schema, const std::string& field,
                       Violations& violations) {
  const std::string prefix = field.empty() ? "" : field + ".";
  const Json& properties = member(schema, "properties");
  Json kept = Json::object();
  for (const auto& [name, property] : members_of(properties)) {
    const Json* given = find_member(object, name);
    if (property.contains("readOnly")) {
      if (given != nullptr) violations.push_back({prefix + name, "is read-only"});
    } else if (given != nullptr) {
      if (auto value = validated(*given, property, prefix + name, violations)) kept[name] = std::move(*value);
    } else if (has(elements_of(member(schema, "required")), Json(name))) {
      violations.push_back({prefix + name, "is required"});
    } else if (const Json* fallback = find_member(property, "default")) {
      kept[name] = *fallback;
    }
  }
  if (member(schema, "additionalProperties") != false) return kept;
  const Json::object_t& given = members_of(object);
  const auto unknown =
      std::ranges::find_if(given, [&](const auto& one) { return !properties.contains(one.first); });
  if (unknown != given.end()) {
    violations.push_back({prefix + shorten(unknown->first, max_echoed_name), "is not a known field"});
  }
  return kept;
}

}  // namespace

std::optional<Json> validated(const Json& value, const Json& schema, const std::string& field,
                              Violations& violations) {
  const Json& rules = resolved(schema);
  if (std::string flaw = own_flaw(value, rules); !flaw.empty()) {
    violations.push_back({field, std::move(flaw)});
    return std::nullopt;
  }
  if (value.is_array()) return validated_items(value, rules, field, violations);
  if (value.is_object()) return validated_members(value, rules, field, violations);
  // Every integer in the document has bounds, so this one fits.
  if (member(rules, "type") == "integer") return Json(value.get<std::int64_t>());
  return value;
}

}  // namespace unrest::demo
