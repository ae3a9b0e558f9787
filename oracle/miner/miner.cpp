#include "oracle/miner/miner.hpp"

#include <map>

#include "oracle/miner/remarks.hpp"

namespace unrest {

struct Miner::State {
  mining::Provenance provenance;
  std::map<std::pair<std::string, int>, mining::Study> studies;  // by operation and status
};

Miner::Miner() : state_(std::make_unique<State>()) {}
Miner::Miner(Miner&&) noexcept = default;
Miner& Miner::operator=(Miner&&) noexcept = default;
Miner::~Miner() = default;

void Miner::note_server(std::string_view base_url) {
  state_->provenance.note_server(base_url);
}

void Miner::observe(const Call& call, bool aimed) {
  if (call.operation == nullptr || call.status / 100 != 2) return;
  const auto study =
      state_->studies
          .try_emplace({call.operation->name, call.status}, *call.operation, call.status, state_->provenance)
          .first;
  study->second.observe(call, aimed);
}

std::vector<Oracle> Miner::oracles() const {
  std::vector<Oracle> oracles;
  for (const auto& [key, study] : state_->studies) {
    for (mining::Finding& finding : weigh(study)) {
      if (finding.standing == mining::Standing::nearly) continue;
      oracles.push_back(
          {key.first, key.second, std::move(finding.expression),
           finding.standing == mining::Standing::trusted ? OracleState::trusted : OracleState::candidate,
           std::string(finding.hypothesis->kind), finding.support,
           std::min(finding.support, finding.hypothesis->challenges())});
    }
  }
  return oracles;
}

std::vector<Note> Miner::notes() const {
  std::vector<Note> notes;
  for (const auto& [key, study] : state_->studies) {
    for (Note& note : notes_on(study)) notes.push_back(std::move(note));
  }
  return notes;
}

std::vector<Doubt> Miner::doubts(const Operation& operation) const {
  std::vector<Doubt> doubts;
  const auto& studies = state_->studies;
  for (auto at = studies.lower_bound({operation.name, 0});
       at != studies.end() && at->first.first == operation.name; ++at)
    add_doubts(at->second, doubts);
  return doubts;
}

}  // namespace unrest
