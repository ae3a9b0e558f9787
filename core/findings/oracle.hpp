#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace unrest {

// Evidence moves an oracle between the first two. The others are a person's verdict, which mining never
// changes.
enum class OracleState { candidate, trusted, confirmed, rejected };

constexpr std::array<std::string_view, 4> oracle_state_names = {"candidate", "trusted", "confirmed",
                                                                "rejected"};

constexpr std::string_view name_of(OracleState state) {
  return oracle_state_names.at(static_cast<std::size_t>(state));
}

constexpr std::optional<OracleState> parse_oracle_state(std::string_view name) {
  for (std::size_t index = 0; index < oracle_state_names.size(); ++index) {
    if (oracle_state_names.at(index) == name) return static_cast<OracleState>(index);
  }
  return std::nullopt;
}

constexpr bool is_verdict(OracleState state) {
  return state == OracleState::confirmed || state == OracleState::rejected;
}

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
