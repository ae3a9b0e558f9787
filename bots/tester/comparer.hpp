#pragma once

#include "bots/tester/list_visit.hpp"

namespace unrest {

// Spends a share of the budget on relations between reads. It works in rounds, between which the other
// workers run, so that no write of ours falls between two reads.
class Comparer {
 public:
  Comparer(Session& session, RelationBook& book);

  bool is_due() const { return !lists_.empty() && session_.sent() >= next_round_; }
  Task<> run_round();

 private:
  struct Rota {
    ListPlan plan;
    std::uint64_t burden = 0;  // rises with each visit, and faster with those that show nothing
    std::uint64_t fruitful_visits = 0;
    int visits_left = 0;  // in this round
    bool busy = false;
  };

  Rota* choose();
  Task<> work();

  Session& session_;
  RelationBook& book_;
  std::vector<Rota> lists_;
  std::uint64_t next_round_;
  std::uint64_t round_end_ = 0;
  std::uint64_t spent_ = 0;
};

}  // namespace unrest
