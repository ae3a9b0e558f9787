#pragma once

#include <map>

#include "bots/tester/bookkeeper.hpp"

namespace unrest {

// What a piece of work cost, and how much that was new it found.
struct Effort {
  std::uint64_t requests = 0;
  double reward = 0;

  void add(const Outcome& outcome) {
    requests += outcome.number > 0 ? 1 : 0;
    reward += outcome.reward;
  }
};

// What a request is to be about, and what is done with it.
struct Aim {
  ThingPtr focus;
  bool reserve = false;     // keep what it creates from other workers
  int depth = 0;            // how many creations are waiting on it
  bool keeps_path = false;  // create nothing to stand in for what the path names
};

// Gets requests accepted: creates what they need, and repairs them from their refusals.
class Explorer {
 public:
  Explorer(Session& session, Bookkeeper& bookkeeper) : session_(session), bookkeeper_(bookkeeper) {}

  // Binds a case, first creating the resources that it lacks. Nothing if it cannot be sent.
  Task<std::optional<Case>> prepare(Case subject, Aim aim, Effort* effort);
  // Tries the plainest ways to a 2xx, and returns the last outcome.
  Task<Outcome> reach(const Operation* operation, Aim aim, int patience, Effort* effort);
  // One creation with every optional input, and every switch on.
  Task<> create_full(const Operation* creator, Effort* effort);
  // One request of the strategy's choosing.
  Task<> try_strategy(const Operation* operation, const Strategy* strategy, Effort* effort);
  // Sends again a request whose failure is in doubt.
  // Returns the status, or 0 if there was none.
  Task<int> retry(Case suspect, Effort* effort);

 private:
  Task<int> retry_elsewhere(Case wasted, Effort* effort);
  Task<bool> list_under(const Kind* kind, ThingPtr parent, Effort* effort);
  Task<bool> provide(const Kind* kind, Aim aim, Effort* effort);
  Case draft_attempt(const Operation& operation, const Aim& aim, std::uint64_t attempt);
  Task<Outcome> repair(Case refused, Outcome refusal, Aim aim, int patience, Effort* effort);

  // Creating a kind that has failed is tried ever more rarely.
  struct Supply {
    std::uint64_t failures = 0;
    std::uint64_t next_try = 0;  // a request number
  };

  Session& session_;
  Bookkeeper& bookkeeper_;
  std::map<std::size_t, Supply> supplies_;         // by kind
  std::map<std::size_t, std::uint64_t> attempts_;  // by operation
};

// Those whom it takes to send a request within --writes.
struct Crew {
  Session& session;
  Bookkeeper& bookkeeper;
  Explorer& explorer;
};

}  // namespace unrest
