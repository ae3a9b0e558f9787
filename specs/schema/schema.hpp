#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/json/json.hpp"
#include "specs/pattern/pattern.hpp"

namespace unrest {

// A set of JSON types. `number` is the union of `integer` and `fraction`.
using Types = unsigned;
namespace type {
constexpr Types null = 1, boolean = 2, integer = 4, fraction = 8, string = 16, array = 32, object = 64;
constexpr Types number = integer | fraction, scalar = boolean | number | string, any = 127;
}  // namespace type

Types type_of(const Json& value);
Types type_named(std::string_view name);  // 0 for a name that is none
std::string describe_types(Types types);  // "a string or null"

// In order of age, so that comparisons mean "from this draft on".
enum class Dialect { swagger2, openapi30, draft4, draft7, draft2019, draft2020 };

struct Schema;
using Schemas = std::vector<const Schema*>;
using SchemasByName = std::map<std::string, const Schema*, std::less<>>;

// A schema resource: what one $id, or one file, covers.
struct SchemaScope {
  std::string uri;
  Dialect dialect = Dialect::draft2020;
  bool validates = true;  // false when its meta-schema leaves out the validation vocabulary
  SchemasByName dynamic_anchors;
};

struct Bound {
  long double value = 0;
  bool exclusive = false;

  // Read as a minimum, and as a maximum.
  bool admits_from_below(long double number) const { return exclusive ? number > value : number >= value; }
  bool admits_from_above(long double number) const { return exclusive ? number < value : number <= value; }
};

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

struct SizeRange {
  std::size_t least = 0;
  std::size_t most = unlimited;

  bool admits(std::size_t size) const { return size >= least && size <= most; }
};

struct XmlForm {
  std::string name;
  std::string prefix;
  std::string name_space;
  bool attribute = false;
  bool text = false;
  bool wrapped = false;
};

struct Discriminator {
  std::string property;
  SchemasByName variants;
};

// One node of the graph that validation and generation share, whatever dialect it was written in.
struct Schema {
  std::string location;  // its JSON Pointer, after the file's name if that is not the document itself
  std::string name;      // its key under `definitions`, `schemas` or `$defs`
  const SchemaScope* scope = nullptr;
  bool unknown = false;              // a part could not be read, so no value is certainly valid
  std::optional<Dialect> describes;  // it stands for that dialect's meta-schema

  Types types = type::any;
  bool nullable = false;
  std::optional<std::vector<Json>> choices;  // enum or const
  std::string format;

  std::optional<Bound> minimum;
  std::optional<Bound> maximum;
  std::optional<double> multiple_of;

  SizeRange length;
  std::optional<Pattern> pattern;
  std::string content_media_type;

  Schemas prefix_items;
  const Schema* items = nullptr;
  const Schema* unevaluated_items = nullptr;
  const Schema* contains = nullptr;
  SizeRange contains_count{1, unlimited};
  SizeRange item_count;
  bool unique_items = false;

  SchemasByName properties;
  std::vector<std::pair<Pattern, const Schema*>> pattern_properties;
  const Schema* additional_properties = nullptr;
  const Schema* unevaluated_properties = nullptr;
  const Schema* property_names = nullptr;
  std::vector<std::string> required;
  std::vector<std::pair<std::string, std::string>> dependent_required;  // the first needs the second
  SchemasByName dependent_schemas;
  SizeRange property_count;

  Schemas all_of;  // a $ref is one of these
  Schemas any_of;
  Schemas one_of;
  const Schema* negated = nullptr;
  const Schema* condition = nullptr;
  const Schema* then = nullptr;
  const Schema* otherwise = nullptr;
  const Schema* dynamic_target = nullptr;     // what $dynamicRef means unless an outer scope overrides it
  std::optional<std::string> dynamic_anchor;  // the name that would
  std::unique_ptr<Discriminator> discriminator;

  bool read_only = false;
  bool write_only = false;
  std::string_view description;
  const Json* default_value = nullptr;
  std::vector<const Json*> examples;
  std::unique_ptr<XmlForm> xml;
};

}  // namespace unrest
