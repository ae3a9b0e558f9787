#pragma once

#include <map>
#include <set>

#include "bots/tester/session.hpp"

namespace unrest {

// Sends the tester's requests, and keeps track of what they create: each creation is in the ledger before
// it leaves, and afterwards is found, proved ours, and in time handed to the collector.
class Creations {
 public:
  Creations(Session& session, Collector& collector) : session_(session), collector_(collector) {}

  // As Session::perform. With `reserve`, what it creates is the caller's alone.
  Task<Outcome> send(Case sent, Handling handling = {}, bool reserve = false);
  // False when the cap on live resources is reached, or what the operation creates cannot be deleted.
  bool may_create(const Operation& operation) const;

 private:
  Task<Outcome> create(Case sent, Handling handling, bool reserve);
  Task<Outcome> change(Case sent, Handling handling);
  Task<Outcome> remove(Case sent, Handling handling);
  LedgerEntry open_entry(const Case& sent);
  void close_entry(LedgerEntry entry, const Case& sent, const Outcome& outcome,
                   const std::vector<ThingPtr>& addresses);
  Task<std::vector<ThingPtr>> locate(Case sent, Outcome outcome);
  // Whether the thing is what the creation made; nothing if reading it cannot tell.
  Task<std::optional<bool>> confirm(ThingPtr thing, Case sent, bool accuse);
  Task<> retire_surplus(const Kind* kind);

  struct Route {
    std::vector<std::string> key_pointers;  // once a read has proved them
    bool proved = false;
    int misses = 0;
  };

  Session& session_;
  Collector& collector_;
  std::map<std::pair<std::size_t, std::size_t>, Route> routes_;  // by operation and kind
  std::map<std::string, std::string> searches_;     // the ledger's standing search of each listing
  std::map<std::size_t, std::size_t> unaccounted_;  // by operation: creations that we could not find
  std::size_t unsettled_ = 0;                       // creations in flight
  std::uint64_t serial_ = 0;
};

}  // namespace unrest
