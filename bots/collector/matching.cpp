#include "bots/collector/matching.hpp"

#include <fmt/format.h>

#include "core/http/url.hpp"
#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/values/marker.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

// The last noun in a URL's path, which is what its envelope may be called.
std::string noun_in(const std::string& url) {
  const std::vector<std::string> words = words_of(cut(url, "?").first);
  return words.empty() ? "" : singular(words.back());
}

// None unless all are there, and none could climb out of a path.
std::vector<std::string> keys_in_item(const Json& item, const std::vector<std::string>& pointers) {
  std::vector<std::string> keys;
  for (const std::string& pointer : pointers) {
    const Json* key = find_at(item, pointer);
    if (key == nullptr || !(key->is_number() || key->is_string())) return {};
    if (keys.emplace_back(plain_text(*key)).find_first_not_of('.') == std::string::npos) return {};
  }
  return keys;
}

std::string with_keys(std::string pattern, const std::vector<std::string>& keys) {
  for (std::size_t i = 0; i < keys.size(); ++i)
    pattern = replace_all(pattern, "${" + std::to_string(i) + "}", percent_encode(keys[i]));
  return pattern;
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

std::string address_of(const LedgerEntry& entry) {
  const auto [path, query] = cut(entry.removal.url, "?");
  for (const auto& [name, pattern] : split_query(cut(entry.removal_pattern.url, "?").second)) {
    for (const auto& [given, value] : pattern == "${0}" ? split_query(query) : NamedValues()) {
      if (given == name) return fmt::format("{}?{}={}", path, name, value);
    }
  }
  return std::string(path);
}

std::vector<LedgerEntry> marked_in_listing(const LedgerEntry& search, const Response& listing) {
  const Json body = parse_json(listing.body).value.value_or(nullptr);
  const Json* items = listed_resources(body, noun_in(search.list_urls.front()));
  std::vector<LedgerEntry> entries;
  for (const Json& item : elements_of(items != nullptr ? *items : body)) {
    const std::vector<std::string> keys = keys_in_item(item, search.key_pointers);
    // Only where we put it: someone else's resource may merely mention ours.
    const bool marked = std::ranges::any_of(search.marked_fields, [&](const std::string& name) {
      return carries_marker(member(item, name), search.marker);
    });
    if (keys.empty() || !(marked || contains(keys.back(), search.marker)) || looks_retired(item)) continue;
    LedgerEntry& found = entries.emplace_back(search);
    found.located = true;
    found.removal = search.removal_pattern;
    found.removal.url = with_keys(found.removal.url, keys);
    found.id += " " + address_of(found);
    // An earlier release kept only the reader's template.
    const bool bare_template = !search.read_url.empty() && !contains(search.read_url, "${0}");
    found.read_url = bare_template ? address_of(found) : with_keys(search.read_url, keys);
  }
  return entries;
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
