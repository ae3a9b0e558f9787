#include "oracle/miner/remarks.hpp"

#include <fmt/format.h>

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

constexpr std::size_t max_names_in_a_note = 6;
constexpr std::size_t max_near_invariants = 10;
// In fewer answers, much is unseen by chance.
constexpr std::size_t occasions_to_miss_something = 30;
// After so many aimed requests, more would tell little.
constexpr std::size_t enough_challenges = 12;

std::string listed(std::vector<std::string> names) {
  const std::size_t more = names.size() - std::min(names.size(), max_names_in_a_note);
  names.resize(names.size() - more);
  return printable(join(names, ", ")) + (more > 0 ? fmt::format(" and {} more", more) : "");
}

std::vector<Json> unseen_choices(const Field& field) {
  std::vector<Json> choices = field.shape.choices.value_or(std::vector<Json>{});
  if (choices.empty() && field.reading == Reading::flag && field.is_input()) choices = {true, false};
  std::erase_if(choices, [&](const Json& choice) {
    Cell cell;
    cell.read(choice);
    return choice.is_null() || choice.is_structured() || cell.blank || field.values.may_hold(cell.hash);
  });
  return choices;
}

std::vector<std::string> never_seen(const Study& study) {
  std::vector<std::string> unseen;
  for (const Field& field : study.tree().fields()) {
    if (field.source != Source::body || field.occurrences < occasions_to_miss_something) continue;
    for (const std::string& name : field.declared_members) {
      if (!field.members.contains(name) && !field.shape.property(name).write_only)
        unseen.push_back(member_of(field.path, name));
    }
    if (const auto choices = unseen_choices(field); !choices.empty() && choices.size() <= max_names_in_a_note)
      unseen.push_back(is_among(field.path, choices));
  }
  return unseen;
}

// An object that declares no members at all is meant to be free.
std::vector<std::string> undocumented(const Study& study) {
  std::vector<std::string> paths;
  for (const Field& field : study.tree().fields()) {
    if (field.source == Source::body && !field.declared && field.shape.roots.empty() &&
        !field.holder->declared_members.empty() && !field.holder->crowded)
      paths.push_back(field.path);
  }
  return paths;
}

void doubt_input(const Field& input, std::vector<Doubt>& doubts) {
  if (input.shape.choices || input.reading == Reading::flag) return;
  add_once(doubts, {input.pointer, Doubt::Change::fresh});
  add_once(doubts, {input.pointer, input.is_string() ? Doubt::Change::unusual : Doubt::Change::extreme});
}

// Anything may hang on a choice never made, on an input never sent, or on one never left out.
void doubt_habits(const Study& study, std::vector<Doubt>& doubts) {
  const Setting& setting = study.setting();
  for (const std::string& name : setting.inputs.declared_members) {
    const auto& parameters = setting.operation.parameters;
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    const bool in_body = parameter == parameters.end();
    if (in_body ? setting.inputs.shape.property(name).read_only : parameter->in != Location::query) continue;
    const auto sent = setting.inputs.members.find(name);
    if (sent == setting.inputs.members.end()) {
      add_once(doubts, {in_body ? pointer_to("/body", name) : parameter->pointer(), Doubt::Change::fresh});
      continue;
    }
    const Field& input = *sent->second;
    for (Json& choice : unseen_choices(input))
      add_once(doubts, {input.pointer, Doubt::Change::choice, std::move(choice)});
    const bool required = in_body ? setting.inputs.shape.requires_property(name) : parameter->required;
    if (!required && input.occurrences == study.calls())
      add_once(doubts, {input.pointer, Doubt::Change::absent});
  }
}

}  // namespace

std::vector<Note> notes_on(const Study& study) {
  const std::string& operation = study.setting().operation.name;
  std::vector<Note> notes;
  for (const Finding& finding : weigh(study)) {
    if (finding.standing != Standing::nearly || notes.size() == max_near_invariants) continue;
    const Hypothesis& hypothesis = *finding.hypothesis;
    const std::string examples = join(hypothesis.counterexamples(), "; ");
    notes.push_back(
        {"near_invariant", operation,
         fmt::format("{} held in all but {} of {}{}", printable(finding.expression), hypothesis.exceptions(),
                     counted(hypothesis.rows(), "case"), examples.empty() ? "" : ": " + examples)});
  }
  if (auto unseen = never_seen(study); !unseen.empty() && study.occasions() >= occasions_to_miss_something)
    notes.push_back({"never_seen", operation,
                     fmt::format("no {} answer had {}", study.status(), listed(std::move(unseen)))});
  if (auto paths = undocumented(study); !paths.empty()) {
    notes.push_back(
        {"undocumented_field", operation,
         fmt::format("the {} answer's schema lacks {}", study.status(), listed(std::move(paths)))});
  }
  return notes;
}

void add_doubts(const Study& study, std::vector<Doubt>& doubts) {
  bool any_open = false;
  for (const Finding& finding : weigh(study)) {
    if (finding.standing == Standing::nearly || finding.hypothesis->challenges() >= enough_challenges)
      continue;
    any_open = true;
    for (const Field* field : finding.hypothesis->fields()) {
      if (field->is_input()) doubt_input(*field, doubts);
    }
  }
  if (any_open) doubt_habits(study, doubts);
}

}  // namespace unrest::mining
