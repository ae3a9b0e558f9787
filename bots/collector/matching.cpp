#include "bots/collector/matching.hpp"

#include <fmt/format.h>

#include "core/http/url.hpp"
#include "core/json/pointer.hpp"
#include "core/marker.hpp"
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

const Json::array_t& items_in(const Json& listing, const LedgerEntry& entry) {
  const Json* items = listed_resources(listing, noun_in(entry.list_urls.front()));
  return elements_of(items != nullptr ? *items : listing);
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

bool matches_entry(const LedgerEntry& entry, const Json& body) {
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
  return !needs_marker || contains(lower(json_text(body)), entry.marker) ||
         contains(entry.read_url, entry.marker);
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

std::vector<LedgerEntry> marked_in_listing(const LedgerEntry& search, const Json& listing) {
  std::vector<LedgerEntry> entries;
  for (const Json& item : items_in(listing, search)) {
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

bool lists_another_in_place_of(const LedgerEntry& entry, const Json& listing) {
  LedgerEntry listed = entry;
  return std::ranges::any_of(items_in(listing, entry), [&](const Json& item) {
    listed.removal.url = with_keys(entry.removal_pattern.url, keys_in_item(item, entry.key_pointers));
    return address_of(listed) == address_of(entry) && !matches_entry(entry, item);
  });
}

}  // namespace unrest
