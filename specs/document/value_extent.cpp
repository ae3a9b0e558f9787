#include "specs/document/value_extent.hpp"

#include <algorithm>

namespace unrest {

ValueExtent extent_of(const Json& value) {
  constexpr std::size_t bytes_per_value = 64;
  ValueExtent extent{.bytes = bytes_per_value + (value.is_string() ? string_of(value).size() : 0)};
  if (!value.is_structured()) return extent;
  for (auto child = value.begin(); child != value.end(); ++child) {
    const ValueExtent inner = extent_of(*child);
    extent.bytes += inner.bytes + (value.is_object() ? child.key().size() : 0);
    extent.levels = std::max(extent.levels, inner.levels);
  }
  ++extent.levels;
  return extent;
}

}  // namespace unrest
