#include "bots/collector/collector.hpp"

#include <fmt/format.h>

#include "bots/collector/matching.hpp"
#include "bots/collector/pages.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr int most_failures_in_a_row = 5;
constexpr int fruitless_passes = 2;  // a pass that deletes something earns another
constexpr Duration pause_between_passes = 300ms;
constexpr std::size_t most_pages_searched = 200;
constexpr std::size_t most_leftovers_listed = 10'000;

std::string_view path_in(const Request& request) {
  return cut(request.url, "?").first;
}

std::uint64_t count_in(const std::map<std::string, std::uint64_t>& counts, const std::string& operation) {
  const auto found = counts.find(operation);
  return found == counts.end() ? 0 : found->second;
}

// Whether the same request may well succeed later.
bool may_pass(int status) {
  return status == 0 || status == 429 || (status >= 502 && status <= 504);
}

std::string failure_of(const Request& request, const Response& response) {
  return response.status != 0 ? fmt::format("{} answered {}", request.method, response.status)
                              : request.method + " failed: " + response.detail;
}

// The entry with each text that could hold a user's value rewritten.
LedgerEntry with_texts(LedgerEntry entry,
                       const std::function<std::string(std::string_view text, bool in_url)>& rewrite) {
  for (Request* request : {&entry.removal, &entry.removal_pattern}) {
    request->url = rewrite(request->url, true);
    for (const auto& [name, value] : std::exchange(request->headers, {}))
      request->headers.add(name, rewrite(value, false));
    if (request->body) request->body = rewrite(*request->body, false);
  }
  entry.read_url = rewrite(entry.read_url, true);
  for (std::string& url : entry.list_urls) url = rewrite(url, true);
  return entry;
}

}  // namespace

void Collector::resume(const std::string& base_url, const std::vector<LedgerEntry>& entries) {
  for (const LedgerEntry& entry : entries) {
    if (!same_origin(entry.base_url, base_url)) continue;
    hold(with_texts(entry,
                    [&](std::string_view text, bool in_url) { return supplied_.reveal(text, in_url); }));
    unproved_.insert(entry.id);
  }
}

bool Collector::is_marker_taken(const std::string& marker) const {
  return std::ranges::any_of(store_.ledger(api_),
                             [&](const LedgerEntry& entry) { return entry.marker == marker; });
}

void Collector::hold(LedgerEntry entry) {
  LedgerEntry& held = entries_[entry.id];
  live_ = live_ + (entry.located ? 1 : 0) - (held.located ? 1 : 0);
  held = std::move(entry);
}

void Collector::record(const LedgerEntry& entry) {
  store_.save_entry(api_,
                    with_texts(entry, [&](std::string_view text, bool) { return supplied_.mask(text); }));
  hold(entry);
}

void Collector::forget(const std::string& id) {
  store_.erase_entry(api_, id);
  failures_.erase(id);
  unproved_.erase(id);
  if (const auto held = entries_.extract(id); held && held.mapped().located) --live_;
}

void Collector::give_up(Leftover leftover) {
  const bool repeated = !leftover.certain && std::ranges::any_of(leftovers_, [&](const Leftover& other) {
    return !other.certain && other.operation == leftover.operation;
  });
  if (leftover.certain) ++abandoned_[leftover.operation];
  if (!repeated && leftovers_.size() < most_leftovers_listed) leftovers_.push_back(std::move(leftover));
}

const LedgerEntry* Collector::find(const std::string& id) const {
  const auto found = entries_.find(id);
  return found == entries_.end() ? nullptr : &found->second;
}

std::vector<std::string> Collector::entry_ids() const {
  return latest_first([](const LedgerEntry&) { return true; });
}

void Collector::consume(const Exchange& exchange) {
  if (const LedgerEntry* entry = find(exchange.deleted_entry)) settle(LedgerEntry(*entry));
}

// For an entry whose resource is gone.
void Collector::settle(const LedgerEntry& entry) {
  failures_in_a_row_.erase(entry.operation);
  // What could not be deleted by itself, or was never seen, went with its parent.
  const std::string under = std::string(path_in(entry.removal)) + "/";
  for (const std::string& id : latest_first([&](const LedgerEntry& other) {
         const bool listed_under =
             !other.located && !other.list_urls.empty() && other.list_urls.front().starts_with(under);
         return other.parent == entry.id && (other.removal_pattern.url.starts_with(under) || listed_under);
       })) {
    if (const LedgerEntry* child = find(id)) settle(LedgerEntry(*child));
  }
  forget(entry.id);
}

bool Collector::descends_from(const LedgerEntry& entry, const std::string& ancestor) const {
  const LedgerEntry* parent = find(entry.parent);
  return entry.parent == ancestor || (parent != nullptr && descends_from(*parent, ancestor));
}

std::vector<std::string> Collector::latest_first(
    const std::function<bool(const LedgerEntry&)>& chosen) const {
  std::vector<std::string> ids;
  for (const auto& [id, entry] : entries_) {
    if (chosen(entry)) ids.push_back(id);
  }
  std::ranges::stable_sort(ids, std::greater{}, [&](const std::string& id) { return entries_.at(id).order; });
  return ids;
}

Task<> Collector::release_children(std::string id) {
  const auto ids =
      latest_first([&](const LedgerEntry& entry) { return entry.located && descends_from(entry, id); });
  for (const std::string& next : ids) co_await remove(next);
}

Task<> Collector::release(std::string id) {
  co_await release_children(id);
  co_await remove(id);
}

void Collector::disown(const LedgerEntry& entry, std::string url) {
  give_up({entry.operation, std::move(url), "it no longer matches what was created, so it was not touched"});
  forget(entry.id);
}

// Of what no operation reads, only the listing can show that its id has since gone to another.
Task<> Collector::check_unreadable() {
  std::map<std::pair<std::string, std::string>, std::vector<LedgerEntry>> by_listing;
  for (const auto& [id, entry] : entries_) {
    if (unproved_.contains(id) && entry.located && entry.read_url.empty() && !entry.list_urls.empty() &&
        !contains(entry.removal.url, entry.marker))
      by_listing[{entry.list_urls.front(), entry.user}].push_back(entry);
  }
  for (const auto& [place, listed] : by_listing) {
    const Request request{"GET", first_page_of(place.first)};
    const Pages listing =
        co_await read_pages(&courier_, request, place.second, "cleanup", most_pages_searched);
    for (const LedgerEntry& entry : listed) {
      const auto shows_another = [&](const Json& page) { return lists_another_in_place_of(entry, page); };
      if (std::ranges::any_of(listing.bodies, shows_another)) disown(entry, address_of(entry));
      // A list that is gone has taken its items along.
      if (!listing.bodies.empty() || listing.status == 404 || listing.status == 410) continue;
      unchecked_.insert(entry.id);
      failures_[entry.id] = "it could not be checked: " +
                            failure_of(request, {.status = listing.status, .detail = "no answer"});
    }
  }
}

Task<Collector::Tenure> Collector::check_tenure(std::string id) {
  const LedgerEntry* nearest = find(id);
  while (nearest != nullptr && nearest->read_url.empty()) nearest = find(nearest->parent);
  if (nearest == nullptr || contains(nearest->removal.url, nearest->marker)) co_return Tenure::kept;
  const LedgerEntry entry = *nearest;
  const Request request{"GET", entry.read_url};
  const Response read = co_await courier_.run_errand(request, entry.user, "cleanup");
  if (read.absent()) co_return Tenure::kept;
  // Another worker may have changed or deleted it meanwhile.
  const LedgerEntry* now = find(entry.id);
  if (!read.succeeded() || now == nullptr) co_return Tenure::unknown;
  const Json body = parse_json(read.body).value.value_or(nullptr);
  if (matches_entry(entry, body) || matches_entry(*now, body)) co_return Tenure::kept;
  for (const auto& [other, held] : entries_) unproved_.insert(other);
  co_return Tenure::lost;
}

Task<bool> Collector::still_matches(LedgerEntry entry) {
  if (unchecked_.contains(entry.id)) co_return false;
  // A name that carries the marker, its own or its parent's, is proof enough.
  if (entry.read_url.empty() || contains(entry.removal.url, entry.marker)) co_return true;
  const Request request{"GET", entry.read_url};
  const Response read = co_await courier_.run_errand(request, entry.user, "cleanup");
  if (read.succeeded() && matches_entry(entry, parse_json(read.body).value.value_or(nullptr))) co_return true;
  if (read.succeeded()) {
    disown(entry, entry.read_url);
  } else if (!unproved_.contains(entry.id)) {
    co_return true;  // we saw it made a moment ago
  } else if (read.absent()) {
    settle(entry);
  } else {
    failures_[entry.id] = "it could not be checked: " + failure_of(request, read);
  }
  co_return false;
}

Task<> Collector::remove(std::string id) {
  if (find(id) == nullptr || !removing_.insert(id).second) co_return;
  const LedgerEntry entry = *find(id);
  const bool matches = co_await still_matches(entry);
  if (matches) {
    Response response = co_await courier_.run_errand(entry.removal, entry.user, "cleanup");
    Request moved = entry.removal;
    moved.url = resolve_reference(moved.url, response.headers.get("Location"));
    const bool has_moved = has(std::array{301, 307, 308}, response.status);
    const bool follows =
        has_moved && same_origin(moved.url, entry.removal.url) && contains(moved.url, entry.marker) &&
        std::ranges::count(path_in(moved), '/') >= std::ranges::count(path_in(entry.removal), '/');
    if (follows) response = co_await courier_.run_errand(moved, entry.user, "cleanup");
    deleted_ += response.succeeded() ? 1 : 0;
    // If it has moved out of reach, the search will find it.
    if (response.succeeded() || response.absent() || (has_moved && !follows)) {
      settle(entry);
    } else if (find(id) != nullptr) {
      failures_[id] = failure_of(entry.removal, response);
      // A 409 passes once what refers to the resource is gone, and a child may yet go with its parent.
      if (response.status != 409 && entry.parent.empty()) ++failures_in_a_row_[entry.operation];
    }
  }
  removing_.erase(id);
}

Task<> Collector::remove_each(std::vector<std::string>* queue) {
  while (!queue->empty() && !courier_.outage()) {
    const std::string id = std::move(queue->back());
    queue->pop_back();
    co_await remove(id);
  }
}

Task<> Collector::remove_located(std::size_t workers) {
  const auto depth_of = [&](const LedgerEntry& entry) {
    int depth = 0;
    for (const LedgerEntry* at = find(entry.parent); at != nullptr; at = find(at->parent)) ++depth;
    return depth;
  };
  for (int fruitless = 0; live() > 0 && fruitless < fruitless_passes && !courier_.outage();) {
    const std::size_t before = live();
    std::map<int, std::vector<std::string>, std::greater<>> by_depth;
    for (const std::string& id : latest_first(&LedgerEntry::located))
      by_depth[depth_of(entries_.at(id))].push_back(id);
    for (auto& [depth, queue] : by_depth) {
      std::ranges::reverse(queue);
      std::vector<Task<>> tasks;
      tasks.reserve(workers);
      for (std::size_t i = 0; i < workers; ++i) tasks.push_back(remove_each(&queue));
      co_await run_together(std::move(tasks));
    }
    if (live() == before && ++fruitless < fruitless_passes)
      co_await courier_.clock().sleep(pause_between_passes);
  }
}

void Collector::adopt(const LedgerEntry& found) {
  const std::string address = address_of(found);
  const auto is_same = [&](const auto& other) { return address_of(other.second) == address; };
  // Ids from another collection's listing mean nothing here, unless a read can prove them.
  const bool provable = !found.read_url.empty() || contains(address, found.marker) ||
                        address.starts_with(cut(found.list_urls.front(), "?").first);
  if (!provable || spared_.contains(address) || std::ranges::any_of(entries_, is_same)) return;
  if (const int found_before = adoptions_[address]++; found_before > 0) {
    if (found_before == 1) give_up({found.operation, address, "it is still listed after its deletion"});
    return;
  }
  unproved_.insert(found.id);
  record(found);
}

// Enters in the ledger whatever the entry's listings show with its marker. Returns how the first answered.
Task<int> Collector::search(LedgerEntry entry) {
  int status = 0;
  for (const std::string& url : entry.list_urls) {
    // Counting through a long list is worth it only for a creation that may be anywhere in it.
    const Request request{"GET", entry.answered ? first_page_of(url) : url};
    const Pages listing = co_await read_pages(&courier_, request, entry.user, "cleanup", most_pages_searched);
    if (!listing.whole && !entry.answered)
      give_up({entry.operation, "", "its creation got no answer, and not all of its list could be searched",
               false});
    if (status == 0 || !listing.bodies.empty()) status = listing.status;
    for (const Json& page : listing.bodies) {
      for (const LedgerEntry& found : marked_in_listing(entry, page)) adopt(found);
    }
  }
  co_return status;
}

Task<> Collector::finish_search(LedgerEntry entry, std::size_t workers) {
  int status = 0;
  bool searched = false;
  const std::uint64_t missed = courier_.missed();
  // Deleting one page's worth may bring more into view.
  for (bool found = !entry.key_pointers.empty() && !entry.list_urls.empty(); found;) {
    const std::size_t known = live();
    status = co_await search(entry);
    searched = searched || status / 100 == 2;
    found = live() > known;
    if (found) co_await remove_located(workers);
  }
  // Other credentials may yet be able to search.
  if (courier_.outage() || courier_.missed() != missed || status == 401 || find(entry.id) == nullptr)
    co_return;
  if (!entry.answered && !entry.key_pointers.empty() && !entry.list_urls.empty() && may_pass(status))
    co_return;
  if (!entry.answered && (!searched || entry.marked_fields.empty())) {
    give_up({entry.operation, "",
             "its creation got no answer, and no listing could tell whether it took place", false});
  }
  forget(entry.id);
}

Task<> Collector::collect_all(std::size_t workers) {
  // An earlier round may have freed an address that is now in use again.
  adoptions_.clear();
  unchecked_.clear();
  co_await check_unreadable();
  // What lies unseen under a parent of ours has to be found while the parent is there.
  const auto is_nested_search = [&](const LedgerEntry& entry) {
    return !entry.located && find(entry.parent) != nullptr && !entry.key_pointers.empty();
  };
  for (const std::string& id : latest_first(is_nested_search)) {
    if (const LedgerEntry* entry = find(id)) co_await search(*entry);
  }
  co_await remove_located(workers);
  for (const std::string& id : latest_first(std::not_fn(&LedgerEntry::located))) {
    if (const LedgerEntry* entry = find(id)) co_await finish_search(*entry, workers);
  }
}

std::size_t Collector::abandoned(const std::string& operation) const {
  return count_in(abandoned_, operation) + count_in(inherited_.abandoned, operation);
}

bool Collector::is_failing(const std::string& operation) const {
  const auto found = failures_in_a_row_.find(operation);
  return (found != failures_in_a_row_.end() && found->second >= most_failures_in_a_row) ||
         count_in(inherited_.stubborn, operation) >= most_failures_in_a_row;
}

Backlog Collector::backlog() const {
  Backlog backlog{.abandoned = abandoned_};
  for (const auto& [id, failure] : failures_) {
    if (const LedgerEntry* entry = find(id)) ++backlog.stubborn[entry->operation];
  }
  return backlog;
}

std::vector<Leftover> Collector::left_behind() const {
  std::vector<Leftover> all = leftovers_;
  for (const auto& [id, entry] : entries_) {
    const auto failure = failures_.find(id);
    if (entry.located) {
      all.push_back({entry.operation, address_of(entry),
                     failure != failures_.end() ? failure->second : "the API could not be reached", true,
                     true});
    } else if (!entry.answered) {
      all.push_back({entry.operation, "", "its creation got no answer", false, true});
    }
  }
  return all;
}

}  // namespace unrest
