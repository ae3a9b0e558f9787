#pragma once

#include <optional>
#include <vector>

#include "specs/api/operation.hpp"

// Which query parameters of a list page, sort and filter it, by their names and schemas.
namespace unrest {

struct Paging {
  enum class Style { offset, page, cursor };

  const Parameter* position = nullptr;
  Style style = Style::offset;
  std::optional<std::int64_t> origin;  // the position of the first item or page, where the document tells
  bool promised = false;               // its description says that it skips so many items
};

struct ListControls {
  const Parameter* size = nullptr;
  std::int64_t least_size = 1;
  std::int64_t widest_size = 0;  // what to ask for, to see as much as one answer will show
  std::optional<Paging> paging;
  std::vector<const Parameter*> sorts;
  std::vector<const Parameter*> filters;  // all the rest; `filter_values` tells which really are
};

ListControls controls_of(const Operation& operation);

// The values worth trying, given the items of the list. A filter gets only values that the items show in
// a field of its name, so a switch that widens the list, or replaces a default, gets none.
std::vector<Json> filter_values(const Parameter& filter, const Json& items);
std::vector<Json> sort_values(const Parameter& sort, const Json& items);
// The member of an item that a sort's value names: "price" for "-price" or "price:desc". Empty if none.
std::string field_sorted_by(const Json& value, const Json& item);

}  // namespace unrest
