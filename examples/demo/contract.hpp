#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/json.hpp"

namespace unrest::embedded {
std::string_view demo_document();
}  // namespace unrest::embedded

// The shop routes and validates by its own document, so the two cannot drift apart. It shares none of
// that code with the tester, so a mistake in one shows up against the other.
namespace unrest::demo {

// What a `$ref` points to; any other node itself.
const Json& resolved(const Json& node);

// One of the document's paths, matched against a request's.
struct Route {
  const Json* item = nullptr;                 // the path item
  std::map<std::string, std::string> values;  // of the path's parameters, unescaped

  const Json* operation(std::string_view method) const;
  std::vector<std::string> methods() const;
};

std::optional<Route> find_route(std::string_view path);

}  // namespace unrest::demo
