#pragma once

#include <map>

#include "bots/tester/locator.hpp"
#include "bots/tester/lulls.hpp"

namespace unrest {

// Sends the tester's requests and keeps the ledger true to them: a creation is entered before it leaves,
// a change is followed, and what is no longer needed goes to the collector.
class Bookkeeper {
 public:
  Bookkeeper(Session& session, Collector& collector);

  // As Session::perform. With `reserve`, what it creates is the caller's alone.
  Task<Outcome> send(Case sent, Handling handling = {}, bool reserve = false);
  // False when the cap on live resources is reached, or what the operation creates cannot be deleted.
  bool may_create(const Operation& operation) const;
  // For when a deletion has answered 2xx and done nothing.
  void doubt_deletions(const Operation& creator);
  // Deletes all that the session has created.
  Task<> retire_all();
  Lulls& lulls() { return lulls_; }

 private:
  Task<bool> aims_at_ours(Case write);
  Task<Outcome> create(Case sent, Handling handling, bool reserve);
  Task<Outcome> change(Case sent, Handling handling);
  Task<Outcome> remove(Case sent, Handling handling);
  Task<> retire_surplus(const Kind* kind);

  void give_way_to_twin(const Case& sent, const Response& response);
  LedgerEntry open_entry(const Case& sent);
  void close_entry(LedgerEntry entry, const Case& sent, const Outcome& outcome, const Whereabouts& found);
  void keep_standing_search(const LedgerEntry& entry, bool unclear);
  void name_leftover(const LedgerEntry& entry, const Case& sent, const Outcome& outcome,
                     const Whereabouts& found);
  void follow_move(const ThingPtr& thing, const Json& resource);
  std::string url_of(const ThingPtr& thing);

  Session& session_;
  Collector& collector_;
  Locator locator_;
  Lulls lulls_;
  std::map<std::string, std::string> searches_;     // the ledger's standing search of each listing
  std::map<std::size_t, std::size_t> unaccounted_;  // by operation: creations that we could not find
  std::set<std::size_t> overwriting_;               // creators that have answered with a stranger's resource
  std::size_t unsettled_ = 0;                       // creations in flight
  std::uint64_t serial_ = 0;
  bool has_written_ = false;
};

}  // namespace unrest
