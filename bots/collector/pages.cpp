#include "bots/collector/pages.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"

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

}  // namespace

Task<Pages> read_pages(Courier* courier, Request request, std::string user, std::string purpose,
                       std::size_t most_pages) {
  Pages listing;
  while (listing.bodies.size() < most_pages && !request.url.empty()) {
    const Response page = co_await courier->run_errand(request, user, purpose);
    if (listing.bodies.empty()) listing.status = page.status;
    if (!page.succeeded()) break;
    listing.bodies.push_back(parse_json(page.body).value.value_or(nullptr));
    const std::string next = next_page(request.url, page, listing.bodies.back());
    request.url = next == request.url ? "" : next;
  }
  co_return listing;
}

}  // namespace unrest
