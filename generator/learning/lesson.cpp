#include "generator/learning/lesson.hpp"

#include "core/text/text.hpp"
#include "generator/values/numbers.hpp"

namespace unrest {
namespace {

constexpr int lesson_format = 1;
// Beside the telling ones, which are all kept.
constexpr std::size_t latest_trials_kept = 40;

Json trials_as_json(const std::vector<Trial>& trials) {
  Json list = Json::array();
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Trial& trial = trials[i];
    if (!trial.telling && i + latest_trials_kept < trials.size()) continue;
    Json cells = Json::array();
    for (const double cell : trial.point) cells.push_back(is_sent(cell) ? json_number(cell) : Json());
    list.push_back({trial.number, trial.telling, trial.misreadings, std::move(cells),
                    trial.cured_by.to_string().substr(InputSpace::most_variables - trial.point.size()),
                    trial.persisted});
  }
  return list;
}

Json hypothesis_as_json(const Hypothesis& hypothesis) {
  Json entry = {
      {"born", hypothesis.born}, {"settled", hypothesis.stage == Stage::settled}, {"when", Json::array()}};
  for (const Circumstance& part : hypothesis.taboo.circumstances)
    entry["when"].push_back({part.variable, part.choice, part.negated});
  if (const auto& excess = hypothesis.taboo.excess) {
    const Measure& measure = excess->measure;
    entry["excess"] = {measure.first,     measure.second, measure.sign,
                       excess->direction, excess->bound,  excess->inclusive};
  }
  return entry;
}

// These throw Json::exception for what is of the wrong form, and `Unfit` for what is out of range.
struct Unfit : std::exception {};

void require_fit(bool fits) {
  if (!fits) throw Unfit();
}

std::vector<Trial> read_trials(const Json& list, const InputSpace& space) {
  std::vector<Trial> trials;
  for (const Json& entry : list) {
    Trial trial{
        {}, entry.at(0), entry.at(1), entry.at(2), VariableSet(entry.at(4).get<std::string>()), entry.at(5)};
    for (const Json& cell : entry.at(3)) trial.point.push_back(cell.is_null() ? unsent : cell.get<double>());
    require_fit(trial.point.size() == space.size() && trials.size() < Trials::most_of_a_kind);
    for (std::size_t index = 0; index < space.size(); ++index) {
      const double cell = trial.point[index];
      require_fit(!is_sent(cell) || space[index].scale != Scale::choice ||
                  (cell >= unlisted_choice && cell < static_cast<double>(space[index].choices.size())));
    }
    trials.push_back(std::move(trial));
  }
  return trials;
}

Hypothesis read_hypothesis(const Json& entry, const InputSpace& space) {
  Hypothesis hypothesis{.born = entry.at("born"),
                        .stage = entry.at("settled") == true ? Stage::settled : Stage::guessed};
  for (const Json& part : entry.at("when")) {
    const Circumstance circumstance{part.at(0), part.at(1), part.at(2)};
    require_fit(circumstance.variable < space.size() &&
                circumstance.choice < std::ssize(space[circumstance.variable].choices));
    hypothesis.taboo.circumstances.push_back(circumstance);
  }
  if (const Json* excess = find_member(entry, "excess")) {
    const Measure measure{excess->at(0), excess->at(1), excess->at(2)};
    require_fit(has(space.measures(), measure) && (excess->at(3) == 1 || excess->at(3) == -1));
    hypothesis.taboo.excess = Excess{measure, excess->at(3), excess->at(4), excess->at(5)};
  }
  require_fit(!hypothesis.taboo.variables().empty());
  return hypothesis;
}

}  // namespace

std::string write_lesson(const Theory& theory, const InputSpace& space) {
  Json lesson = {{"format", lesson_format},
                 {"inputs", space.fingerprint()},
                 {"trials", theory.trials.count},
                 {"accepted", trials_as_json(theory.trials.accepted)},
                 {"refused", trials_as_json(theory.trials.refused)},
                 {"hypotheses", Json::array()}};
  for (const Hypothesis& hypothesis : theory.hypotheses)
    lesson["hypotheses"].push_back(hypothesis_as_json(hypothesis));
  return json_text(lesson);
}

std::optional<Theory> read_lesson(std::string_view text, const InputSpace& space) {
  const Json lesson = parse_json(text).value.value_or(nullptr);
  if (member(lesson, "format") != lesson_format || member(lesson, "inputs") != space.fingerprint())
    return std::nullopt;
  try {
    Theory theory;
    theory.trials = {read_trials(lesson.at("accepted"), space), read_trials(lesson.at("refused"), space),
                     lesson.at("trials")};
    for (const Json& entry : lesson.at("hypotheses"))
      theory.hypotheses.push_back(read_hypothesis(entry, space));
    return theory;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace unrest
