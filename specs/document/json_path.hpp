#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/json/json.hpp"
#include "core/problem.hpp"

// JSONPath (RFC 9535) without its functions.
namespace unrest {

struct JsonPath {
  struct Wildcard {};
  struct Slice {
    std::optional<std::int64_t> start;
    std::optional<std::int64_t> end;
    std::int64_t step = 1;
  };
  struct Filter;
  struct Segment;

  bool relative = false;  // starts at @, the value that a filter is testing
  std::vector<Segment> segments;
};

struct JsonPath::Filter {
  enum class Kind {
    any,
    all,
    negation,
    exists,
    equal,
    not_equal,
    less,
    less_or_equal,
    greater,
    greater_or_equal
  };
  // A literal, or else the path.
  struct Operand {
    std::optional<Json> literal;
    JsonPath path;
  };

  Kind kind = Kind::exists;
  std::vector<Filter> parts;      // of any, all and negation
  std::vector<Operand> operands;  // one for exists, two for a comparison
};

struct JsonPath::Segment {
  using Selector = std::variant<std::string, std::int64_t, Wildcard, Slice, Filter>;

  bool descends = false;
  std::vector<Selector> selectors;
};

// Beyond the standard, a name after a dot may start with a digit and hold "-", "$", "/" and braces, as
// in $.paths./pets/{id}.get.responses.200.x-internal. The problem has no place.
Result<JsonPath> parse_json_path(std::string_view text);

struct JsonPathMatch {
  const Json* value;
  std::string pointer;
};

// Each value that is looked at takes from `steps_left`. When that runs out, there is no answer.
std::optional<std::vector<JsonPathMatch>> select_json_path(const JsonPath& path, const Json& root,
                                                           std::size_t& steps_left);

}  // namespace unrest
