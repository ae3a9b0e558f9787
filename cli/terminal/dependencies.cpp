#include "cli/terminal/dependencies.hpp"

#include "generator/constraints/analysis.hpp"
#include "specs/dependencies/names.hpp"
#include "specs/wire/verdict.hpp"

namespace unrest {
namespace {

Json rule_texts(const std::vector<const Dependency*>& rules) {
  Json texts = Json::array();
  for (const Dependency* rule : rules) texts.push_back(rule->text);
  return texts;
}

Json input_findings_as_json(const std::vector<InputFinding>& findings, const Operation& operation) {
  Json json = Json::array();
  for (const auto& [pointer, rules] : findings)
    json.push_back(
        {{"name", idl_name(operation, pointer)}, {"pointer", pointer}, {"rules", rule_texts(rules)}});
  return json;
}

void print_rule_finding(Terminal& terminal, const std::string& finding,
                        const std::vector<const Dependency*>& rules) {
  terminal.line("    " + finding, Tone::bad);
  for (const Dependency* rule : rules)
    terminal.add("      " + rule->text).line("  " + rule->where, Tone::faint);
}

}  // namespace

Json dependencies_as_json(const Operation& operation) {
  if (operation.dependencies.empty()) return nullptr;
  const RuleAnalysis analysis = analyse_dependencies(operation);
  Json rules = Json::array();
  for (const Dependency& rule : operation.dependencies)
    rules.push_back({{"rule", rule.text}, {"where", rule.where}});
  return {{"rules", std::move(rules)},
          {"consistent", analysis.is_consistent()},
          {"conflict", rule_texts(analysis.conflict)},
          {"dead", input_findings_as_json(analysis.dead, operation)},
          {"false_optional", input_findings_as_json(analysis.false_optional, operation)},
          {"complete", analysis.complete}};
}

void print_dependencies(Terminal& terminal, const Operation& operation) {
  const RuleAnalysis analysis = analyse_dependencies(operation);
  terminal.add("  " + operation.name)
      .line(!analysis.is_consistent() ? "  inconsistent"
            : analysis.complete       ? "  consistent"
                                      : "  too hard to analyse in full",
            Tone::faint);
  for (const Dependency& rule : operation.dependencies) terminal.line("    " + rule.text);
  if (!analysis.is_consistent())
    return print_rule_finding(terminal, "conflict: no request keeps these rules", analysis.conflict);
  for (const auto& [pointer, rules] : analysis.dead)
    print_rule_finding(terminal, "dead: no valid request has " + describe_input(pointer) + ", because of",
                       rules);
  for (const auto& [pointer, rules] : analysis.false_optional)
    print_rule_finding(terminal,
                       "false optional: every valid request has " + describe_input(pointer) + ", because of",
                       rules);
}

}  // namespace unrest
