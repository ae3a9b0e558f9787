#include "examples/demo/contract.hpp"

#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest::demo {
namespace {

const Json& shop_document() {
  static const Json document = parse_json(embedded::demo_document()).value.value_or(Json());
  return document;
}

// The values of the pattern's parameters, if the segments fit it.
std::optional<std::map<std::string, std::string>> match_segments(std::string_view pattern,
                                                                 const std::vector<std::string>& segments) {
  const std::vector<std::string> wanted = split(pattern, "/");
  if (wanted.size() != segments.size()) return std::nullopt;
  std::map<std::string, std::string> values;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].starts_with('{')) {
      values[wanted[i].substr(1, wanted[i].size() - 2)] = percent_decode(segments[i]);
    } else if (wanted[i] != segments[i]) {
      return std::nullopt;
    }
  }
  return values;
}

}  // namespace

const Json& resolved(const Json& node) {
  const std::string reference = text_member(node, "$ref");
  const Json* target = reference.empty() ? nullptr : find_at(shop_document(), reference.substr(1));
  return target != nullptr ? *target : node;
}

const Json* Route::operation(std::string_view method) const {
  return has(methods(), method) ? find_member(*item, lower(method)) : nullptr;
}

std::vector<std::string> Route::methods() const {
  std::vector<std::string> names;
  for (const auto& [name, value] : members_of(*item)) {
    if (value.contains("operationId")) names.push_back(upper(name));
  }
  return names;
}

std::optional<Route> find_route(std::string_view path) {
  const std::vector<std::string> segments = split(path, "/");
  for (const auto& [pattern, item] : members_of(member(shop_document(), "paths"))) {
    if (auto values = match_segments(pattern, segments)) return Route{&item, std::move(*values)};
  }
  return std::nullopt;
}

}  // namespace unrest::demo
