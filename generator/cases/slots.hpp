#pragma once

#include <optional>
#include <string>
#include <vector>

#include "specs/schema/shape.hpp"
#include "specs/wire/request.hpp"

namespace unrest {

// One value in a request, at any depth.
struct Slot {
  std::string pointer;
  std::string name;   // of the parameter or field; an item has its array's
  std::string owner;  // the name of the object that it is a field of, if that is not the body itself
  Shape shape;        // the alternative that the value belongs to
  Schemas declared;   // with all the alternatives
  bool required = false;

  bool in_body() const { return pointer.starts_with("/body"); }
  bool in_path() const { return pointer.starts_with("/path/"); }
  bool is_body_field() const { return in_body() && std::ranges::count(pointer, '/') == 2; }
};

// Parents before their parts.
std::vector<Slot> slots_of(const Operation& operation, const Inputs& inputs);

// Whether a creation that repeats an earlier one's value there may be refused for it.
bool may_have_to_be_unique(const Shape& shape, std::string_view name);

// Sets a value, or removes it.
struct Edit {
  std::string pointer;
  std::optional<Json> value;
};

// Where the place is missing, as much of `donor` as leads to it is copied first. Says whether the edit took.
bool apply_edit(Json& values, const Edit& edit, const Json& donor);

}  // namespace unrest
