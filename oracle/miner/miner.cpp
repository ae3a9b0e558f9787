#include "oracle/miner/miner.hpp"

#include <map>

#include "core/text/text.hpp"

namespace unrest {

struct Miner::State {
  struct Echo {
    std::uint64_t support = 0;
    bool broken = false;
  };
  std::map<std::tuple<std::string, int, std::string>, Echo> echoes;
};

Miner::Miner() : state_(std::make_unique<State>()) {}
Miner::Miner(Miner&&) noexcept = default;
Miner& Miner::operator=(Miner&&) noexcept = default;
Miner::~Miner() = default;

void Miner::observe(const Call& call, bool /*aimed*/) {
  if (call.operation == nullptr || call.status / 100 != 2) return;
  for (const auto& [name, value] : members_of(call.input)) {
    const Json& answered = member(call.response, name);
    if (value.is_null() || answered.is_null() || !std::ranges::all_of(name, is_letter)) continue;
    State::Echo& echo = state_->echoes[{call.operation->name, call.status, name}];
    ++echo.support;
    echo.broken = echo.broken || !json_equal(value, answered);
  }
}

std::vector<Oracle> Miner::oracles() const {
  constexpr std::uint64_t enough = 20;
  std::vector<Oracle> found;
  for (const auto& [key, echo] : state_->echoes) {
    const auto& [operation, status, name] = key;
    if (echo.broken) continue;
    found.push_back({operation, status, "response." + name + " == input." + name,
                     echo.support >= enough ? OracleState::trusted : OracleState::candidate, "echo",
                     echo.support});
  }
  return found;
}

std::vector<Note> Miner::notes() const {
  return {};
}

}  // namespace unrest
