#include "bots/collector/matching.hpp"

#include "core/http/url.hpp"
#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

// The last noun in a URL's path, which is what its envelope may be called.
std::string noun_in(const std::string& url) {
  const std::vector<std::string> words = words_of(cut(url, "?").first);
  return words.empty() ? "" : singular(words.back());
}

}  // namespace

bool matches_entry(const LedgerEntry& entry, const Response& read) {
  const Json body = parse_json(read.body).value.value_or(nullptr);
  const Json& resource = *find_at(body, single_resource(body, ""));
  if (!fits_fingerprint(resource, entry.fingerprint)) return false;
  // An id alone comes round again when a database is reset, so the time of creation or the marker must
  // be there too.
  if (std::ranges::any_of(entry.fingerprint, [&](const NamedValue& part) {
        return contains(lower(part.first), "creat") && find_at(resource, part.first) != nullptr;
      }))
    return true;
  const bool shows_marked_field = std::ranges::any_of(
      entry.marked_fields, [&](const std::string& name) { return member(resource, name).is_string(); });
  // What a search found has nothing but the marker to show for it.
  const bool needs_marker = shows_marked_field || (entry.fingerprint.empty() &&
                                                   !entry.marked_fields.empty() && resource.is_object());
  return !needs_marker || contains(lower(read.body), entry.marker) || contains(entry.read_url, entry.marker);
}

std::vector<Request> marked_in_listing(const LedgerEntry& entry, const Response& listing) {
  const Json body = parse_json(listing.body).value.value_or(nullptr);
  const Json* items = listed_resources(body, noun_in(entry.list_urls.front()));
  std::vector<Request> removals;
  for (const Json& item : elements_of(items != nullptr ? *items : body)) {
    // Only where we put it: someone else's resource may merely mention ours.
    bool marked = std::ranges::any_of(entry.marked_fields, [&](const std::string& name) {
      return contains(lower(text_member(item, name)), entry.marker);
    });
    Request removal = entry.removal_pattern;
    std::size_t filled = 0;
    for (const std::string& pointer : entry.key_pointers) {
      const Json* key = find_at(item, pointer);
      if (key == nullptr || !(key->is_number() || (key->is_string() && string_of(*key).find_first_not_of(
                                                                           '.') != std::string::npos)))
        break;
      removal.url =
          replace_all(removal.url, "${" + std::to_string(filled++) + "}", percent_encode(plain_text(*key)));
      marked = marked || (&pointer == &entry.key_pointers.back() && contains(plain_text(*key), entry.marker));
    }
    if (marked && !looks_retired(item) && filled > 0 && filled == entry.key_pointers.size())
      removals.push_back(std::move(removal));
  }
  return removals;
}

std::string next_page(const std::string& url, const Response& listing) {
  std::string next;
  for (const std::string& link : split(listing.headers.get("Link"), ",")) {
    if (contains_any(link, {"rel=\"next\"", "rel=next"})) next = cut(cut(link, "<").second, ">").first;
  }
  const Json body = parse_json(listing.body).value.value_or(nullptr);
  for (const std::string_view pointer : {"/next", "/links/next", "/_links/next/href", "/paging/next"}) {
    const Json* link = find_at(body, pointer);
    if (link != nullptr && link->is_string() && has(string_of(*link), '?')) next = string_of(*link);
  }
  if (next.empty()) return "";
  // A server behind a proxy names itself wrongly, so only the query is taken from it.
  return std::string(cut(url, "?").first) + "?" + std::string(cut(next, "?").second);
}

}  // namespace unrest
