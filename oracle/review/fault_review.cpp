#include "oracle/review/fault_review.hpp"

#include "core/random.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/review/belief.hpp"

namespace unrest::review {
namespace {

// Pairs grow with the square, so only the faults seen last are compared.
constexpr std::size_t most_faults_paired = 200;
constexpr double strangers_leaning = -3;
constexpr double least_likelihood_asked = 0.35;
constexpr double similar_wording = 0.6;

// What is compared of a fault.
struct Portrait {
  explicit Portrait(const Fault& given) : fault(&given) {
    for (const std::string& word : words_of(given.message)) {
      if (std::ranges::none_of(word, is_digit)) words.push_back(stable_hash(word));
    }
    std::ranges::sort(words);
    words.erase(std::ranges::unique(words).begin(), words.end());
    if (!given.operations.empty()) resource = cut(cut(given.operations.front(), "/").second, "/{").first;
  }

  const Fault* fault;
  std::vector<std::uint64_t> words;  // of its message
  std::string_view resource;
};

double share_in_common(const std::vector<std::uint64_t>& left, const std::vector<std::uint64_t>& right) {
  const auto common = std::ranges::count_if(
      left, [&](std::uint64_t word) { return std::ranges::binary_search(right, word); });
  const auto all = static_cast<double>(left.size() + right.size()) - static_cast<double>(common);
  return all == 0 ? 0 : static_cast<double>(common) / all;
}

struct Resemblance {
  std::string_view words;
  double leaning;
  bool (*holds)(const Portrait&, const Portrait&);
};

constexpr Resemblance resemblances[] = {
    {"the same trigger", 2.5,
     [](const Portrait& a, const Portrait& b) {
       return !a.fault->trigger.empty() && a.fault->trigger == b.fault->trigger;
     }},
    {"similar messages", 2.2,
     [](const Portrait& a, const Portrait& b) {
       return share_in_common(a.words, b.words) >= similar_wording;
     }},
    {"an operation in common", 1.2,
     [](const Portrait& a, const Portrait& b) {
       return std::ranges::find_first_of(a.fault->operations, b.fault->operations) !=
              a.fault->operations.end();
     }},
    {"the same resource", 0.6, [](const Portrait& a, const Portrait& b) { return a.resource == b.resource; }},
    {"the same check", 0.6,
     [](const Portrait& a, const Portrait& b) { return a.fault->check == b.fault->check; }},
};

Matter compare_faults(const Portrait& first, const Portrait& second) {
  const auto [one, other] = std::minmax(first.fault->check, second.fault->check);
  const std::uint64_t checks = stable_hash(other, stable_hash(" ", stable_hash(one)));
  Matter matter{{{checks, 0.5}}, strangers_leaning};
  for (const Resemblance& resemblance : resemblances) {
    if (!resemblance.holds(first, second)) continue;
    matter.leaning += resemblance.leaning;
    matter.traits.push_back({stable_hash(resemblance.words), 0.2});
    matter.traits.push_back({stable_hash(resemblance.words, checks), 0.5});
  }
  return matter;
}

Belief belief_from(const std::vector<Fault>& faults, const std::vector<Pairing>& pairings) {
  std::map<std::string_view, const Fault*> by_id;
  for (const Fault& fault : faults) by_id[fault.id] = &fault;
  Belief belief;
  for (const auto& [first, second, same] : pairings) {
    if (by_id.contains(first) && by_id.contains(second))
      belief.learn(compare_faults(Portrait(*by_id[first]), Portrait(*by_id[second])), same);
  }
  return belief;
}

// One open fault of each group, by id.
std::vector<Portrait> portraits_of(const std::vector<Fault>& faults, const FaultGroups& groups) {
  std::vector<const Fault*> open;
  std::set<std::string> seen;
  for (const Fault& fault : faults) {
    if (!fault.fixed && seen.insert(groups.group_of(fault.id)).second) open.push_back(&fault);
  }
  std::ranges::stable_sort(open, std::greater(), &Fault::last_seen);
  open.resize(std::min(open.size(), most_faults_paired));
  std::ranges::sort(open, {}, &Fault::id);
  std::vector<Portrait> portraits;
  portraits.reserve(open.size());
  for (const Fault* fault : open) portraits.emplace_back(*fault);
  return portraits;
}

struct PairProspect {
  const Portrait* first;
  const Portrait* second;
  Matter matter;
};

PairQuestion as_question(const PairProspect& pair, const Belief& belief) {
  PairQuestion question{pair.first->fault, pair.second->fault, {}, belief.likelihood(pair.matter)};
  for (const Resemblance& resemblance : resemblances) {
    if (resemblance.holds(*pair.first, *pair.second)) question.likenesses.emplace_back(resemblance.words);
  }
  return question;
}

}  // namespace

FaultGroups::FaultGroups(const std::vector<Pairing>& pairings) {
  for (const auto& [first, second, same] : pairings) {
    if (!same) continue;
    const std::string one = groups_.try_emplace(first, first).first->second;
    const std::string other = groups_.try_emplace(second, second).first->second;
    const auto [kept, merged] = std::minmax(one, other);
    for (auto& [id, group] : groups_) {
      if (group == merged) group = kept;
    }
  }
}

std::string FaultGroups::group_of(const std::string& id) const {
  const auto found = groups_.find(id);
  return found == groups_.end() ? id : found->second;
}

std::vector<std::string> FaultGroups::others_with(const std::string& id) const {
  const std::string own = group_of(id);
  std::vector<std::string> others;
  for (const auto& [other, group] : groups_) {
    if (group == own && other != id) others.push_back(other);
  }
  return others;
}

std::vector<PairQuestion> choose_pairs(const std::vector<Fault>& faults, const std::vector<Pairing>& pairings,
                                       const std::set<std::string>& skipped, std::size_t count) {
  const FaultGroups groups(pairings);
  const Belief belief = belief_from(faults, pairings);
  std::set<std::pair<std::string, std::string>> apart;
  for (const auto& [first, second, same] : pairings) {
    if (!same) apart.emplace(std::minmax(groups.group_of(first), groups.group_of(second)));
  }

  const std::vector<Portrait> portraits = portraits_of(faults, groups);
  std::vector<PairProspect> pairs;
  for (auto first = portraits.begin(); first != portraits.end(); ++first) {
    for (auto second = first + 1; second != portraits.end(); ++second) {
      Matter matter = compare_faults(*first, *second);
      const Fault* one = first->fault;
      const Fault* other = second->fault;
      if (belief.likelihood(matter) >= least_likelihood_asked &&
          !apart.contains(std::minmax(groups.group_of(one->id), groups.group_of(other->id))) &&
          !skipped.contains(PairQuestion{one, other}.id()))
        pairs.push_back({&*first, &*second, std::move(matter)});
    }
  }

  std::vector<PairQuestion> questions;
  while (questions.size() < count && !pairs.empty()) {
    std::vector<const Matter*> matters;
    matters.reserve(pairs.size());
    for (const PairProspect& pair : pairs) matters.push_back(&pair.matter);
    const PairProspect best = pairs[belief.choose(matters, 1).front()];
    questions.push_back(as_question(best, belief));
    const auto is_asked = [&](const Portrait* one) { return one == best.first || one == best.second; };
    std::erase_if(pairs,
                  [&](const PairProspect& pair) { return is_asked(pair.first) || is_asked(pair.second); });
  }
  return questions;
}

}  // namespace unrest::review
