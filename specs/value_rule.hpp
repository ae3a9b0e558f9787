#pragma once

#include <string>
#include <vector>

#include "core/json/json.hpp"

namespace unrest {

// Values that the user supplies for the inputs that a rule selects. An empty selector selects all.
struct ValueRule {
  std::string operation;     // "GET /pets/{id}" or an operation id
  std::string in;            // path, query, header, cookie or body
  std::string name;          // of a parameter, or of a body's field at any depth
  std::string type;          // a JSON type or a format
  std::vector<Json> values;  // never empty; text is read as the input's own type
  bool fixed = false;        // always sent and never varied; otherwise a dictionary to draw from
};

}  // namespace unrest
