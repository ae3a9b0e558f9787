#include "generator/learning/rules/wording.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "generator/values/numbers.hpp"
#include "specs/dependencies/reader.hpp"

namespace unrest {
namespace {

// From so many inputs that one excludes, a list reads better than as many pairs.
constexpr std::size_t least_for_list = 3;

using Terms = std::vector<Circumstance>;  // none negated

Terms terms_of(const Taboo& taboo, bool negated) {
  Terms terms;
  for (const Circumstance& part : taboo.circumstances) {
    if (part.negated == negated) terms.push_back({part.variable, part.choice});
  }
  return terms;
}

// A rule compares a list of one item to that item.
const Json& literal_of(const Circumstance& part, const InputSpace& space) {
  const Json& choice = space[part.variable].choices[static_cast<std::size_t>(part.choice)];
  return choice.is_array() && choice.size() == 1 ? choice.front() : choice;
}

class RuleWriter {
 public:
  RuleWriter(const InputSpace& space, const Operation& operation) : space_(space), operation_(operation) {}

  std::vector<std::string> write(std::vector<Taboo> taboos) {
    std::ranges::stable_sort(taboos, {}, &Taboo::circumstances);
    std::erase_if(taboos, [&](const Taboo& taboo) { return take_pair(taboo); });
    for (const Taboo& taboo : taboos) write_other(taboo);
    write_all_or_none();
    write_exclusions();
    for (const auto& [term, needed] : needs_) demands_[text(term)].push_back(text(needed));
    for (const auto& [condition, demands] : demands_) write_demands(condition, demands);
    return std::move(rules_);
  }

  std::string breach(const Taboo& taboo) const {
    std::vector<std::string> parts = texts(taboo.circumstances);
    if (taboo.excess) parts.push_back(comparison(*taboo.excess, true));
    return join(parts, " AND ");
  }

 private:
  using Pair = std::pair<Circumstance, Circumstance>;

  std::string name(std::size_t index) const { return idl_name(operation_, space_[index].pointer); }

  std::string text(const Circumstance& part) const {
    std::string term = (part.negated ? "NOT " : "") + name(part.variable);
    if (part.choice < 0) return term;
    return term + "==" + idl_literal(literal_of(part, space_));
  }

  std::vector<std::string> texts(const std::vector<Circumstance>& parts) const {
    std::vector<std::string> all;
    all.reserve(parts.size());
    for (const Circumstance& part : parts) all.push_back(text(part));
    return all;
  }

  std::string bound_of(const Excess& excess) const {
    const Variable& first = space_[excess.measure.first];
    const double bound = excess.direction * excess.bound;
    if (!first.is_time()) return idl_literal(json_number(bound));
    // In arithmetic, times count as days.
    return idl_literal(excess.measure.sign == 0 ? space_.value_of(excess.measure.first, bound).value_or(0)
                                                : json_number(bound / first.per_day()));
  }

  // That the excess holds, or that it does not.
  std::string comparison(Excess excess, bool exceeded) const {
    Measure& measure = excess.measure;
    // "end - start <= 30" reads better than "start - end >= -30".
    if (measure.sign < 0 && excess.direction * excess.bound < 0) {
      std::swap(measure.first, measure.second);
      excess.direction = -excess.direction;
    }
    const bool greater = (excess.direction > 0) == exceeded;
    const char* or_equal = excess.inclusive == exceeded ? "=" : "";
    if (measure.sign < 0 && excess.bound == 0)
      return fmt::format("{} <{} {}", name(greater ? measure.second : measure.first), or_equal,
                         name(greater ? measure.first : measure.second));
    const std::string second =
        measure.sign == 0 ? "" : (measure.sign > 0 ? " + " : " - ") + name(measure.second);
    return fmt::format("{}{} {}{} {}", name(measure.first), second, greater ? ">" : "<", or_equal,
                       bound_of(excess));
  }

  void write_group(std::string_view group, const Terms& terms) {
    rules_.push_back(fmt::format("{}({});", group, join(texts(terms), ", ")));
  }

  // Pairs are kept until all are known, since several often make one group.
  bool take_pair(const Taboo& taboo) {
    const Terms sent = terms_of(taboo, false);
    if (taboo.excess || taboo.circumstances.size() != 2 || sent.empty()) return false;
    if (sent.size() == 2) exclusions_.emplace(sent[0], sent[1]);
    if (sent.size() == 1) needs_.emplace(sent[0], terms_of(taboo, true)[0]);
    return true;
  }

  bool excludes(const Circumstance& left, const Circumstance& right) const {
    return exclusions_.contains(std::minmax(left, right));
  }
  bool excludes_all(const Circumstance& term, const Terms& others) const {
    return std::ranges::all_of(
        others, [&](const Circumstance& other) { return other == term || excludes(term, other); });
  }
  void drop_exclusions_among(const Terms& terms) {
    std::erase_if(exclusions_,
                  [&](const Pair& pair) { return has(terms, pair.first) && has(terms, pair.second); });
  }

  void write_other(const Taboo& taboo) {
    Terms sent = terms_of(taboo, false);
    const Terms lacking = terms_of(taboo, true);
    if (taboo.circumstances.empty()) return rules_.push_back(comparison(*taboo.excess, false) + ";");
    if (sent.empty() && !taboo.excess) {
      const bool only_one =
          std::ranges::all_of(lacking, [&](const Circumstance& term) { return excludes_all(term, lacking); });
      if (only_one) drop_exclusions_among(lacking);
      return write_group(only_one ? "OnlyOne" : "Or", lacking);
    }
    const std::string demand = lacking.empty() ? text(sent.back().opposite()) : join(texts(lacking), " OR ");
    if (lacking.empty()) sent.pop_back();
    demands_[breach({sent, taboo.excess})].push_back(demand);
  }

  // The term, and all that it needs directly or through others.
  Terms needed_by(const Circumstance& term) const {
    Terms reached = {term};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const auto& [from, to] : needs_) {
        if (from == reached[next]) add_once(reached, to);
      }
    }
    return reached;
  }

  void write_all_or_none() {
    for (const Pair& need : std::set(needs_)) {
      Terms ring = needed_by(need.first);
      std::erase_if(ring, [&](const Circumstance& term) { return !has(needed_by(term), need.first); });
      if (ring.size() < 2) continue;
      std::ranges::sort(ring);
      write_group("AllOrNone", ring);
      std::erase_if(needs_,
                    [&](const Pair& pair) { return has(ring, pair.first) && has(ring, pair.second); });
    }
  }

  void write_exclusions() {
    std::map<Circumstance, Terms> excluded;
    for (const auto& [left, right] : std::set(exclusions_)) {
      if (!excludes(left, right)) continue;
      Terms clique = {left, right};
      for (const auto& [first, second] : exclusions_) {
        if (first == left && !has(clique, second) && excludes_all(second, clique)) clique.push_back(second);
      }
      if (clique.size() == 2) continue;
      write_group("ZeroOrOne", clique);
      drop_exclusions_among(clique);
    }
    for (const auto& [left, right] : exclusions_) {
      excluded[left].push_back(right);
      excluded[right].push_back(left);
    }
    while (!exclusions_.empty()) {
      auto& [term, others] =
          *std::ranges::max_element(excluded, {}, [](const auto& entry) { return entry.second.size(); });
      if (others.size() < least_for_list) break;
      demands_[text(term)].push_back("NOT (" + join(texts(others), " OR ") + ")");
      for (const Circumstance& other : std::exchange(others, {})) {
        exclusions_.erase(std::minmax(term, other));
        std::erase(excluded[other], term);
      }
    }
    for (const auto& [left, right] : exclusions_) write_group("ZeroOrOne", {left, right});
  }

  void write_demands(const std::string& condition, std::vector<std::string> demands) {
    for (std::string& demand : demands) {
      if (demands.size() > 1 && contains(demand, " OR ") && !demand.starts_with("NOT ("))
        demand = "(" + demand + ")";
    }
    rules_.push_back(fmt::format("IF {} THEN {};", condition, join(demands, " AND ")));
  }

  const InputSpace& space_;
  const Operation& operation_;
  std::set<Pair> exclusions_;                                // each in order
  std::set<Pair> needs_;                                     // the first needs the second
  std::map<std::string, std::vector<std::string>> demands_;  // by their condition
  std::vector<std::string> rules_;
};

}  // namespace

bool is_statable(const Taboo& taboo, const InputSpace& space, const Operation& operation) {
  // A bound on a date is most likely "not in the past", which moves. A part of a day has no exact spelling.
  if (const auto& excess = taboo.excess;
      excess && space[excess->measure.first].is_time() &&
      (excess->measure.sign == 0 || std::fmod(excess->bound, space[excess->measure.first].per_day()) != 0))
    return false;
  const auto has_literal = [&](const Circumstance& part) {
    return part.choice < 0 || literal_of(part, space).is_primitive();
  };
  const auto has_name = [&](std::size_t index) { return !idl_name(operation, space[index].pointer).empty(); };
  return std::ranges::all_of(taboo.circumstances, has_literal) &&
         std::ranges::all_of(taboo.variables(), has_name);
}

std::vector<std::string> write_rules(std::vector<Taboo> taboos, const InputSpace& space,
                                     const Operation& operation) {
  return RuleWriter(space, operation).write(std::move(taboos));
}

std::string write_breach(const Taboo& taboo, const InputSpace& space, const Operation& operation) {
  return RuleWriter(space, operation).breach(taboo);
}

}  // namespace unrest
