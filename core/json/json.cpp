#include "core/json/json.hpp"

#include <bit>
#include <cmath>

#include "core/json/quick_parser.hpp"
#include "core/random.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

struct TextExtent {
  std::size_t depth = 0;
  std::size_t values = 1;  // or a few more, since an empty list counts as one with an item
};

TextExtent extent_of_text(std::string_view text) {
  TextExtent extent;
  std::size_t depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') quoted = !quoted;
    if (quoted) {
      if (c == '\\') ++at;
    } else if (c == '[' || c == '{') {
      extent.depth = std::max(extent.depth, ++depth);
      ++extent.values;
    } else if (c == ',') {
      ++extent.values;
    } else if ((c == ']' || c == '}') && depth > 0) {
      --depth;
    }
  }
  return extent;
}

void append_compact(std::string& text, const Json& value) {
  if (value.is_binary()) {
    text.append(value.get_binary().begin(), value.get_binary().end());
  } else if (!value.is_structured()) {
    text += value.dump(-1, ' ', false, Json::error_handler_t::replace);
  } else {
    text += value.is_object() ? '{' : '[';
    for (auto item = value.begin(); item != value.end(); ++item) {
      if (item != value.begin()) text += ',';
      if (value.is_object()) {
        append_compact(text, item.key());
        text += ':';
      }
      append_compact(text, *item);
    }
    text += value.is_object() ? '}' : ']';
  }
}

ParsedJson parse_any_length(std::string_view text) {
  if (std::optional<Json> value = parse_ordinary_json(text)) return {.value = std::move(value)};
  if (extent_of_text(text).depth > max_json_depth) {
    return {.error = "nested deeper than " + counted(max_json_depth, "level"), .beyond_limits = true};
  }
  // The parser takes a NUL for the end of the input.
  if (has(text, '\0')) return {.error = "a NUL character stands outside an escape"};
  try {
    return {.value = Json::parse(text)};
  } catch (const Json::exception& error) {
    const std::string_view reason = cut(error.what(), "] ").second;
    // The grammar allows both: only this parser cannot hold them.
    const bool ours = contains_any(reason, {"number overflow", "surrogate U+"});
    return {.error = std::string(cut(reason, "; last read").first), .beyond_limits = ours};
  }
}

}  // namespace

ParsedJson parse_json(std::string_view text) {
  if (text.size() > max_json_values && extent_of_text(text).values > max_json_values)
    return {.error = "made of more than " + counted(max_json_values, "value"), .beyond_limits = true};
  return parse_any_length(text);
}

Json parse_own_json(std::string_view text) {
  return parse_any_length(text).value.value_or(nullptr);
}

std::string json_text(const Json& value, int indent) {
  if (indent >= 0) return value.dump(indent, ' ', false, Json::error_handler_t::replace);
  std::string text;
  append_compact(text, value);
  return text;
}

std::string plain_text(const Json& value) {
  return value.is_string() ? string_of(value) : json_text(value);
}

Json json_literal(std::string_view text) {
  return Json::binary(std::vector<std::uint8_t>(text.begin(), text.end()));
}

bool json_equal(const Json& left, const Json& right) {
  if (left.is_number() && right.is_number()) return exact_number(left) == exact_number(right);
  if (left.type() != right.type() || left.size() != right.size()) return false;
  if (!left.is_structured()) return left == right;
  for (auto a = left.begin(), b = right.begin(); a != left.end(); ++a, ++b) {
    if ((left.is_object() && a.key() != b.key()) || !json_equal(*a, *b)) return false;
  }
  return true;
}

std::uint64_t json_hash(const Json& value) {
  if (value.is_number()) return Random(std::bit_cast<std::uint64_t>(value.get<double>() + 0.0)).bits();
  if (value.is_string()) return stable_hash(string_of(value));
  if (!value.is_structured()) return stable_hash(json_text(value), 1);
  std::uint64_t hash = value.is_object() ? 2 : 3;
  for (auto item = value.begin(); item != value.end(); ++item) {
    hash = Random(stable_hash(value.is_object() ? item.key() : "", hash) ^ json_hash(*item)).bits();
  }
  return hash;
}

long double exact_number(const Json& number) {
  if (number.is_number_unsigned()) return static_cast<long double>(number.get<std::uint64_t>());
  if (number.is_number_integer()) return static_cast<long double>(number.get<std::int64_t>());
  return number.get<double>();
}

bool is_whole_number(const Json& value) {
  return value.is_number_integer() ||
         (value.is_number_float() && std::trunc(value.get<double>()) == value.get<double>());
}

const Json* find_member(const Json& object, std::string_view name) {
  const Json::object_t& members = members_of(object);
  const auto found = members.find(name);
  return found == members.end() ? nullptr : &found->second;
}

const Json& member(const Json& object, std::string_view name) {
  static const Json absent;
  const Json* found = find_member(object, name);
  return found != nullptr ? *found : absent;
}

std::string text_member(const Json& object, std::string_view name) {
  const Json& found = member(object, name);
  return found.is_string() ? string_of(found) : "";
}

const Json::object_t& members_of(const Json& object) {
  static const Json::object_t none;
  return object.is_object() ? object.get_ref<const Json::object_t&>() : none;
}

const Json::array_t& elements_of(const Json& array) {
  static const Json::array_t none;
  return array.is_array() ? array.get_ref<const Json::array_t&>() : none;
}

}  // namespace unrest
