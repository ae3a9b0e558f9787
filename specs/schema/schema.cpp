#include "specs/schema/schema.hpp"

#include "core/text/text.hpp"

namespace unrest {
namespace {

struct TypeName {
  Types types;
  std::string_view name;
  std::string_view phrase;
};

constexpr TypeName type_names[] = {
    {type::object, "object", "an object"},
    {type::array, "array", "an array"},
    {type::string, "string", "a string"},
    {type::number, "number", "a number"},
    {type::integer, "integer", "an integer"},
    {type::boolean, "boolean", "a boolean"},
    {type::null, "null", "null"},
};

}  // namespace

Types type_of(const Json& value) {
  if (value.is_object()) return type::object;
  if (value.is_array()) return type::array;
  if (value.is_string()) return type::string;
  if (value.is_boolean()) return type::boolean;
  if (value.is_null()) return type::null;
  return is_whole_number(value) ? type::integer : type::fraction;
}

Types type_named(std::string_view name) {
  const auto* found = std::ranges::find(type_names, name, &TypeName::name);
  return found == std::end(type_names) ? 0 : found->types;
}

std::string describe_types(Types types) {
  std::vector<std::string> phrases;
  for (const TypeName& row : type_names) {
    if ((types & row.types) != row.types) continue;
    phrases.emplace_back(row.phrase);
    types &= ~row.types;
  }
  return join(phrases, " or ");
}

}  // namespace unrest
