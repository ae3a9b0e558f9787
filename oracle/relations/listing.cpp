#include "oracle/relations/listing.hpp"

#include <bit>
#include <set>

#include "core/http/url.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

// Comparing costs up to the square of this. Only a list with no paging at all is longer.
constexpr std::size_t longest_listing = 1000;
constexpr int deepest_envelope = 3;

// The first scalar outside the list whose name is wanted.
template <class Wanted>
const Json* envelope_member(const Json& envelope, const Wanted& wanted, int depth = 1) {
  for (const auto& [name, value] : members_of(envelope)) {
    if (wanted(plain_name(name))) {
      const Json& inner = value.is_object() ? member(value, "href") : value;
      if (inner.is_string() || inner.is_number()) return &inner;
    }
    if (const Json* found = depth < deepest_envelope ? envelope_member(value, wanted, depth + 1) : nullptr)
      return found;
  }
  return nullptr;
}

std::optional<std::size_t> stated_total(const Response& response, const Json& body) {
  const Json* stated = envelope_member(body, [](std::string_view name) {
    return is_one_of(name,
                     {"total", "totalcount", "totalitems", "totalelements", "totalresults", "totalsize"});
  });
  auto total = parse_integer(stated != nullptr ? plain_text(*stated) : response.headers.get("X-Total-Count"));
  if (!total) total = parse_integer(response.headers.get("X-Total"));
  return total && *total >= 0 ? std::optional(static_cast<std::size_t>(*total)) : std::nullopt;
}

std::string next_link(const Response& response) {
  for (const std::string& link : split(response.headers.get("Link"), "<")) {
    const auto [url, parameters] = cut(link, ">");
    if (contains_any(parameters, {"rel=\"next\"", "rel=next"})) return std::string(url);
  }
  return "";
}

// Only the cursor is taken from a link. The request itself goes where all others do.
Json next_cursor(const Response& response, const Json& body, const Json& items, const Parameter& position) {
  const Json* given = envelope_member(body, [](std::string_view name) {
    return is_one_of(name,
                     {"next", "nextcursor", "nextpagetoken", "nexttoken", "nextmarker", "nextlink", "nexturl",
                      "nextpage", "endcursor", "continuationtoken", "continue", "after", "odatanextlink"});
  });
  const std::string text = given != nullptr ? plain_text(*given) : next_link(response);
  if (given != nullptr && !has(text, '?')) return text.empty() ? Json() : *given;
  for (const auto& [name, value] : split_query(cut(text, "?").second)) {
    if (decode_query_text(name) == position.name) return decode_query_text(value);
  }
  const bool by_id = plain_name(position.name) == "startingafter" && member(body, "has_more") == true;
  return by_id && !items.empty() ? member(items.back(), "id") : Json();
}

bool are_distinct_scalars(const std::vector<Json>& ids) {
  const auto is_id = [](const Json& id) { return id.is_string() || id.is_number(); };
  return std::ranges::all_of(ids, is_id) && std::set(ids.begin(), ids.end()).size() == ids.size();
}

// The surest of the fields that name an item.
std::string identity_field(const Json& item, std::string_view noun) {
  const std::string own_id = std::string(noun) + "id";
  for (const std::string_view wanted :
       std::initializer_list<std::string_view>{"id", own_id, "uuid", "uid", "guid", "sha", "key", "slug",
                                               "code", "path", "login", "username", "name"}) {
    for (const auto& [name, value] : members_of(item)) {
      if (plain_name(name) == wanted) return name;
    }
  }
  return "";
}

// Servers cut lists short, unasked, at numbers such as these.
bool looks_capped(std::size_t size) {
  return size % 5 == 0 || size % 12 == 0 || (size >= 8 && std::has_single_bit(size));
}

// Names sort without regard to case in most databases.
Json sorting_value(const Json& value) {
  return value.is_string() ? Json(lower(string_of(value))) : value;
}

}  // namespace

std::optional<Listing> listing_in(const Response& response, const Json& body, std::string_view noun,
                                  const ListControls& controls) {
  if (response.status != 200 && response.status != 206) return std::nullopt;
  const Json* items = listed_resources(body, noun);
  // An empty list under a name of the API's own is still a list.
  for (const auto& [name, inner] : members_of(body)) {
    if (items == nullptr && inner.is_array() && inner.empty()) items = &inner;
  }
  if (items == nullptr || items->size() > longest_listing) return std::nullopt;
  Listing listing{.items = *items, .total = stated_total(response, body)};
  if (controls.paging && controls.paging->style == Paging::Style::cursor)
    listing.cursor = next_cursor(response, body, *items, *controls.paging->position);
  return listing;
}

std::optional<Baseline> Baseline::of(Listing listing, std::string_view noun,
                                     std::optional<std::size_t> asked) {
  if (listing.items.empty()) return std::nullopt;
  Baseline baseline;
  baseline.identity_ = identity_field(listing.items.front(), noun);
  baseline.ids_ = baseline.ids_of(listing.items);
  if (!are_distinct_scalars(baseline.ids_)) return std::nullopt;
  // Some totals count only the page, so a full page proves nothing.
  const std::size_t size = listing.size();
  baseline.complete_ = listing.cursor.is_null() && (!asked || size < *asked) &&
                       (listing.total ? *listing.total <= size : !looks_capped(size));
  baseline.listing_ = std::move(listing);
  return baseline;
}

std::vector<Json> Baseline::ids_of(const Json& items) const {
  std::vector<Json> ids;
  for (const Json& item : items) ids.push_back(id_of(item));
  return ids;
}

Trend trend_of(const Json& items, const std::string& field) {
  bool rises = false;
  bool falls = false;
  bool ties = false;
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Json earlier = sorting_value(member(items[i - 1], field));
    const Json later = sorting_value(member(items[i], field));
    if (earlier.is_structured() || later.is_structured()) return Trend::unordered;
    (earlier < later ? rises : later < earlier ? falls : ties) = true;
  }
  if (rises == falls) return rises ? Trend::unordered : Trend::constant;
  return ties ? Trend::with_ties : Trend::strict;
}

}  // namespace unrest
