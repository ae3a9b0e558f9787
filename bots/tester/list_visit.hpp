#pragma once

#include "bots/tester/session.hpp"
#include "oracle/relations/listing.hpp"
#include "oracle/relations/relation_book.hpp"

namespace unrest {

// What can be compared of one list, and how far that has got.
struct ListPlan {
  const Operation* operation = nullptr;
  ListControls controls;
  const Kind* kind = nullptr;         // of its items, if the document has one
  const Operation* reader = nullptr;  // of one item
  std::size_t filter_turn = 0;
  std::size_t sort_turn = 0;
  std::size_t failed_reads = 0;  // of items, in a row
  bool refuses_widest = false;   // it does not take the widest size that its document allows
};

// Reads one list once, and holds its pages, a filter, some sorts and some of its items against that.
class ListVisit {
 public:
  ListVisit(Session& session, RelationBook& book, ListPlan& plan)
      : session_(session), book_(book), plan_(plan) {}

  // Says whether any relation gained by it.
  Task<bool> run();

 private:
  // An item's own read is a listing of one.
  struct Reading {
    Case sent;
    std::uint64_t number = 0;
    Listing listing;
  };
  using Readings = std::vector<std::shared_ptr<const Reading>>;

  // A reading, as the baseline of others.
  struct Footing {
    std::shared_ptr<const Reading> reading;
    Baseline baseline;
  };

  Task<std::optional<Footing>> find_footing();
  std::optional<Footing> footing_on(const std::shared_ptr<const Reading>& reading) const;
  Task<> try_pages(const Footing* footing);
  // Returns the filtered list, if it can be a baseline in its turn.
  Task<std::optional<Footing>> try_filter(const Footing* footing);
  Task<> try_sorts(const Footing* footing);
  Task<> try_items(const Footing* footing);
  std::optional<Case> item_case(const Footing& footing, const Json& item);

  Task<std::shared_ptr<const Reading>> read_with(Case sent, Json parameters);
  Task<std::shared_ptr<const Reading>> read(Case sent);
  std::optional<Listing> listing_of(const Case& sent, const Outcome& outcome) const;
  Task<> settle(std::vector<RelationTrial> trials, Readings evidence, const Baseline* baseline);
  Task<> confirm(RelationTrial breach, Readings evidence, const Baseline* baseline);

  bool is_open(std::string_view form, const Parameter& parameter) const;
  std::string_view noun() const { return plan_.kind != nullptr ? std::string_view(plan_.kind->noun) : ""; }

  Session& session_;
  RelationBook& book_;
  ListPlan& plan_;
  bool fruitful_ = false;
};

}  // namespace unrest
