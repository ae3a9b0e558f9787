#include "bots/collector/pages.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

std::string next_page(const std::string& url, const Response& listing, const Json& body) {
  std::string next;
  for (const std::string& link : split(listing.headers.get("Link"), ",")) {
    if (contains_any(link, {"rel=\"next\"", "rel=next"})) next = cut(cut(link, "<").second, ">").first;
  }
  for (const std::string_view pointer : {"/next", "/links/next", "/_links/next/href", "/paging/next"}) {
    const Json* link = find_at(body, pointer);
    if (link != nullptr && link->is_string() && has(string_of(*link), '?')) next = string_of(*link);
  }
  if (next.empty()) return "";
  // A server behind a proxy names itself wrongly, so only the query is taken from it.
  return std::string(cut(url, "?").first) + "?" + std::string(cut(next, "?").second);
}

std::size_t count_listed(const Json& body) {
  const Json* items = listed_resources(body, "");
  return elements_of(items != nullptr ? *items : body).size();
}

// Page 1 follows the first page, which may have been page 0. Offsets overlap, since others delete meanwhile.
std::string counted_page(const std::string& pattern, const std::vector<Json>& bodies) {
  const bool by_number = contains(pattern, page_reference);
  const bool repeats = bodies.size() > (by_number ? 2 : 1) && bodies.back() == bodies.end()[-2];
  const std::size_t size = count_listed(bodies.front());
  const std::size_t last_size = count_listed(bodies.back());
  if (repeats || last_size == 0 || last_size < size || pattern == first_page_of(pattern)) return "";
  return by_number
             ? replace_all(pattern, page_reference, std::to_string(bodies.size()))
             : replace_all(pattern, offset_reference, std::to_string(bodies.size() * (size - size / 4)));
}

}  // namespace

std::string first_page_of(const std::string& url) {
  const bool is_paged = url.ends_with(offset_reference) || url.ends_with(page_reference);
  return is_paged ? url.substr(0, url.find_last_of("?&")) : url;
}

Task<Pages> read_pages(Courier* courier, Request request, std::string user, std::string purpose,
                       std::size_t most_pages) {
  Pages listing;
  const std::string pattern = std::exchange(request.url, first_page_of(request.url));
  bool has_links = false;
  while (listing.bodies.size() < most_pages && !request.url.empty()) {
    const Response page = co_await courier->run_errand(request, user, purpose);
    if (listing.bodies.empty()) listing.status = page.status;
    // A page past the last is often refused.
    if (!page.succeeded()) {
      listing.whole = listing.bodies.empty() || (page.refused() && page.status != 429);
      break;
    }
    listing.bodies.push_back(parse_json(page.body).value.value_or(nullptr));
    std::string next = next_page(request.url, page, listing.bodies.back());
    has_links = has_links || !next.empty();
    if (!has_links) next = counted_page(pattern, listing.bodies);
    request.url = next == request.url ? "" : next;
  }
  listing.whole = listing.whole && (listing.bodies.size() < most_pages || request.url.empty());
  co_return listing;
}

}  // namespace unrest
