#pragma once

#include "bots/tester/comparer.hpp"
#include "bots/tester/probes.hpp"

namespace unrest {

// Tests one API within a budget: breadth first, until each operation has had its chance of a 2xx, and then
// wherever requests are finding the most.
class Tester {
 public:
  Tester(TesterSettings settings, const ResourceModel& model, WritePolicy& policy, Courier& courier,
         Collector& collector)
      : session_(std::move(settings), model, policy, courier),
        bookkeeper_(session_, collector),
        explorer_(session_, bookkeeper_),
        probes_(session_, bookkeeper_, explorer_),
        relations_(session_.settings.relations),
        comparer_(session_, relations_) {}

  Task<> run();
  // Logs out, where the API has an operation for it. For after the cleaning up.
  Task<> take_leave();
  const Learning& learning() const { return session_.learning; }

  // Whether at least half of the operations have only ever asked for other credentials.
  bool is_turned_away();
  // If most of what worked has come to be turned away: the last writes that worked, one of which may be why.
  std::optional<std::vector<std::string>> writes_before_lockout();
  const RelationBook& relations() const { return relations_; }
  // For sending the steps of a fault again.
  Crew crew() { return {session_, bookkeeper_, explorer_}; }

 private:
  using Queue = std::vector<const Operation*>;

  Task<> survey();
  Queue lists_not_found();
  Task<> close_open_cases();
  Task<> visit_all(Queue queue, int round);
  Task<> visit_each(Queue* queue, int round);
  Task<> play(Bandit* bandit);
  Task<> take_turn(const Operation* operation, const Strategy* strategy, Effort* effort);
  bool uses(std::string_view strategy) const;
  bool goes_on(const Bandit& bandit) const;
  bool has_stalled(const Bandit& bandit) const;

  Session session_;
  Bookkeeper bookkeeper_;
  Explorer explorer_;
  Probes probes_;
  RelationBook relations_;
  Comparer comparer_;
  std::uint64_t idle_turns_ = 0;  // in a row
};

}  // namespace unrest
