#pragma once

#include <functional>

#include "generator/state/binder.hpp"
#include "generator/values/maker.hpp"

namespace unrest {

// What binding a path and binding the other inputs share.
struct BindingContext {
  Case& subject;
  const World& world;
  const ThingPtr& focus;
  const Part& part;
  SuppliedValues supplied;
  ValueMaker maker;
  Writes level;
  bool writes;

  Binding binding;
  bool within_own = false;  // the path leads into a resource of ours

  // Ids may be neither guessed nor varied.
  bool guarded() const { return writes && level < Writes::all; }
  // By the user, or by where it lies.
  bool is_fixed(const std::string& pointer) const;
  void want(const Kind& kind);
  // A weighted choice among those that `allowed` lets pass and nobody else has reserved.
  ThingPtr pick(const std::vector<const Kind*>& kinds,
                const std::function<bool(const Thing&)>& allowed) const;
  // Whether it lies at top level, or under the same parents as the request's path.
  bool is_in_reach(const Kind& kind) const;
  bool is_in_scope(const Thing& thing) const;
  // The thing's key or field that suits an input, with where it came from.
  static std::optional<std::pair<Json, Provenance>> value_from(const Thing& thing, std::string_view name,
                                                               const Shape& shape);
  // A value that answers have shown under that name, nearest to the target first.
  std::optional<Json> recall(std::string_view name, const Shape& shape, bool only_own) const;
};

void bind_path(BindingContext& context);
void bind_references(BindingContext& context);
void mark_creation(BindingContext& context);

}  // namespace unrest
