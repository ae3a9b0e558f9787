#pragma once

#include <map>
#include <optional>
#include <set>

#include "core/findings/fault.hpp"
#include "core/findings/oracle.hpp"
#include "oracle/relations/relation.hpp"

namespace unrest {

// How each relation has fared. One is trusted once it has held in several distinct trials. A breach before
// then only shows that the API does not work that way.
class RelationBook {
 public:
  static constexpr std::size_t trials_for_trust = 3;

  // Takes up those of the oracles that are relations, each in its state.
  explicit RelationBook(const std::vector<Oracle>& known = {});

  // Whether another trial could change anything.
  bool is_open(const std::string& operation, const std::string& expression) const;
  // Whether a breach would be a fault.
  bool is_enforced(const std::string& operation, const RelationTrial& trial) const;

  // For a relation that held. Says whether that was news worth further trials.
  bool support(const std::string& operation, const RelationTrial& trial);
  // For a breach that has been seen twice. It closes the relation for this run.
  std::optional<Failure> convict(const std::string& operation, const RelationTrial& trial);

  // Those that this run's trials alone would trust. Each is given as trusted, whatever its verdict.
  std::vector<Oracle> earned() const;
  std::vector<Note> notes() const;

 private:
  struct Entry {
    Oracle oracle;
    std::set<std::uint64_t> trials;  // the keys of this run's, up to a limit
    bool broken = false;
  };

  const Entry* find(const std::string& operation, const std::string& expression) const;
  Entry* enter(const std::string& operation, const std::string& expression);

  std::map<std::pair<std::string, std::string>, Entry> entries_;
  std::vector<Note> notes_;
};

}  // namespace unrest
