#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "bots/courier.hpp"
#include "store/store.hpp"

namespace unrest {

// Something of ours that is, or may be, still on the API.
struct Leftover {
  std::string operation;  // that created it
  std::string url;        // empty when it is not known
  std::string reason;
  bool certain = true;
  bool retriable = false;  // it is still in the ledger
};

// What earlier rounds of a monitor could not delete, by the operation that created it.
struct Backlog {
  std::map<std::string, std::uint64_t> abandoned;  // for good
  std::map<std::string, std::uint64_t> stubborn;   // so far
};

// Keeps the ledger, and deletes what it holds.
class Collector final : public ExchangeConsumer {
 public:
  // `supplied` are the secrets among the user's values, which entries hold and the store must not.
  Collector(Store& store, std::string api, Courier& courier, const Secrets& supplied)
      : store_(store), api_(std::move(api)), courier_(courier), supplied_(supplied) {}

  // Takes on those of the store's entries that earlier runs made on that server.
  void resume(const std::string& base_url, const std::vector<LedgerEntry>& entries);
  // So that what one round was stopped from piling up, many rounds do not pile up either.
  void inherit(Backlog backlog) { inherited_ = std::move(backlog); }
  Backlog backlog() const;  // its own alone
  // Whether the store's ledger has an entry with that marker.
  bool is_marker_taken(const std::string& marker) const;
  // Once this returns, the entry outlives a kill.
  void record(const LedgerEntry& entry);
  void forget(const std::string& id);
  void give_up(Leftover leftover);
  const LedgerEntry* find(const std::string& id) const;
  std::vector<std::string> entry_ids() const;
  void consume(const Exchange& exchange) override;

  // For someone else's resource that has come to carry our marker.
  void spare(std::string url) { spared_.insert(std::move(url)); }

  enum class Tenure { kept, unknown, lost };
  // Reads the entry's resource, or the nearest above it that can be read. Once one address is found to hold
  // another's, no entry is trusted unread.
  Task<Tenure> check_tenure(std::string id);

  // Deletes the resource of an entry, after those under it.
  Task<> release(std::string id);
  Task<> release_children(std::string id);
  // Deletes everything, and searches the listings for what was created unseen or has moved.
  Task<> collect_all(std::size_t workers);

  // The resources that are to be deleted, and those of one operation that never can be.
  std::size_t live() const { return live_; }
  std::size_t abandoned(const std::string& operation) const;
  // Whether deleting what the operation creates keeps failing, so that it should create no more.
  bool is_failing(const std::string& operation) const;
  std::size_t deleted() const { return deleted_; }
  std::vector<Leftover> left_behind() const;

 private:
  std::vector<std::string> latest_first(const std::function<bool(const LedgerEntry&)>& chosen) const;
  void hold(LedgerEntry entry);
  bool descends_from(const LedgerEntry& entry, const std::string& ancestor) const;
  Task<> remove_each(std::vector<std::string>* queue);
  Task<> remove(std::string id);
  void disown(const LedgerEntry& entry, std::string url);
  Task<> check_unreadable();
  Task<bool> still_matches(LedgerEntry entry);
  void settle(const LedgerEntry& entry);
  Task<> remove_located(std::size_t workers);
  void adopt(const LedgerEntry& found);
  Task<int> search(LedgerEntry entry);
  Task<> finish_search(LedgerEntry entry, std::size_t workers);

  Store& store_;
  std::string api_;
  Courier& courier_;
  const Secrets& supplied_;
  std::map<std::string, LedgerEntry> entries_;
  std::map<std::string, std::string> failures_;   // by entry: why its last deletion failed
  std::map<std::string, int> failures_in_a_row_;  // by operation
  std::set<std::string> removing_;
  std::set<std::string> unproved_;   // entries that this process did not see created, or no longer trusts
  std::set<std::string> unchecked_;  // those of them whose listing, their only proof, failed
  std::set<std::string> spared_;
  Backlog inherited_;
  std::map<std::string, int> adoptions_;  // by URL
  std::vector<Leftover> leftovers_;
  std::map<std::string, std::uint64_t> abandoned_;
  std::size_t live_ = 0;  // the located among the entries
  std::size_t deleted_ = 0;
};

}  // namespace unrest
