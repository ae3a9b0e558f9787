#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "core/problem.hpp"

namespace unrest {

using Json = nlohmann::json;

// Copying, comparing and printing a value all recurse, so nothing deeper is ever read.
constexpr std::size_t max_json_depth = 256;
// Once read, a value takes up to fifty times the bytes of its text.
constexpr std::size_t max_json_values = 1'000'000;

struct ParsedJson {
  std::optional<Json> value;
  std::string error;
  bool beyond_limits = false;  // well-formed as far as we read, but too large or with a number like 1e400
};

// The way to read others' JSON text: it caps the depth and the count of values, and never throws.
ParsedJson parse_json(std::string_view text);
// What we wrote ourselves, of any length. Null if it is damaged.
Json parse_own_json(std::string_view text);

// Compact unless `indent` is given. Broken UTF-8 is replaced.
std::string json_text(const Json& value, int indent = -1);
// A string without its quotes; anything else as JSON.
std::string plain_text(const Json& value);

// Text that `json_text` prints as it is, for what a Json cannot hold: 1e400, or a 30-digit integer.
Json json_literal(std::string_view text);

// As JSON Schema has them: 1 equals 1.0, and -1 does not equal 2^64-1.
bool json_equal(const Json& left, const Json& right);
std::uint64_t json_hash(const Json& value);
// Exact for every 64-bit integer, which a double is not.
long double exact_number(const Json& number);
bool is_whole_number(const Json& value);

// These accept any value, and treat a member of the wrong type as absent.
const Json* find_member(const Json& object, std::string_view name);
const Json& member(const Json& object, std::string_view name);  // null when absent
std::string text_member(const Json& object, std::string_view name);
inline const std::string& string_of(const Json& text) {
  return text.get_ref<const std::string&>();
}
// Empty for a value of another type.
const Json::object_t& members_of(const Json& object);
const Json::array_t& elements_of(const Json& array);

}  // namespace unrest
