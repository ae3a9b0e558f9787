#include "bots/collector/collector.hpp"

#include <fmt/format.h>

#include "bots/collector/matching.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "specs/schema/schema.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr int most_failures_in_a_row = 5;
constexpr int fruitless_passes = 2;  // a pass that deletes something earns another
constexpr Duration pause_between_passes = 300ms;
constexpr int most_pages_searched = 200;
constexpr std::size_t most_leftovers_listed = 10'000;
constexpr std::size_t most_removed_urls = 200'000;

std::string_view address_in(const Request& request) {
  return cut(request.url, "?").first;
}

std::string failure_of(const Request& request, const Response& response) {
  return response.status != 0 ? fmt::format("{} answered {}", request.method, response.status)
                              : request.method + " failed: " + response.detail;
}

}  // namespace

void Collector::resume(const std::string& base_url) {
  for (const LedgerEntry& entry : store_.ledger(api_)) {
    if (same_origin(entry.base_url, base_url)) entries_.emplace(entry.id, entry);
  }
}

void Collector::record(const LedgerEntry& entry) {
  store_.save_entry(api_, entry);
  entries_.insert_or_assign(entry.id, entry);
}

void Collector::forget(const std::string& id) {
  store_.erase_entry(api_, id);
  failures_.erase(id);
  entries_.erase(id);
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

void Collector::consume(const Exchange& exchange) {
  if (const LedgerEntry* entry = find(exchange.deleted_entry)) settle(LedgerEntry(*entry));
}

// For an entry whose resource is gone.
void Collector::settle(const LedgerEntry& entry) {
  if (removed_urls_.size() < most_removed_urls) removed_urls_.emplace(address_in(entry.removal));
  failures_in_a_row_.erase(entry.operation);
  // What could not be deleted by itself, or was never seen, went with its parent.
  const std::string under = std::string(address_in(entry.removal)) + "/";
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

Task<> Collector::release(std::string id, bool only_children) {
  const auto ids = latest_first([&](const LedgerEntry& entry) {
    return entry.located && ((entry.id == id && !only_children) || descends_from(entry, id));
  });
  for (const std::string& next : ids) co_await remove(next);
}

Task<bool> Collector::still_matches(LedgerEntry entry) {
  // A name that carries the marker, or a parent of ours, is proof enough.
  const LedgerEntry* parent = find(entry.parent);
  const bool under_ours = parent != nullptr && contains(parent->removal.url, entry.marker) &&
                          entry.removal.url.starts_with(address_in(parent->removal));
  if (entry.read_url.empty() || contains(entry.removal.url, entry.marker) || under_ours) co_return true;
  const Request request{"GET", entry.read_url};
  const Response read = co_await courier_.run_errand(request, entry.user, "cleanup");
  if (!read.succeeded() || matches_entry(entry, read)) co_return true;
  give_up({entry.operation, entry.read_url, "it no longer matches what was created, so it was not touched"});
  forget(entry.id);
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
    const bool follows =
        has(std::array{301, 307, 308}, response.status) && same_origin(moved.url, entry.removal.url) &&
        contains(moved.url, entry.marker) &&
        std::ranges::count(address_in(moved), '/') >= std::ranges::count(address_in(entry.removal), '/');
    if (follows) response = co_await courier_.run_errand(moved, entry.user, "cleanup");
    deleted_ += response.succeeded() ? 1 : 0;
    // After any other redirect it has moved, and the search will find it.
    if (response.succeeded() || response.absent() || response.status / 100 == 3) {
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

// Enters in the ledger whatever the entry's listings show with its marker. Says whether they could be read.
Task<bool> Collector::search(LedgerEntry entry) {
  bool readable = false;
  for (std::string url : entry.list_urls) {
    for (int page = 0; page < most_pages_searched && !url.empty(); ++page) {
      const Request request{"GET", url};
      const Response listing = co_await courier_.run_errand(request, entry.user, "cleanup");
      if (!listing.succeeded()) break;
      readable = true;
      for (Request& removal : marked_in_listing(entry, listing)) {
        const auto is_same = [&](const auto& other) {
          return address_in(other.second.removal) == address_in(removal);
        };
        if (removed_urls_.contains(std::string(address_in(removal))) ||
            std::ranges::any_of(entries_, is_same))
          continue;
        LedgerEntry found = entry;
        found.id += " " + removal.url;
        found.located = true;
        found.removal = std::move(removal);
        record(found);
      }
      const std::string next = next_page(url, listing);
      url = next == url ? "" : next;
    }
  }
  co_return readable;
}

Task<> Collector::collect_all(std::size_t workers) {
  // What lies unseen under a parent of ours has to be found while the parent is there.
  for (const std::string& id : latest_first([&](const LedgerEntry& entry) {
         return !entry.located && find(entry.parent) != nullptr && !entry.key_pointers.empty();
       })) {
    if (const LedgerEntry* entry = find(id)) co_await search(*entry);
  }
  co_await remove_located(workers);
  for (const std::string& id : latest_first([](const LedgerEntry& entry) { return !entry.located; })) {
    if (find(id) == nullptr) continue;
    const LedgerEntry entry = *find(id);
    bool searched = false;
    // Deleting one page's worth may bring more into view.
    for (std::size_t gone = unlimited;
         gone != deleted_ && !entry.key_pointers.empty() && !entry.list_urls.empty();) {
      gone = deleted_;
      const std::size_t known = live();
      const bool readable = co_await search(entry);
      searched = searched || readable;
      if (live() > known) co_await remove_located(workers);
    }
    if (courier_.outage()) co_return;
    if (find(id) != nullptr && !entry.answered && (!searched || entry.marked_fields.empty())) {
      give_up({entry.operation, "",
               "its creation got no answer, and no listing could tell whether it took place", false});
    }
    forget(id);
  }
}

std::size_t Collector::live() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(entries_, [](const auto& entry) { return entry.second.located; }));
}

std::size_t Collector::abandoned(const std::string& operation) const {
  const auto found = abandoned_.find(operation);
  return found == abandoned_.end() ? 0 : found->second;
}

bool Collector::is_failing(const std::string& operation) const {
  const auto found = failures_in_a_row_.find(operation);
  return found != failures_in_a_row_.end() && found->second >= most_failures_in_a_row;
}

std::vector<Leftover> Collector::left_behind() const {
  std::vector<Leftover> all = leftovers_;
  for (const auto& [id, entry] : entries_) {
    const auto failure = failures_.find(id);
    if (entry.located) {
      all.push_back({entry.operation, std::string(address_in(entry.removal)),
                     failure != failures_.end() ? failure->second : "the API could not be reached", true,
                     true});
    } else if (!entry.answered) {
      all.push_back({entry.operation, "", "its creation got no answer", false, true});
    }
  }
  return all;
}

}  // namespace unrest
