#pragma once

#include "bots/tester/explorer.hpp"
#include "oracle/checks/lifecycle.hpp"
#include "oracle/relations/relation_book.hpp"

namespace unrest {

// One resource's life: created, read, changed and acted on, then deleted, with each step checked against
// the next read. No other worker touches the resource meanwhile.
class Flow {
 public:
  Flow(Session& session, Bookkeeper& bookkeeper, Explorer& explorer, RelationBook& relations, Effort& effort)
      : session_(session),
        bookkeeper_(bookkeeper),
        explorer_(explorer),
        relations_(relations),
        effort_(effort) {}

  // `wanted` is the operation whose turn it is, which the flow dwells on.
  Task<> run(const Operation* creator, const Operation* wanted);

 private:
  using Judge = std::optional<Failure> (*)(const Change&);
  using Observer = std::vector<RelationTrial> (*)(const Change&);

  Task<Outcome> create(const Operation* creator);
  Task<> duplicate(Case creation, Outcome first);
  Task<bool> read_created(const Operation* creator);
  Task<> act(const Operation* wanted);
  Task<> walk(std::vector<const Operation*> options);
  // With a `density` of optional fields it is valid; without, it has any, and may be broken on purpose.
  Task<> update(const Operation* operation, std::optional<double> density = {});
  Task<> remove();
  Task<> look();
  // Reads the resource again, and judges what the write did to it.
  Task<> read_after(Case write, Outcome written, Judge judge);
  bool is_unreplaced(const Json& before, const Outcome& deletion, bool second_look) const;
  Task<> wait_for_second_look();
  // Holds the last read against the write that came before it. A breach must show in a second read too.
  Task<> relate(Outcome written, Json before, Observer observe);
  bool goes_on() const { return thing_->exists() && !session_.exhausted(); }
  bool is_undisturbed() const { return calm_ && calm_ == session_.calm_around(*thing_); }

  Session& session_;
  Bookkeeper& bookkeeper_;
  Explorer& explorer_;
  RelationBook& relations_;
  Effort& effort_;
  ThingPtr thing_;
  const Operation* reader_ = nullptr;
  std::optional<std::uint64_t> calm_;
  std::optional<std::uint64_t> lull_;
  Json state_;  // as it was last read; null once something may have changed it
};

}  // namespace unrest
