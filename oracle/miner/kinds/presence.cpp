// Members that the document leaves optional, but that an object always has, or always has in one state.

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

constexpr std::size_t max_states = 16;
constexpr std::size_t max_state_length = 40;
// A member that more objects than this have is in all those of one state by chance.
constexpr double max_share_of_a_conditional_member = 0.9;

// The members that every object of some group has had.
struct Company {
  void see(const Field& object, std::uint64_t thing) {
    if (things.count() == 0) {
      for (const auto& [name, member] : object.members) members.push_back(member);
    }
    std::erase_if(members, [](const Field* member) { return member->cell.json == nullptr; });
    things.add(thing);
    ++rows;
  }

  Hypothesis::Fields members;
  Distinct things;
  std::uint64_t rows = 0;
};

// How many of the members in and under a field have been seen, and how many of those not always.
struct Attendance {
  void count(const Field& field) {
    if (field.elements != nullptr) count(*field.elements->element);
    for (const auto& [name, member] : field.members) {
      ++members;
      irregular += member->occurrences < field.occurrences ? 1 : 0;
      count(*member);
    }
  }

  std::size_t members = 0;
  std::size_t irregular = 0;
};

// A server that often leaves out what it lacks will come to leave out the rest.
bool is_in_sparse_answer(const Field& field) {
  constexpr std::size_t members_per_irregular_one = 3;
  if (field.container() != nullptr) return is_in_sparse_answer(*field.container());
  Attendance attendance;
  attendance.count(field);
  return attendance.irregular * members_per_irregular_one > attendance.members;
}

class Presence : public Hypothesis {
 public:
  explicit Presence(const Field* object) : Hypothesis({object}) {}

  Claims conclude(const Setting& setting) const override {
    Claims claims;
    claim_always(setting, claims);
    for (const State& state : states_) claim_in_state(setting, state, claims);
    return claims;
  }

 private:
  struct State {
    const Field* field;
    std::uint64_t hash;
    Json value;
    Company company;
  };

  static bool is_servers_to_give(const Setting& setting, const Field& member) {
    return member.is_steady() && !member.is(role::local) && setting.input_like(member) == nullptr &&
           !setting.provenance.is_writable(member);
  }

  void claim_always(const Setting& setting, Claims& claims) const {
    const Field& object = subject();
    std::vector<std::string> terms;
    for (const Field* member : all_.members) {
      const bool may_be_null = member->shape.types != type::any && (member->shape.types & type::null) != 0;
      if (!may_be_null && !object.shape.requires_property(member->name) &&
          is_servers_to_give(setting, *member))
        terms.push_back("has(" + member->expression + ")");
    }
    if (terms.empty() || is_in_sparse_answer(object)) return;
    // Each member that went missing just once is a sign that another will.
    const auto missed_once = std::ranges::count_if(object.members, [&](const auto& member) {
      return member.second->occurrences + 1 == object.occurrences;
    });
    claims.push_back({object.expression + " == null || " + join(terms, " && "), odds::weak,
                      all_.things.count(), static_cast<double>(missed_once)});
  }

  void claim_in_state(const Setting& setting, const State& state, Claims& claims) const {
    if (!state.field->is_steady() || !setting.provenance.is_portable(plain_text(state.value))) return;
    for (const Field* member : state.company.members) {
      const double share =
          static_cast<double>(member->occurrences) / static_cast<double>(subject().occurrences);
      const bool related = state.value.is_string() || share_a_subject(state.field->words, member->words);
      if (member == state.field || share > max_share_of_a_conditional_member || !related ||
          !is_servers_to_give(setting, *member))
        continue;
      const bool is_lifecycle = has(state.field->words, "status") || has(state.field->words, "state");
      // "shipped" speaks for "shipped_at".
      const bool by_name = !state.value.is_string() || has(member->words, lower(string_of(state.value)));
      // So does never being there in another state.
      const bool exclusive = is_lifecycle && member->occurrences == state.company.rows;
      claims.push_back({fmt::format("{} != {} || has({})", state.field->expression, json_text(state.value),
                                    member->expression),
                        by_name || exclusive ? odds::strong
                        : is_lifecycle       ? odds::good
                                             : odds::fair,
                        state.company.things.count()});
    }
  }

  Outcome test(const Row& row) override {
    const Field& object = subject();
    const std::uint64_t thing = row.entity_of(object);
    if (all_.things.count() == 0 || known_members_ != object.members.size()) find_switches();
    all_.see(object, thing);
    for (const Field* field : switches_) {
      const Cell& cell = field->cell;
      if (cell.json == nullptr || *cell.json == false || cell.text.size() > max_state_length ||
          cell.json->is_structured())
        continue;
      auto state = std::ranges::find_if(
          states_, [&](const State& one) { return one.field == field && one.hash == cell.hash; });
      if (state == states_.end() && states_.size() < max_states)
        state = states_.insert(state, {field, cell.hash, *cell.json});
      if (state != states_.end()) state->company.see(object, thing);
    }
    return witnessed(thing);
  }

  // The members that say what state the object is in. Each is known from the row in which it first appears.
  void find_switches() {
    known_members_ = subject().members.size();
    for (const auto& [name, member] : subject().members) {
      const bool is_word = member->is_string() && (member->is(role::choice) || member->shape.choices);
      if ((is_word || member->reading == Reading::flag) && member->occurrences == 1 &&
          member->cell.json != nullptr && !member->lies_in(role::secret))
        add_once(switches_, member);
    }
  }

  Company all_;
  Fields switches_;
  std::size_t known_members_ = 0;
  std::vector<State> states_;
};

}  // namespace

void propose_presence(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (field->reading == Reading::object) meeting.propose<Presence>(field);
  }
}

}  // namespace unrest::mining
