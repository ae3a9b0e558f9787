#pragma once

#include <cstdint>
#include <string>

namespace unrest {

// Evidence moves an oracle between the first two. The others are a person's verdict, which mining never
// changes.
enum class OracleState { candidate, trusted, confirmed, rejected };

// Something that every answer of one operation and status is held to.
struct Oracle {
  std::string operation;
  int status = 0;          // 0 for any 2xx
  std::string expression;  // with the two above, its identity
  OracleState state = OracleState::candidate;
  std::string kind;              // the row of the miner's catalogue; empty for a hand-written one
  std::uint64_t support = 0;     // distinct requests whose answers bore it out
  std::uint64_t challenges = 0;  // those of them that were aimed at breaking it

  bool operator==(const Oracle&) const = default;
};

}  // namespace unrest
