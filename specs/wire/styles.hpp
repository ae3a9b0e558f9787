#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "core/http/message.hpp"
#include "specs/api/operation.hpp"
#include "specs/schema/shape.hpp"

// OpenAPI's parameter styles, both ways.
namespace unrest {

// Headers and multipart fields are not escaped; in a query or form, "+" is a space.
enum class Escaping { none, path, query, cookie };

struct Field {
  std::string_view name;
  const Serialization& form;
  Escaping escaping;
};

// A scalar as a parameter spells it. Null is empty, and anything nested is JSON.
std::string scalar_text(const Json& value);

// The styles that give one text: simple, label and matrix.
std::string encode_text(const Field& field, const Json& value);
// The styles that give name=value pairs: form and deepObject.
NamedValues encode_pairs(const Field& field, const Json& value);

// What a server would make of a parameter.
struct Decoded {
  std::optional<Json> value;  // nothing when it is absent
  std::string doubt;          // set when servers would read it in different ways
};

Decoded decode_text(const Field& field, const Shape& shape, std::string_view text);
// Takes the pairs that it reads out of `pairs`. An exploded object leaves those named in `foreign`.
Decoded decode_pairs(const Field& field, const Shape& shape, NamedValues& pairs,
                     const std::set<std::string>& foreign);

}  // namespace unrest
