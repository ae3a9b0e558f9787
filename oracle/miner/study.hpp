#pragma once

#include <memory>
#include <unordered_set>
#include <vector>

#include "oracle/invariants/call.hpp"
#include "oracle/miner/model/field_tree.hpp"
#include "oracle/miner/model/hypothesis.hpp"

namespace unrest::mining {

// All that is supposed about the answers of one operation and status. It cuts each call into rows, has the
// catalogue propose hypotheses where fields first meet, and tests those that are left.
class Study {
 public:
  Study(const Operation& operation, int status, Provenance& provenance);

  void observe(const Call& call, bool aimed);

  const Setting& setting() const { return setting_; }
  const FieldTree& tree() const { return tree_; }
  int status() const { return status_; }
  std::uint64_t calls() const { return calls_; }
  std::size_t occasions() const { return occasions_.count(); }
  const std::vector<std::unique_ptr<Hypothesis>>& hypotheses(const Scope& scope) const {
    return scopes_[scope.index]->hypotheses;
  }

 private:
  struct ScopeState {
    std::vector<Field*> bound;    // in the row at hand
    std::vector<Field*> columns;  // in any row of the list at hand
    std::uint64_t layout = 0;     // a hash of which fields are bound, here and around
    std::uint64_t content = 0;    // and one of their values
    std::unordered_set<std::uint64_t> layouts;
    std::uint64_t last_layout = 0;
    std::vector<Meeting::History> history;  // by field
    std::vector<std::unique_ptr<Hypothesis>> hypotheses;
  };

  ScopeState& state_of(const Scope& scope);
  void bind(Field& field, const Json& value);
  void bind_members(Field& object, const Json& value);
  void bind_inputs(const Call& call);
  void bind_headers(const Call& call);
  void count_value(Field& field);
  void finish_row(const Scope& scope, std::uint64_t outer_entity);
  void walk_list(Field& list, std::uint64_t outer_entity);
  void meet(const Scope& scope);
  void propose(const Scope& scope);
  void unbind(const Scope& scope);

  int status_;
  Provenance& provenance_;
  FieldTree tree_;
  Setting setting_;
  std::vector<std::unique_ptr<ScopeState>> scopes_;
  std::size_t hypothesis_count_ = 0;
  std::uint64_t calls_ = 0;
  Distinct occasions_;

  Row row_;
  std::vector<std::uint64_t> asked_;  // the hashes of the call's inputs, sorted
};

}  // namespace unrest::mining
