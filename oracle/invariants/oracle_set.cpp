#include "oracle/invariants/oracle_set.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "oracle/relations/relation.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

// Appends those of `more` that are new, and lets `reconcile` change the others.
std::vector<Oracle> united(std::vector<Oracle> all, const std::vector<Oracle>& more,
                           void (*reconcile)(Oracle& kept, const Oracle& other)) {
  std::map<OracleKey, std::size_t> places;
  for (std::size_t index = 0; index < all.size(); ++index) places.emplace(key_of(all[index]), index);
  for (const Oracle& oracle : more) {
    const auto [place, is_new] = places.emplace(key_of(oracle), all.size());
    if (is_new) {
      all.push_back(oracle);
    } else {
      reconcile(all[place->second], oracle);
    }
  }
  return all;
}

// The same claim, though perhaps with other excuses before it, such as one more stand-in for null.
bool restates(const Oracle& mined, const Oracle& known) {
  const auto claim = [](std::string_view expression) {
    const std::size_t last_excuse = expression.rfind(" || ");
    return last_excuse == std::string_view::npos ? expression : expression.substr(last_excuse + 4);
  };
  return mined.operation == known.operation && mined.status == known.status && mined.kind == known.kind &&
         (mined.expression.ends_with(claim(known.expression)) ||
          known.expression.ends_with(claim(mined.expression)));
}

}  // namespace

OracleKey key_of(const Oracle& oracle) {
  return {oracle.operation, oracle.status, oracle.expression};
}

std::string status_text(const Oracle& oracle) {
  return oracle.status == 0 ? "2xx" : std::to_string(oracle.status);
}

bool is_enforced(const Oracle& oracle) {
  return oracle.state == OracleState::confirmed || oracle.state == OracleState::trusted;
}

bool is_enforced_on_one_answer(const Oracle& oracle) {
  return is_enforced(oracle) && !is_relation_expression(oracle.expression);
}

bool is_hand_written(const Oracle& oracle) {
  return oracle.kind.empty() && oracle.state == OracleState::confirmed;
}

Failure failure_of(const Oracle& oracle, std::string message) {
  return {std::string(is_relation_expression(oracle.expression) ? relation_kind : "invariant"),
          oracle.state == OracleState::confirmed ? Severity::error : Severity::warning,
          fmt::format("{} {} {}", oracle.operation, status_text(oracle), oracle.expression),
          std::move(message),
          {oracle.operation}};
}

std::string oracle_id(const Oracle& oracle) {
  return fault_id(failure_of(oracle, ""));
}

Json oracle_as_json(const Oracle& oracle) {
  return {{"id", oracle_id(oracle)},
          {"operation", oracle.operation},
          {"status", oracle.status == 0 ? Json() : Json(oracle.status)},
          {"expression", oracle.expression},
          {"state", name_of(oracle.state)},
          {"kind", oracle.kind},
          {"support", oracle.support},
          {"challenges", oracle.challenges}};
}

std::vector<Oracle> merge_mined(const std::vector<Oracle>& known, const std::vector<Oracle>& mined) {
  std::set<OracleKey> found;
  std::set<std::pair<std::string, int>> mined_again;
  for (const Oracle& oracle : mined) {
    found.insert(key_of(oracle));
    mined_again.emplace(oracle.operation, oracle.status);
  }
  std::vector<Oracle> lasting = known;
  std::erase_if(lasting, [&](const Oracle& oracle) {
    return oracle.state == OracleState::candidate && !oracle.kind.empty() &&
           mined_again.contains({oracle.operation, oracle.status}) && !found.contains(key_of(oracle));
  });
  std::vector<Oracle> welcome = mined;
  for (const Oracle& oracle : known) {
    if (oracle.state == OracleState::rejected)
      std::erase_if(welcome, [&](const Oracle& other) { return restates(other, oracle); });
  }
  return united(std::move(lasting), welcome, [](Oracle& kept, const Oracle& other) {
    if (is_verdict(kept.state)) return;
    kept.state = std::max(kept.state, other.state);
    // The same traffic may have been mined twice, so counts do not add up.
    kept.support = std::max(kept.support, other.support);
    kept.challenges = std::max(kept.challenges, other.challenges);
  });
}

std::vector<Oracle> overlay_oracles(const std::vector<Oracle>& first, const std::vector<Oracle>& second) {
  return united(first, second, [](Oracle& kept, const Oracle& other) {
    if (!is_verdict(kept.state) && is_verdict(other.state)) kept.state = other.state;
  });
}

}  // namespace unrest
