#include "oracle/miner/trust.hpp"

#include <set>

#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

// The most that the chance of being an accident may be, to be trusted and to be shown at all.
constexpr double trusted_doubt = 0.02;
constexpr double plausible_doubt = 0.2;
// The most witnesses that may be the only one of their sort.
constexpr double max_rarity = 0.025;
// The chance that the next answer breaks any trusted oracle of its operation, though the API is right.
constexpr double false_alarm_budget = 0.02;
// The items of one answer were picked by one request, and so are not independent.
constexpr std::size_t witnesses_per_occasion = 5;
constexpr std::size_t min_occasions = 2;
constexpr std::uint64_t rows_per_rare_exception = 30;
// With fewer values seen, an empty one may be yet to come.
constexpr std::size_t values_to_rule_out_empty = 20;

struct Weighed {
  const Hypothesis* hypothesis;
  const Scope* scope;
  Claim claim;
  double doubt = 1;
  double rarity = 0;
  double risk = 0;
  bool trusted = false;

  bool is_sound() const { return doubt <= trusted_doubt && rarity <= max_rarity; }
};

// A claim is either a law or an accident that fails at some unknown rate, every rate as likely as another.
// An accident survives n witnesses with a chance of 1/(n+1), and then fails the next with one of 1/(n+2). To
// that comes Good and Turing's estimate of something new: the share of witnesses that were one of a kind.
Weighed weigh_claim(const Study& study, const Scope& scope, const Hypothesis& hypothesis, Claim claim) {
  const auto seen =
      static_cast<double>(std::min(claim.witnesses, hypothesis.occasions() * witnesses_per_occasion));
  Weighed weighed{&hypothesis, &scope, std::move(claim)};
  if (seen == 0 || (seen < 2 && weighed.claim.odds < odds::sure)) return weighed;
  weighed.doubt = 1 / (1 + weighed.claim.odds * (seen + 1));
  if (hypothesis.occasions() < min_occasions) weighed.doubt = std::max(weighed.doubt, plausible_doubt);
  weighed.rarity = weighed.claim.rarities / seen;
  const double witnesses_per_answer = seen / static_cast<double>(study.occasions());
  weighed.risk = (weighed.doubt / (seen + 2) + weighed.rarity) * witnesses_per_answer;
  return weighed;
}

std::vector<Weighed> plausible_claims(const Study& study) {
  std::vector<Weighed> claims;
  for (const Scope& scope : study.tree().scopes()) {
    for (const auto& hypothesis : study.hypotheses(scope)) {
      if (!std::ranges::all_of(hypothesis->fields(), &Field::is_steady)) continue;
      for (Claim& claim : hypothesis->conclude(study.setting())) {
        Weighed weighed = weigh_claim(study, scope, *hypothesis, std::move(claim));
        if (weighed.doubt <= plausible_doubt) claims.push_back(std::move(weighed));
      }
    }
  }
  const auto rank = [](const Weighed& one) {
    return std::ranges::find(catalogue(), one.hypothesis->kind, &Kind::name) - catalogue().begin();
  };
  std::ranges::stable_sort(claims, {}, rank);
  return claims;
}

// The safest are trusted first. What a trusted claim implies is dropped, and takes none of the budget.
void spend_budget(std::vector<Weighed>& claims) {
  std::vector<Weighed*> by_risk;
  for (Weighed& one : claims) {
    if (one.is_sound() && one.hypothesis->exceptions() == 0) by_risk.push_back(&one);
  }
  std::ranges::stable_sort(by_risk, {}, &Weighed::risk);
  double spent = 0;
  for (Weighed* one : by_risk) {
    spent += one->risk;
    one->trusted = spent <= false_alarm_budget;
  }
}

// Drops what is implied by a claim that passes the test.
template <class Test>
void hide_implied(std::vector<Weighed>& claims, Test counts) {
  std::map<const Field*, std::vector<const Weighed*>> stronger;
  std::set<const Weighed*> hidden;
  const auto is_implied = [&](const Weighed& one) {
    return std::ranges::any_of(stronger[one.hypothesis->fields()[0]], [&](const Weighed* other) {
      return other != &one && !hidden.contains(other) && (other->claim.implies & one.claim.says) != 0;
    });
  };
  for (const Weighed& one : claims) {
    if (counts(one) && one.claim.implies != 0 && !is_implied(one))
      stronger[one.hypothesis->fields()[0]].push_back(&one);
  }
  for (const Weighed& one : claims) {
    if (is_implied(one)) hidden.insert(&one);
  }
  std::vector<Weighed> kept;
  for (Weighed& one : claims) {
    if (!hidden.contains(&one)) kept.push_back(std::move(one));
  }
  claims = std::move(kept);
}

// A server that writes "N/A" or "" for some fields will come to write it for the others.
std::vector<Json> habitual_stand_ins(const Study& study) {
  std::map<std::string, int> fields;
  for (const Field& field : study.tree().fields()) {
    for (const std::string& text : field.stand_ins)
      fields[text] += field.is_input() || (!text.empty() && is_digit(text[0])) ? 0 : 1;
  }
  std::vector<Json> habitual;
  for (const auto& [text, count] : fields) {
    if (count > 1) habitual.emplace_back(text);
  }
  return habitual;
}

std::string word(const Weighed& one, const std::vector<Json>& habitual) {
  std::string excuses;
  for (const Field* field : one.hypothesis->fields()) {
    if (!field->is_string() || !one.hypothesis->excuses_blank(*field)) continue;
    std::vector<Json> blanks(field->stand_ins.begin(), field->stand_ins.end());
    const bool is_described = field == one.hypothesis->fields()[0] && one.claim.says != 0;
    if (is_described && field->values.count() > 1) {
      for (const Json& blank : habitual) add_once(blanks, blank);
    }
    if (is_described && one.claim.says == aspect::format && one.claim.witnesses < values_to_rule_out_empty)
      add_once(blanks, "");
    if (!blanks.empty()) excuses += is_among(field->expression, blanks) + " || ";
  }
  return throughout(*one.scope, excuses + one.claim.condition);
}

bool nearly_holds(const Weighed& one) {
  return one.is_sound() && one.hypothesis->exceptions() * rows_per_rare_exception <= one.hypothesis->rows();
}

// "a == b + c" is "b == a - c" again.
bool repeats_a_formula(const Weighed& one, std::set<Hypothesis::Fields>& formulas) {
  if (one.hypothesis->kind != "formula") return false;
  Hypothesis::Fields fields = one.hypothesis->fields();
  std::ranges::sort(fields);
  return !formulas.insert(fields).second;
}

}  // namespace

std::vector<Finding> weigh(const Study& study) {
  std::vector<Weighed> claims = plausible_claims(study);
  hide_implied(claims, [](const Weighed& one) {
    return one.is_sound() && one.rarity == 0 && one.hypothesis->exceptions() == 0;
  });
  spend_budget(claims);
  hide_implied(claims, [](const Weighed& one) { return one.trusted; });
  std::ranges::stable_partition(claims, &Weighed::trusted);

  const std::vector<Json> habitual = habitual_stand_ins(study);
  std::vector<Finding> findings;
  std::set<std::string> worded;
  std::set<Hypothesis::Fields> formulas;
  for (const Weighed& one : claims) {
    const bool held = one.hypothesis->exceptions() == 0;
    if ((!held && !nearly_holds(one)) || repeats_a_formula(one, formulas)) continue;
    std::string expression = word(one, habitual);
    if (!worded.insert(expression).second) continue;
    const Standing standing = !held         ? Standing::nearly
                              : one.trusted ? Standing::trusted
                                            : Standing::candidate;
    findings.push_back({one.hypothesis, std::move(expression), standing,
                        one.claim.requests.value_or(one.hypothesis->requests())});
  }
  return findings;
}

}  // namespace unrest::mining
