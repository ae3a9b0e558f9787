#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/http/message.hpp"
#include "oracle/relations/controls.hpp"

namespace unrest {

// One answer of a list, out of its envelope.
struct Listing {
  Json items = Json::array();
  std::optional<std::size_t> total;  // on all pages, where it says
  Json cursor;                       // for the next page; null if it gives none

  std::size_t size() const { return items.size(); }
};

// Nothing unless the answer holds a list of a size that can be compared.
std::optional<Listing> listing_in(const Response& response, const Json& body, std::string_view noun,
                                  const ListControls& controls);

// A list read with no filter, sort or position, which other readings are held against.
class Baseline {
 public:
  // Nothing unless there are items, and some field tells them apart. `asked` is the size that was asked
  // for, if one was.
  static std::optional<Baseline> of(Listing listing, std::string_view noun, std::optional<std::size_t> asked);

  const Json& items() const { return listing_.items; }
  const std::vector<Json>& ids() const { return ids_; }
  const Json& id_of(const Json& item) const { return identity_.empty() ? item : member(item, identity_); }
  std::vector<Json> ids_of(const Json& items) const;
  // Whether the list has no more than these.
  bool is_complete() const { return complete_; }

 private:
  Listing listing_;
  std::string identity_;  // empty when the items are bare values
  std::vector<Json> ids_;
  bool complete_ = false;
};

// How one field runs through a list.
enum class Trend { unordered, constant, with_ties, strict };
Trend trend_of(const Json& items, const std::string& field);

}  // namespace unrest
