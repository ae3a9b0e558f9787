#include "generator/learning/rules/company.hpp"

#include <map>
#include <span>

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/learning/traits.hpp"
#include "specs/dependencies/operands.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_favourites = 2;
constexpr std::size_t most_kin = 2;
constexpr std::size_t most_selections = 4;
constexpr std::size_t most_fellow_bans = 3;
constexpr std::size_t least_crowds = 2;

using Circumstances = std::vector<Circumstance>;

Circumstances operator+(Circumstances left, const Circumstances& right) {
  for (const Circumstance& part : right) add_once(left, part);
  return left;
}

bool needs_one_of(const Taboo& taboo) {
  return !taboo.excess && std::ranges::all_of(taboo.circumstances, &Circumstance::negated);
}

// As `cardNumber` is after `type=='card'`.
bool is_named_after(const InputSpace& space, std::size_t index, const Circumstance& selection) {
  const std::string choice =
      plain_name(operand_text(space[selection.variable].choices[static_cast<std::size_t>(selection.choice)]));
  return !choice.empty() && contains(plain_name(space[index].name), choice);
}

// What other inputs were found to need, the commonest first.
Circumstances favourites_in(const Theory& theory) {
  std::map<Circumstance, int> counts;
  for (const Hypothesis& hypothesis : theory.hypotheses) {
    for (const Circumstance& part : hypothesis.taboo.circumstances) {
      if (part.negated && hypothesis.stage != Stage::guessed && !needs_one_of(hypothesis.taboo))
        ++counts[part.opposite()];
    }
  }
  Circumstances favourites;
  for (const auto& [part, count] : counts) favourites.push_back(part);
  std::ranges::stable_sort(favourites, std::greater(),
                           [&](const Circumstance& part) { return counts[part]; });
  favourites.resize(std::min(favourites.size(), most_favourites));
  return favourites;
}

// Each choice of the inputs that select among others, and first any that the banned input is named after.
Circumstances selections_for(const InputSpace& space, const Circumstances& favourites, std::size_t banned) {
  Circumstances selections;
  for (std::size_t index = 0; index < space.size(); ++index) {
    const bool selects = space[index].open ||
                         std::ranges::find(favourites, index, &Circumstance::variable) != favourites.end();
    for (int choice = 0; selects && index != banned && choice < std::ssize(space[index].choices); ++choice)
      selections.push_back({index, choice});
  }
  std::ranges::stable_partition(
      selections, [&](const Circumstance& part) { return is_named_after(space, banned, part); });
  selections.resize(std::min(selections.size(), most_selections));
  return selections;
}

// The absence of all that seems to be required. The banned input may be meant to stand in its place.
Circumstances vacancies_in(const Theory& theory, std::size_t banned) {
  Circumstances vacancies;
  for (const Hypothesis& hypothesis : theory.hypotheses) {
    if (needs_one_of(hypothesis.taboo)) vacancies = vacancies + hypothesis.taboo.circumstances;
  }
  std::erase_if(vacancies, [&](const Circumstance& part) { return part.variable == banned; });
  return vacancies;
}

// The other bans, and the inputs with a like name; those that are both come first.
std::pair<Circumstances, Circumstances> fellows_and_kin(const Theory& theory, const InputSpace& space,
                                                        std::size_t banned) {
  Circumstances fellows;
  for (const Hypothesis& hypothesis : theory.hypotheses) {
    const Taboo& taboo = hypothesis.taboo;
    if (taboo.is_ban() && !needs_one_of(taboo) && taboo.circumstances[0].variable != banned)
      fellows.push_back(taboo.circumstances[0]);
  }
  Circumstances kin = fellows;
  for (std::size_t index = 0; index < space.size(); ++index) add_once(kin, {index});
  const auto kinship = [&](const Circumstance& part) { return space.kinship(banned, part.variable); };
  std::erase_if(kin, [&](const Circumstance& part) { return kinship(part) == 0; });
  std::ranges::stable_sort(kin, std::greater(), kinship);
  kin.resize(std::min(kin.size(), most_kin));

  return {fellows, kin};
}

}  // namespace

std::vector<Company> companies_for(const Taboo& ban, const Theory& theory, const InputSpace& space,
                                   bool explored) {
  const std::size_t banned = ban.circumstances.front().variable;
  const Circumstances favourites = favourites_in(theory);
  const Circumstances vacancies = vacancies_in(theory, banned);
  const auto [fellows, kin] = fellows_and_kin(theory, space, banned);
  const Circumstances favourite(favourites.begin(), favourites.begin() + (favourites.empty() ? 0 : 1));

  const Circumstances selections = selections_for(space, favourites, banned);

  std::vector<Company> companies;
  if (!selections.empty() && is_named_after(space, banned, selections.front()))
    companies.push_back({{selections.front()}});
  for (const Circumstance& part : favourites) companies.push_back({{part}});
  if (!needs_one_of(ban)) companies.push_back({vacancies});
  if (!explored) return companies;

  companies.push_back({vacancies, 1});
  std::size_t crowds = least_crowds;
  for (std::size_t index = 0; index < space.size(); ++index) {
    if (space[index].scale == Scale::choice) crowds = std::max(crowds, trait_count(space[index]) - 1);
  }
  for (const Circumstance& part : kin) companies.push_back({favourite + Circumstances{part}});
  for (int crowd = 1; crowd <= static_cast<int>(crowds); ++crowd) companies.push_back({{}, crowd});
  for (const Circumstance& part : std::span(fellows).first(std::min(fellows.size(), most_fellow_bans)))
    companies.push_back({favourite + Circumstances{part}});
  for (const Circumstance& part : selections) companies.push_back({{part}});
  companies.push_back({favourite + kin});
  companies.push_back({favourite + fellows});
  return companies;
}

}  // namespace unrest
